// The lobby's way back to your games in play. It needs only the game service.

import { client, me } from "../../api/client.js";
import { namesIn } from "../../api/players.js";
import { fill, h } from "../../sdk/dom.js";
import { of, otherSide, sideOf } from "../../sdk/sides.js";
import { setupName } from "../../ui/words.js";

const MOST_GAMES = 3;

/** Keeps the links up to date. @param {HTMLElement} into @param {AbortSignal} signal */
export async function showUnfinishedGames(into, signal) {
  /** Each game's opponent, once the name is known. @type {Map<string, string>} */
  const opponents = new Map();
  // A newcomer has no id until the lobby's first request has made a guest.
  while (!me.now) await new Promise((resolve) => me.onChange(resolve, signal));
  const { playerId } = me.now;
  for await (const { games } of client.subscribe("liveGames", { playerId, pageSize: MOST_GAMES }, signal)) {
    const links = () => games.map((game) => link(game, playerId, opponents.get(game.gameId)));
    fill(into, links());
    if (games.every(({ gameId }) => opponents.has(gameId))) continue;
    const names = await namesIn(games, signal);
    for (const game of games) {
      const you = sideOf(game, playerId);
      if (you) opponents.set(game.gameId, names(of(game, otherSide(you)).playerId));
    }
    fill(into, links());
  }
}

/** @param {Api.Game} game @param {string} playerId @param {string | undefined} opponent */
const link = (game, playerId, opponent) =>
  h(
    "a",
    { id: `resume-${game.gameId}`, "data-key": game.gameId, href: `/game/${game.gameId}` },
    h("b", {}, game.toMove === sideOf(game, playerId) ? "Your turn" : "In play", opponent && ` against ${opponent}`),
    h("small", {}, setupName(game)),
    h("span", { class: "button primary" }, "Resume"),
  );
