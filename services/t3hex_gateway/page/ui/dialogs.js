// The dialogs that confirm an action, send a form, copy a link and save a file.

import { Refusal } from "../sdk/connect.js";
import { h, oneAtATime } from "../sdk/dom.js";
import { refusalInWords } from "../sdk/words.js";
import { notify } from "./notifications.js";

const DOWNLOAD_MS = 60_000;

/** Resolves to whether the player agreed. @param {{title: string, text: string, yes: string, no: string}} words @param {AbortSignal} signal @returns {Promise<boolean>} */
export function confirmed({ title, text, yes, no }, signal) {
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-labelledby": "question", "aria-describedby": "consequence" },
    h("h2", { id: "question" }, title),
    h("p", { id: "consequence" }, text),
    h(
      "div",
      { class: "buttons" },
      h("button", { autofocus: true, onclick: () => dialog.close() }, no),
      h("button", { class: "danger", onclick: () => dialog.close("yes") }, yes),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  signal.addEventListener("abort", () => dialog.close());
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}

/**
 * It closes once `send` has succeeded, and shows a refusal.
 * @param {{title: string, yes: string}} words @param {(Node | false)[]} fields @param {() => Promise<void>} send @param {AbortSignal} signal
 */
export function formDialog({ title, yes }, fields, send, signal) {
  const problem = h("p", { class: "problem", role: "alert" });
  const sendOnce = oneAtATime(async () => {
    try {
      await send();
      dialog.close();
    } catch (error) {
      problem.textContent = error instanceof Refusal ? refusalInWords(error) : "";
    }
  });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    return sendOnce(event);
  };
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    h(
      "form",
      { onsubmit },
      h("h2", {}, title),
      fields,
      problem,
      h(
        "div",
        { class: "buttons" },
        h("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
        h("button", { class: "primary" }, yes),
      ),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  signal.addEventListener("abort", () => dialog.close());
}

/** Plain HTTP has no clipboard, so there the player is shown the link to copy. @param {string} link */
export async function copyLink(link) {
  try {
    await navigator.clipboard.writeText(link);
    notify("The link is copied.");
  } catch {
    prompt("Copy this link:", link);
  }
}

/** @param {Api.ExportGameResponse} file */
export function save({ fileName, mediaType, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: mediaType }));
  h("a", { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}
