// The games in play, to watch.

import { client } from "../api/client.js";
import { fill, h } from "../sdk/dom.js";
import { go, setTitle } from "../ui/router.js";
import { paged } from "./paging.js";
import { nothingYet, tiles, withNames } from "./tiles.js";

const PAGE_SIZE = 24;

/** A new game joins the end of a short list. A longer list changes only when the player asks. @type {import("../ui/router.js").Screen} */
export async function live(root, signal) {
  setTitle("Live games");
  const [list, note] = [tiles(signal), h("div")];
  const refresh = h("button", { hidden: true, onclick: () => go("/live") }, "Show new games");
  root.append(h("div", { class: "heading" }, h("h1", {}, "Live games"), refresh), list.element, note);

  const load = async (/** @type {string} */ pageToken) => {
    const page = await client.call("GameService/ListLiveGames", { pageSize: PAGE_SIZE, pageToken }, signal);
    return { items: await withNames(page.games, signal), nextPageToken: page.nextPageToken };
  };
  const { more, add } = await paged("live", load, list.append, signal);
  const drawNote = () => fill(note, !list.gameIds.size && nothingYet("Nobody is playing just now."));
  root.append(more);
  drawNote();

  for await (const { games } of client.subscribe("liveGames", { pageSize: PAGE_SIZE }, signal)) {
    // Those after a game that is shown are older ones, which have moved up from the next page.
    const known = games.findIndex(({ gameId }) => list.gameIds.has(gameId));
    const fresh = more.hidden
      ? games.filter(({ gameId }) => !list.gameIds.has(gameId))
      : games.slice(0, known < 0 ? undefined : known);
    if (!fresh.length) continue;
    if (more.hidden && list.gameIds.size + fresh.length <= PAGE_SIZE) add(await withNames(fresh, signal));
    else refresh.hidden = false;
    drawNote();
  }
}
