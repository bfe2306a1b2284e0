// Short messages: shown for a moment, or only spoken by a screen reader.

import { h } from "../sdk/dom.js";
import { refusalInWords } from "../sdk/words.js";

const TOAST_MS = 5000;
const SPOKEN_LINES = 8;

const toasts = h("div", { class: "toasts", role: "status" });
const spoken = h("div", { class: "unseen", role: "log", "aria-live": "polite", "aria-label": "Announcements" });

export const notificationArea = h("aside", { "aria-label": "Notifications" }, toasts, spoken);

/** @param {string} text @param {Node | false} [link] */
export function notify(text, link) {
  const toast = h("p", {}, text, link);
  toasts.replaceChildren(toast);
  setTimeout(() => toast.remove(), link ? 2 * TOAST_MS : TOAST_MS);
}

/** Links to the game that the refusal is about, if there is one. @param {import("../sdk/connect.js").Refusal} refusal */
export function notifyOfRefusal(refusal) {
  const href = `/game/${refusal.metadata.game_id}`;
  const elsewhere = "game_id" in refusal.metadata && href !== location.pathname;
  notify(refusalInWords(refusal), elsewhere && h("a", { href }, "Go to that game"));
}

/** @param {string} text */
export function announce(text) {
  spoken.append(h("p", {}, text));
  if (spoken.childElementCount > SPOKEN_LINES) spoken.firstElementChild?.remove();
}
