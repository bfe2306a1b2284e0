// Short messages: shown for a moment, or only spoken by a screen reader.

import { h } from "../sdk/dom.js";

const TOAST_MS = 5000;
const SPOKEN_LINES = 8;

const toasts = h("div", { class: "toasts", role: "status" });
const spoken = h("div", { class: "unseen", role: "log", "aria-live": "polite", "aria-label": "Announcements" });

export const notificationArea = h("aside", { "aria-label": "Notifications" }, toasts, spoken);

/** @param {string} text */
export function notify(text) {
  const toast = h("p", {}, text);
  toasts.replaceChildren(toast);
  setTimeout(() => toast.remove(), TOAST_MS);
}

/** @param {string} text */
export function announce(text) {
  spoken.append(h("p", {}, text));
  if (spoken.childElementCount > SPOKEN_LINES) spoken.firstElementChild?.remove();
}
