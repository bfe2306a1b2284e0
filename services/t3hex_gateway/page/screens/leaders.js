// A leaderboard for each rated board.

import { ratedSizes } from "../api/catalogue.js";
import { client, me } from "../api/client.js";
import { namesOf } from "../api/players.js";
import { classes, fill, h } from "../sdk/dom.js";
import { setTitle } from "../ui/router.js";
import { boardName } from "../ui/words.js";
import { paged } from "./paging.js";

/** @typedef {{standing: Api.Standing, name: string, atFoot: boolean}} Line */

const COLUMNS = ["Rank", "Player", "Rating", "Won", "Lost"];

/** @type {import("../ui/router.js").Screen} */
export async function leaders(root, signal) {
  setTitle("Leaders");
  root.append(h("h1", {}, "Leaders"));
  root.append(h("div", { class: "columns" }, await Promise.all(ratedSizes().map((size) => leaderboard(size, signal)))));
}

/** Your own line stays at the foot until its page is shown. @param {number} size @param {AbortSignal} signal */
async function leaderboard(size, signal) {
  const [body, foot] = [h("tbody"), h("tfoot")];
  const load = async (/** @type {string} */ pageToken) => {
    const { standings, ownStanding, nextPageToken } = await client.call(
      "RatingService/ListStandings",
      { size, pageToken },
      signal,
    );
    const all = [...standings, ...(ownStanding ? [ownStanding] : [])];
    const names = await namesOf(
      all.map((each) => each.playerId),
      signal,
    );
    return {
      items: all.map((standing) => ({ standing, name: names(standing.playerId), atFoot: standing === ownStanding })),
      nextPageToken,
    };
  };
  const append = (/** @type {Line[]} */ lines) => {
    body.append(...lines.filter(({ atFoot }) => !atFoot).map(row));
    const own = lines.findLast(({ atFoot }) => atFoot);
    fill(foot, own && !body.querySelector(".own") && row(own));
  };
  const { more } = await paged(`leaders ${size} ${me.now?.playerId}`, load, append, signal);
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      COLUMNS.map((name) => h("th", { scope: "col" }, name)),
    ),
  );
  const table = h("table", { class: "standings", "aria-label": `Leaders on ${boardName(size)}` }, head, body, foot);
  const empty = h("p", { class: "nothing" }, "Nobody has played a rated game on this board yet.");
  return h("section", { class: "card" }, h("h2", {}, boardName(size)), body.rows.length ? table : empty, more);
}

/** @param {Line} line */
const row = ({ standing: { rank, playerId, rating }, name }) =>
  h(
    "tr",
    { class: classes(playerId === me.now?.playerId && "own") },
    h("td", {}, h("span", { class: classes("rank", rank <= 3 && `rank-${rank}`) }, rank)),
    h("th", { scope: "row" }, h("a", { href: `/player/${playerId}` }, name)),
    h("td", {}, h("b", {}, rating.rating)),
    h("td", {}, rating.wins),
    h("td", {}, rating.losses),
  );
