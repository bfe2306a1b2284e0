// The switches for how the board is shown and played.

import { h } from "../sdk/dom.js";
import { prefer, preferences } from "../ui/preferences.js";

/** @import { GameModel } from "./model.js" */

/** @type {["bridges" | "numbers" | "confirm" | "sound" | "upright", string][]} */
const SWITCHES = [
  ["bridges", "Ring bridges"],
  ["numbers", "Move numbers"],
  ["confirm", "Confirm moves"],
  ["sound", "Sound"],
  ["upright", "Upright board"],
];

/** @param {GameModel} model */
export function switches(model) {
  const labels = SWITCHES.map(([name, label]) => {
    /** @type {HTMLInputElement} */
    const box = h("input", { type: "checkbox", role: "switch", onchange: () => prefer({ [name]: box.checked }) });
    preferences.watch((now) => (box.checked = now[name]), model.signal);
    return h("label", { class: `switch-${name}` }, box, label);
  });
  return h("div", { class: "switches" }, labels);
}
