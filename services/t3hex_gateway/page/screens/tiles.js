// A game in a list: a small board, its players, and how it stands.

import { diagram, sceneOf } from "../sdk/board/board.js";
import { token } from "../sdk/board/pieces.js";
import { classes, h } from "../sdk/dom.js";
import { SIDES, asSide, of, sideOf } from "../sdk/sides.js";
import { ago, counted, setupName } from "../ui/words.js";

/** @type {Partial<Record<Api.EndReason, string>>} */
const ENDINGS = { END_REASON_CHAIN: "by a chain", END_REASON_RESIGN: "by resignation", END_REASON_TIME: "on time" };

/** @param {Api.Game} game @param {import("../api/players.js").Names} names @param {string} [playerId] Whose view of the result to take. */
export function tile(game, names, playerId) {
  const winner = asSide(game.outcome?.winner);
  const won = winner === sideOf(game, playerId);
  const result = game.outcome && (winner ? `${won ? "Won" : "Lost"} ${ENDINGS[game.outcome.reason] ?? ""}` : "Aborted");
  return h(
    "li",
    {},
    h(
      "a",
      { id: `game-${game.gameId}`, class: `card tile variant-${game.variant}`, href: `/game/${game.gameId}` },
      diagram(sceneOf(game)),
      h(
        "div",
        {},
        SIDES.map((side) => h("p", { class: "name" }, token(side), h("span", {}, names(of(game, side).playerId)))),
        h("small", {}, setupName(game), game.rated && (game.voidRuling ? " · voided" : " · rated")),
        h(
          "small",
          {},
          h("b", { class: classes(winner && (won ? "gain" : "loss")) }, result ?? "In play"),
          ` · ${game.endTime ? ago(game.endTime) : counted(game.moves.length, "move")}`,
        ),
      ),
    ),
  );
}

/** @param {string} text */
export const nothingYet = (text) =>
  h(
    "div",
    { class: "card nothing" },
    h("p", {}, text),
    h("a", { class: "button primary", href: "/" }, "Set up a game"),
  );
