// A leaderboard for each rated board.

import { ratedSizes } from "../api/catalogue.js";
import { client, me } from "../api/client.js";
import { namesOf } from "../api/players.js";
import { classes, fill, h } from "../sdk/dom.js";
import { paged } from "../ui/paging.js";
import { setTitle } from "../ui/router.js";
import { boardName } from "../ui/words.js";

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
  const more = await paged(async (pageToken) => {
    const { standings, ownStanding, nextPageToken } = await client.call(
      "RatingService/ListStandings",
      { size, pageToken },
      signal,
    );
    const names = await namesOf(
      [...standings, ...(ownStanding ? [ownStanding] : [])].map((each) => each.playerId),
      signal,
    );
    body.append(...standings.map((standing) => row(standing, names)));
    fill(foot, ownStanding && !body.querySelector(".own") && row(ownStanding, names));
    return nextPageToken;
  });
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

/** @param {Api.Standing} standing @param {import("../api/players.js").Names} names */
const row = ({ rank, playerId, rating }, names) =>
  h(
    "tr",
    { class: classes(playerId === me.now?.playerId && "own") },
    h("td", {}, h("span", { class: classes("rank", rank <= 3 && `rank-${rank}`) }, rank)),
    h("th", { scope: "row" }, h("a", { href: `/player/${playerId}` }, names(playerId))),
    h("td", {}, h("b", {}, rating.rating)),
    h("td", {}, rating.wins),
    h("td", {}, rating.losses),
  );
