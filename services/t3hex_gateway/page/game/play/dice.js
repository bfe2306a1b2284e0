// The dice of the turn on show, and the order that they gave.

import { colourOf } from "../../sdk/board/pieces.js";
import { classes, fill, h, svg } from "../../sdk/dom.js";
import { SIDES, of } from "../../sdk/sides.js";
import { counted, sideName } from "../../ui/words.js";

/** @import { GameModel } from "../model.js" */

/** The pips of each face, as places on a grid of three by three. */
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** @param {GameModel} model */
export function diceTray(model) {
  const element = h("section", { class: "tray", "aria-label": "Dice" });
  model.watch(() => {
    const { rolls, toMove, variant } = model.position;
    const { throws } = rolls[rolls.length - 1];
    const leader = leaderOf(model, rolls.length);
    const ties = throws.length - 1;
    const [first, second] = SIDES.map((side) => {
      const dice = of(throws[ties], side);
      return h(
        "div",
        {
          class: classes(
            "hand",
            colourOf(side),
            toMove === side && (model.atLatest || model.game.outcome) && "on-turn",
          ),
        },
        h("span", { class: "dice", "data-turn": rolls.length }, dice.map(die)),
        h(
          "span",
          {},
          h("b", {}, sum(dice)),
          h("small", {}, `${sideName(variant, side)} ${side === leader ? "1st" : "2nd"}`),
        ),
      );
    });
    fill(element, first, h("p", {}, `Turn ${rolls.length}`, ties > 0 && h("small", {}, counted(ties, "tie"))), second);
  });
  return element;
}

/** The latest roll, or "" in a game without dice. @param {GameModel} model */
export function rollInWords(model) {
  const { rolls, variant } = model.game;
  const deciding = rolls.at(-1)?.throws.at(-1);
  if (!deciding) return "";
  const sums = SIDES.map((side) => `${sideName(variant, side)} rolled ${sum(of(deciding, side))}`);
  return `${sums.join(", ")}. ${sideName(variant, leaderOf(model, rolls.length))} goes first.`;
}

/** A turn is one move by each side. @param {GameModel} model @param {number} turn */
const leaderOf = (model, turn) => model.movers[2 * (turn - 1)];

/** @param {number[]} dice */
const sum = (dice) => dice.reduce((total, face) => total + face);

/** @param {number} face */
export const die = (face) =>
  svg(
    "svg",
    { class: "die", viewBox: "0 0 24 24", role: "img", "aria-label": face },
    svg("rect", { width: 24, height: 24, rx: 5 }),
    PIPS[face - 1].map((place) =>
      svg("circle", { cx: 6.5 + (place % 3) * 5.5, cy: 6.5 + Math.floor(place / 3) * 5.5, r: 2.1 }),
    ),
  );
