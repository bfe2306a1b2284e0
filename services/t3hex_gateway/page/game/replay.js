// Steps through a game: by buttons, by a slider, or by the arrow keys.

import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { Table } from "./table.js" */

/** @type {[string, import("../ui/icons.js").Icon, string, number][]} */
const STEPS = [
  ["Home", "first", "First position", -Infinity],
  ["ArrowLeft", "back", "Previous move", -1],
  ["ArrowRight", "next", "Next move", 1],
  ["End", "last", "Last move", Infinity],
];

/** @param {Table} table */
export function replay(table) {
  /** @type {HTMLInputElement} */
  const slider = h("input", {
    type: "range",
    min: 0,
    "aria-label": "Move shown",
    oninput: () => table.show(slider.valueAsNumber),
  });
  const buttons = STEPS.map(([, picture, label, step]) =>
    h(
      "button",
      { class: "quiet", "aria-label": label, title: label, onclick: () => table.show(table.shown + step) },
      icon(picture),
    ),
  );
  table.watch(() => {
    const { shown, game } = table;
    slider.max = String(game.moves.length);
    slider.value = String(shown);
    slider.style.setProperty("--done", `${(100 * shown) / (game.moves.length || 1)}%`);
    slider.setAttribute("aria-valuetext", `${shown} of ${game.moves.length}`);
    // Unlike `disabled`, this lets a button keep the focus.
    buttons.forEach((button, index) =>
      button.setAttribute("aria-disabled", String(index < 2 ? !shown : table.atLatest)),
    );
  });

  const press = (/** @type {KeyboardEvent} */ event) => {
    const step = STEPS.find(([key]) => key === event.key)?.[3];
    const spokenFor = event.defaultPrevented || event.target === slider || document.querySelector("dialog");
    if (!step || spokenFor || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    table.show(table.shown + step);
  };
  addEventListener("keydown", press, { signal: table.signal });
  return h("div", { class: "replay" }, buttons.slice(0, 2), slider, buttons.slice(2));
}
