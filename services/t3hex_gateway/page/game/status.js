// Says what is happening and what to do next, on the screen and in the tab's title.

import { ZEN_LEVELS } from "../api/players.js";
import { SIDES, asSide, of } from "../api/sides.js";
import { classes, fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { preferences } from "../ui/preferences.js";
import { entitle } from "../ui/router.js";
import { edgesOf, howItEnded, sideName } from "../ui/words.js";

/** @import { Table } from "./table.js" */

const TOUCH = matchMedia("(pointer: coarse)");

/** @param {Table} table @param {() => unknown} focusBoard */
export function status(table, focusBoard) {
  const element = h("div");
  const playSwap = () => {
    focusBoard();
    return table.play("swap");
  };
  const backToGame = () => {
    table.show(Infinity);
    focusBoard();
  };
  table.watch(() => {
    const { game } = table;
    const [headline, advice] = situation(table);
    const canSwap = table.mayMove && game.swapCell;
    element.className = classes("status", table.yourTurn && "your-turn", game.outcome && "over");
    fill(
      element,
      h("div", {}, h("h1", {}, headline), h("p", {}, advice)),
      canSwap && h("button", { class: "primary", onclick: playSwap }, icon("swap"), `Swap to ${game.swapCell}`),
      !game.outcome && !table.atLatest && h("button", { onclick: backToGame }, "Back to the game"),
    );
    const players = SIDES.map((side) => table.nameOf(side)).join(" – ");
    entitle(table.yourTurn ? "● Your turn" : table.you ? headline : players);
  });
  return element;
}

/** A headline, and a sentence to go under it. @param {Table} table @returns {[string, string]} */
export function situation(table) {
  const { game } = table;
  const mover = asSide(game.toMove);
  if (!mover) return [result(table), howItEnded(game, (side) => (side === table.you ? "You" : table.nameOf(side)))];
  if (table.yourTurn) return ["Your turn", advice(table, mover)];
  const thinking = ZEN_LEVELS[of(game, mover).playerId] ? "is thinking" : "to move";
  const goal = table.you ? `You join ${edgesOf(table.you)}.` : `${sideName(game.variant, mover)}, ${edgesOf(mover)}.`;
  return [`${table.nameOf(mover)} ${thinking}`, goal];
}

/** @param {Table} table */
function result(table) {
  const winner = asSide(table.game.outcome?.winner);
  if (!winner) return "Game aborted";
  if (table.you) return winner === table.you ? "You won" : "You lost";
  return `${table.nameOf(winner)} won`;
}

/** @param {Table} table @param {import("../api/sides.js").Side} you */
function advice(table, you) {
  const { game, picked } = table;
  const tap = TOUCH.matches ? "Tap" : "Click";
  if (table.sending) return "Sending your move…";
  if (!table.atLatest) return `This is the board after move ${table.shown}.`;
  if (picked) return `${tap} ${picked} again to place it.`;
  if (game.swapCell) return "Swap, or play a cell.";
  if (game.legalMoves.includes(game.guardedCell)) return `The centre is open: ${game.guardedCell} wins.`;
  const teach = preferences.now.confirm && !of(game, you).cells.length;
  return `Join ${edgesOf(you)}.${teach ? ` ${tap} a cell twice.` : ""}`;
}
