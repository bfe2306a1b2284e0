// The board of a game: what it shows, and which way it stands.

import { inPlay } from "../api/follow.js";
import { sceneOf } from "../board/board.js";
import { Grid } from "../board/grid.js";
import { colourOf } from "../board/pieces.js";
import { classes, h } from "../ui/dom.js";
import { preferences } from "../ui/preferences.js";

/** @import { Table } from "./table.js" */

const PHONE = matchMedia("(max-width: 560px) and (orientation: portrait)");

/** @param {Table} table */
export function stage(table) {
  const element = h("div");
  const openedInPlay = inPlay(table.game);
  // Standing up makes the cells large enough to tap. Lying down leaves room for a replay and a review.
  const upright = () => PHONE.matches && preferences.now.upright && openedInPlay && !table.review;
  const build = () => new Grid(table.game, upright(), (cell) => table.choose(cell));
  let [grid, stoodUpright] = [build(), upright()];
  element.append(grid.element);

  const draw = () => {
    if (stoodUpright !== upright()) {
      [grid, stoodUpright] = [build(), upright()];
      element.replaceChildren(grid.element);
    }
    grid.steered = table.playing && table.atLatest;
    grid.show(scene(table));
    element.className = classes("stage", table.mayMove && "your-move", table.you && colourOf(table.you));
  };
  PHONE.addEventListener("change", draw, { signal: table.signal });
  preferences.onChange(draw, table.signal);
  table.watch(draw);
  return { element, focus: () => grid.focus() };
}

/** @param {Table} table @returns {import("../board/board.js").Scene} */
function scene(table) {
  const { position, shown, atLatest } = table;
  const { swapCell, lastCell } = position;
  const cellOf = (/** @type {string} */ move, /** @type {Api.Game} */ before) =>
    move === "swap" ? before.swapCell : move;
  const played = table.positions.slice(1, shown + 1);
  return {
    ...sceneOf(position),
    bridges: preferences.now.bridges,
    numbers: preferences.now.numbers ? new Map(played.map((after, index) => [after.lastCell, index + 1])) : undefined,
    picked: atLatest ? cellOf(table.sending || table.picked, position) : "",
    swap: table.mayMove && swapCell ? { from: lastCell, to: swapCell } : undefined,
    better: table.review?.moves[shown - 1]?.betterMoves.map(({ move }) => cellOf(move, table.positions[shown - 1])),
  };
}
