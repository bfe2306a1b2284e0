// The games in play, to watch.

import { client } from "../api/client.js";
import { namesIn } from "../api/players.js";
import { fill, h } from "../sdk/dom.js";
import { setTitle } from "../ui/router.js";
import { nothingYet, tile } from "./tiles.js";

const MOST_GAMES = 24;

/** @type {import("../ui/router.js").Screen} */
export async function live(root, signal) {
  setTitle("Live games");
  const [list, note] = [h("ul", { class: "tiles" }), h("div")];
  root.append(h("h1", {}, "Live games"), list, note);
  /** @type {import("../api/players.js").Names} */
  let names = (playerId) => playerId;
  let named = new Set();
  for await (const { games, nextPageToken } of client.subscribe("liveGames", { pageSize: MOST_GAMES }, signal)) {
    if (games.some(({ gameId }) => !named.has(gameId))) {
      names = await namesIn(games, signal);
      named = new Set(games.map(({ gameId }) => gameId));
    }
    fill(
      list,
      games.map((game) => tile(game, names)),
    );
    fill(
      note,
      !games.length && nothingYet("Nobody is playing just now."),
      nextPageToken && h("p", { class: "more" }, `These are the newest ${MOST_GAMES}.`),
    );
  }
}
