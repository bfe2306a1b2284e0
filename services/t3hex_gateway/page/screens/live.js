// The games in play, to watch.

import { call } from "../api/calls.js";
import { repeat } from "../api/pauses.js";
import { namesIn } from "../api/players.js";
import { fill, h } from "../ui/dom.js";
import { setTitle } from "../ui/router.js";
import { nothingYet, tile } from "./tiles.js";

const POLL_MS = 2000;
const MOST_GAMES = 24;

/** @type {import("../ui/router.js").Screen} */
export async function live(root, signal) {
  setTitle("Live games");
  const [list, note] = [h("ul", { class: "tiles" }), h("div")];
  root.append(h("h1", {}, "Live games"), list, note);
  await repeat(POLL_MS, signal, async () => {
    const { games, nextPageToken } = await call("GameService/ListLiveGames", { pageSize: MOST_GAMES }, signal);
    const names = await namesIn(games, signal);
    fill(
      list,
      games.map((game) => tile(game, names)),
    );
    fill(
      note,
      !games.length && nothingYet("Nobody is playing just now."),
      nextPageToken && h("p", { class: "more" }, `These are the newest ${MOST_GAMES}.`),
    );
  });
}
