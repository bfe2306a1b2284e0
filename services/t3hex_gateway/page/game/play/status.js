// Says what is happening and what to do next, on the screen and in the tab's title.

import { ZEN_LEVELS } from "../../api/players.js";
import { classes, fill, h } from "../../sdk/dom.js";
import { SIDES, asSide, of } from "../../sdk/sides.js";
import { edgesOf, howItEnded, howItWasSwapped } from "../../sdk/words.js";
import { icon } from "../../ui/icons.js";
import { preferences } from "../../ui/preferences.js";
import { setTitle } from "../../ui/router.js";
import { sideName } from "../../ui/words.js";

/** @import { GameModel } from "../model.js" */

const TOUCH = matchMedia("(pointer: coarse)");

/** @param {GameModel} model @param {() => unknown} focusBoard @param {() => boolean} isZoomed */
export function status(model, focusBoard, isZoomed) {
  const element = h("div");
  const playSwap = () => {
    focusBoard();
    return model.play("swap");
  };
  const backToGame = () => {
    model.show(Infinity);
    focusBoard();
  };
  model.watch(() => {
    const { game } = model;
    const [headline, advice] = situation(model);
    const canSwap = model.mayMove && !isZoomed() && game.swapCell;
    element.className = classes("status", model.yourTurn && "your-turn", game.outcome && "over");
    fill(
      element,
      h("div", {}, h("h1", {}, headline), h("p", {}, advice)),
      canSwap && h("button", { class: "primary", onclick: playSwap }, icon("swap"), `Swap to ${game.swapCell}`),
      isZoomed() && h("button", { onclick: () => model.choose("") }, "Zoom out"),
      !game.outcome && !model.atLatest && h("button", { onclick: backToGame }, "Back to the game"),
    );
    const players = SIDES.map((side) => model.nameOf(side)).join(" – ");
    setTitle(model.yourTurn ? "● Your turn" : model.you ? headline : players);
  });
  return element;
}

/** Explains the swap, when it is on offer and once the other side has played it. @param {GameModel} model */
export function swapNote(model) {
  const element = h("div", { class: "swap-note" });
  model.watch(() => {
    const { game, you } = model;
    const cell = model.yourTurn && game.swapCell;
    const text = cell
      ? `A swap makes their piece on ${game.lastCell} yours, on ${cell}.`
      : howItWasSwapped(game, (side) => model.nameOf(side), you);
    const onclick = () => model.mayMove && model.play(game.swapCell);
    fill(
      element,
      text && h("p", {}, text),
      cell &&
        game.legalMoves.includes(cell) &&
        h("button", { "aria-disabled": !model.mayMove && "true", onclick }, `Play ${cell} instead`),
    );
  });
  return element;
}

/** A headline, and a sentence to go under it. @param {GameModel} model @returns {[string, string]} */
export function situation(model) {
  const { game } = model;
  const mover = asSide(game.toMove);
  if (!mover) return [result(model), howItEnded(game, (side) => (side === model.you ? "You" : model.nameOf(side)))];
  if (model.givingUp)
    return [model.givingUp === "abort" ? "Aborting…" : "Resigning…", "The game ends when this reaches the server."];
  if (model.yourTurn) return ["Your turn", advice(model, mover)];
  const thinking = ZEN_LEVELS[of(game, mover).playerId] ? "is thinking" : "to move";
  const goal = model.you ? `You join ${edgesOf(model.you)}.` : `${sideName(game.variant, mover)}, ${edgesOf(mover)}.`;
  return [`${model.nameOf(mover)} ${thinking}`, goal];
}

/** @param {GameModel} model */
function result(model) {
  const winner = asSide(model.game.outcome?.winner);
  const absent = model.tournament && asSide(model.game.outcome?.endedBy);
  if (!winner) return absent ? `${absent === model.you ? "You" : model.nameOf(absent)} forfeited` : "Game aborted";
  if (model.you) return winner === model.you ? "You won" : "You lost";
  return `${model.nameOf(winner)} won`;
}

/** @param {GameModel} model @param {import("../../sdk/sides.js").Side} you */
function advice(model, you) {
  const { game, picked } = model;
  const tap = TOUCH.matches ? "Tap" : "Click";
  if (model.sending) return "Sending your move…";
  if (!model.atLatest) return `This is the board after move ${model.viewedPly}.`;
  if (picked === "swap") return `${tap} it again to swap.`;
  if (picked) return `${tap} ${picked} again to place it.`;
  if (game.swapCell) return "Swap, or play a cell.";
  if (game.legalMoves.includes(game.guardedCell)) return `The centre is open: ${game.guardedCell} wins.`;
  const teach = preferences.now.confirm && !of(game, you).cells.length;
  return `Join ${edgesOf(you)}.${teach ? ` ${tap} a cell twice.` : ""}`;
}
