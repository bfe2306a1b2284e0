// Steps through a game: by buttons, by a slider, or by the arrow keys.

import { h } from "../../sdk/dom.js";
import { icon } from "../../ui/icons.js";

/** @import { GameModel } from "../model.js" */

/** @type {[string, import("../../ui/icons.js").Icon, string, number][]} */
const STEPS = [
  ["Home", "first", "First position", -Infinity],
  ["ArrowLeft", "back", "Previous move", -1],
  ["ArrowRight", "next", "Next move", 1],
  ["End", "last", "Last move", Infinity],
];

/** @param {Pick<GameModel, "viewedPly" | "atLatest" | "show" | "watch" | "signal"> & {game: {moves: string[]}}} model */
export function replay(model) {
  /** @type {HTMLInputElement} */
  const slider = h("input", {
    type: "range",
    min: 0,
    "aria-label": "Move shown",
    oninput: () => model.show(slider.valueAsNumber),
  });
  const buttons = STEPS.map(([, picture, label, step]) =>
    h(
      "button",
      { class: "quiet", "aria-label": label, title: label, onclick: () => model.show(model.viewedPly + step) },
      icon(picture),
    ),
  );
  model.watch(() => {
    const { viewedPly, game } = model;
    slider.max = String(game.moves.length);
    slider.value = String(viewedPly);
    slider.style.setProperty("--done", `${(100 * viewedPly) / (game.moves.length || 1)}%`);
    slider.setAttribute("aria-valuetext", `${viewedPly} of ${game.moves.length}`);
    // Unlike `disabled`, this lets a button keep the focus.
    buttons.forEach((button, index) =>
      button.setAttribute("aria-disabled", String(index < 2 ? !viewedPly : model.atLatest)),
    );
  });

  const press = (/** @type {KeyboardEvent} */ event) => {
    const step = STEPS.find(([key]) => key === event.key)?.[3];
    const handled = event.defaultPrevented || event.target === slider || document.querySelector("dialog");
    if (!step || handled || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    model.show(model.viewedPly + step);
  };
  addEventListener("keydown", press, { signal: model.signal });
  return h("div", { class: "replay" }, buttons.slice(0, 2), slider, buttons.slice(2));
}
