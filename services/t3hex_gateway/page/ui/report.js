// The button and dialog that report a game or a player to the operator.

import { client } from "../api/client.js";
import { Refusal } from "../sdk/connect.js";
import { h, oneAtATime } from "../sdk/dom.js";
import { refusalInWords } from "../sdk/words.js";
import { icon } from "./icons.js";
import { notify } from "./notifications.js";

const LONGEST = 500;

/** @param {{gameId: string} | {playerId: string}} subject @param {AbortSignal} signal */
export function reportButton(subject, signal) {
  const title = `Report this ${"gameId" in subject ? "game" : "player"}`;
  const onclick = () => {
    const reason = h("input", { type: "text", required: true, maxlength: LONGEST, autofocus: true });
    const problem = h("p", { role: "alert" });
    const send = oneAtATime(async () => {
      try {
        await client.call("ReportService/CreateReport", { ...subject, reason: reason.value }, signal);
        dialog.close();
        notify("The operator has your report.");
      } catch (error) {
        problem.textContent = error instanceof Refusal ? refusalInWords(error) : "";
      }
    });
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      return send(event);
    };
    /** @type {HTMLDialogElement} */
    const dialog = h(
      "dialog",
      { "aria-label": title, onclose: () => dialog.remove() },
      h(
        "form",
        { class: "report", onsubmit },
        h("h2", {}, title),
        h("label", {}, "What is wrong? Only the operator can read this.", reason),
        problem,
        h(
          "div",
          { class: "buttons" },
          h("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
          h("button", { class: "primary" }, "Send"),
        ),
      ),
    );
    document.body.append(dialog);
    dialog.showModal();
    signal.addEventListener("abort", () => dialog.close());
  };
  return h("button", { class: "quiet", "aria-label": title, onclick }, icon("flag"), "Report");
}
