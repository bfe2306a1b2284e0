// Draws the game's board, upright on a phone and flat elsewhere.

import { sceneOf } from "../../sdk/board/board.js";
import { Grid } from "../../sdk/board/grid.js";
import { colourOf } from "../../sdk/board/pieces.js";
import { classes, h } from "../../sdk/dom.js";
import { inPlay } from "../../sdk/sides.js";
import { notify } from "../../ui/notifications.js";
import { preferences } from "../../ui/preferences.js";

/** @import { GameModel } from "../model.js" */

const PHONE = matchMedia("(max-width: 560px) and (orientation: portrait)");

/** @param {GameModel} model */
export function boardView(model) {
  const element = h("div");
  const openedInPlay = inPlay(model.game);
  // An upright board has cells large enough to tap. A flat one leaves room for a replay and a review.
  const upright = () => PHONE.matches && preferences.now.upright && openedInPlay && !model.review;
  const build = () => new Grid(model.game, upright(), (cell) => model.choose(cell), notify);
  let [grid, stoodUpright] = [build(), upright()];
  element.append(grid.element);

  const draw = () => {
    if (stoodUpright !== upright()) {
      [grid, stoodUpright] = [build(), upright()];
      element.replaceChildren(grid.element);
    }
    grid.steered = model.playing && model.atLatest;
    grid.show(scene(model));
    grid.zoomTo(!model.mayMove ? "" : model.picked === "swap" ? model.game.swapCell : model.picked);
    element.className = classes("stage", model.mayMove && "your-move", model.you && colourOf(model.you));
  };
  PHONE.addEventListener("change", draw, { signal: model.signal });
  preferences.onChange(draw, model.signal);
  model.watch(draw);
  return { element, focus: () => grid.focus(), isZoomed: () => grid.zoomed };
}

/** @param {GameModel} model @returns {import("../../sdk/board/board.js").Scene} */
function scene(model) {
  const { position, viewedPly, atLatest } = model;
  const { swapCell, lastCell } = position;
  const cellOf = (/** @type {string} */ move, /** @type {Api.Game} */ before) =>
    move === "swap" ? before.swapCell : move;
  const played = model.positions.slice(1, viewedPly + 1);
  const picked = atLatest ? cellOf(model.sending || model.picked, position) : "";
  // With no mover, a swap is drawn as only its arrow.
  const swapped = position.moves.at(-1) === "swap" && !picked;
  return {
    ...sceneOf(position),
    bridges: preferences.now.bridges,
    numbers: preferences.now.numbers ? new Map(played.map((after, index) => [after.lastCell, index + 1])) : undefined,
    picked,
    swap: model.mayMove && swapCell ? { from: lastCell, to: swapCell } : undefined,
    ...(swapped && { mover: undefined, swap: { from: position.moves[viewedPly - 2], to: lastCell } }),
    better: model.review?.moves[viewedPly - 1]?.betterMoves.map(({ move }) =>
      cellOf(move, model.positions[viewedPly - 1]),
    ),
  };
}
