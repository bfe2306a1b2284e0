// The button and dialog that report a game or a player to the operator.

import { client } from "../api/client.js";
import { h } from "../sdk/dom.js";
import { formDialog } from "./dialogs.js";
import { icon } from "./icons.js";
import { notify } from "./notifications.js";

const LONGEST = 500;

/** @param {{gameId: string} | {playerId: string}} subject @param {AbortSignal} signal */
export function reportButton(subject, signal) {
  const title = `Report this ${"gameId" in subject ? "game" : "player"}`;
  const onclick = () => {
    const reason = h("input", { type: "text", required: true, maxlength: LONGEST, autofocus: true });
    const send = async () => {
      await client.call("ReportService/CreateReport", { ...subject, reason: reason.value }, signal);
      notify("The operator has your report.");
    };
    const field = h("label", {}, "What is wrong? Only the operator can read this.", reason);
    formDialog({ title, yes: "Send" }, [field], send, signal);
  };
  return h("button", { class: "quiet", "aria-label": title, onclick }, icon("flag"), "Report");
}
