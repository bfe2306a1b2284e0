// A list of games, each a small board with its players and how it stands. A tile never moves once it is shown.

import { client } from "../api/client.js";
import { namesIn } from "../api/players.js";
import { diagram, sceneOf } from "../sdk/board/board.js";
import { token } from "../sdk/board/pieces.js";
import { refusedFor } from "../sdk/connect.js";
import { classes, fill, h } from "../sdk/dom.js";
import { SIDES, asSide, inPlay, of, sideOf } from "../sdk/sides.js";
import { ago, counted, setupName } from "../ui/words.js";

/** A game, and its players' names in the order of `SIDES`. @typedef {{game: Api.Game, names: string[]}} Listed */

/** @type {Partial<Record<Api.EndReason, string>>} */
const ENDINGS = { END_REASON_CHAIN: "by a chain", END_REASON_RESIGN: "by resignation", END_REASON_TIME: "on time" };

/** @param {Api.Game[]} games @param {AbortSignal} signal @returns {Promise<Listed[]>} */
export async function withNames(games, signal) {
  if (!games.length) return [];
  const names = await namesIn(games, signal);
  return games.map((game) => ({ game, names: SIDES.map((side) => names(of(game, side).playerId)) }));
}

/** @param {AbortSignal} signal @param {string} [playerId] Whose view of each result to take. */
export function tiles(signal, playerId) {
  const element = h("ul", { class: "tiles" });
  /** @type {Set<string>} */
  const gameIds = new Set();
  const append = (/** @type {Listed[]} */ items) => {
    for (const listed of items) {
      if (!gameIds.has(listed.game.gameId)) element.append(tile(listed, playerId, signal));
      gameIds.add(listed.game.gameId);
    }
  };
  return { element, gameIds, append };
}

/** A game in play is watched while its tile is in view. @param {Listed} listed @param {string | undefined} playerId @param {AbortSignal} signal */
function tile({ game, names }, playerId, signal) {
  const item = h("li", {}, link(game, names, playerId));
  if (!inPlay(game)) return item;
  let inView = new AbortController();
  const views = new IntersectionObserver(async (entries) => {
    inView.abort();
    if (!entries.at(-1)?.isIntersecting) return;
    const until = AbortSignal.any([signal, (inView = new AbortController()).signal]);
    try {
      for await (const { update } of client.changes({ watch: { gameId: game.gameId } }, until))
        if (update) fill(item, link(update.game, names, playerId));
      views.disconnect();
    } catch (error) {
      if (!refusedFor(error, "LOG_REWOUND", "GAME_NOT_FOUND")) throw error;
    }
  });
  views.observe(item);
  signal.addEventListener("abort", () => views.disconnect());
  return item;
}

/** @param {Api.Game} game @param {string[]} names @param {string | undefined} playerId */
function link(game, names, playerId) {
  const { gameId, endTime } = game;
  const winner = asSide(game.outcome?.winner);
  const colour = classes(playerId && winner && (winner === sideOf(game, playerId) ? "gain" : "loss"));
  const when = playerId && endTime ? ago(endTime) : counted(game.moves.length, "move");
  return h(
    "a",
    { id: `game-${gameId}`, "data-key": gameId, class: `card tile variant-${game.variant}`, href: `/game/${gameId}` },
    diagram(sceneOf(game)),
    h(
      "div",
      {},
      SIDES.map((side, index) => h("p", { class: "name" }, token(side), h("span", {}, names[index]))),
      h("small", {}, setupName(game), game.rated && (game.voidRuling ? " · voided" : " · rated")),
      h("small", {}, h("b", { class: colour }, standing(game, playerId)), ` · ${when}`),
    ),
  );
}

/** @param {Api.Game} game @param {string | undefined} playerId */
function standing(game, playerId) {
  if (!game.outcome) return "In play";
  const winner = asSide(game.outcome.winner);
  if (!winner) return "Aborted";
  if (!playerId) return "Finished";
  return `${winner === sideOf(game, playerId) ? "Won" : "Lost"} ${ENDINGS[game.outcome.reason] ?? ""}`;
}

/** @param {string} text */
export const nothingYet = (text) =>
  h(
    "div",
    { class: "card nothing" },
    h("p", {}, text),
    h("a", { class: "button primary", href: "/" }, "Set up a game"),
  );
