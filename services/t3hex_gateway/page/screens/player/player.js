// A player's ratings and games. With no id, they are your own.

import { client, me } from "../../api/client.js";
import { ZEN_LEVELS, namesIn } from "../../api/players.js";
import { h } from "../../sdk/dom.js";
import { paged } from "../../ui/paging.js";
import { reportButton } from "../../ui/report.js";
import { setTitle } from "../../ui/router.js";
import { boardName } from "../../ui/words.js";
import { nothingYet, tile } from "../tiles.js";
import { ratingChart } from "./rating-chart.js";

const CHARTED_GAMES = 200;
const GAMES_AT_ONCE = 12;

/** @type {import("../../ui/router.js").Screen} */
export async function player(root, signal, id) {
  const { player } = await client.call("AccountService/GetPlayer", id ? { playerId: id } : {}, signal);
  const { playerId, displayName } = player;
  const own = playerId === me.now?.playerId;
  setTitle(own ? "Your games" : displayName);

  const [ratings, list] = [h("div", { class: "columns" }), h("ul", { class: "tiles" })];
  const advice = h(
    "p",
    { class: "lead" },
    "You are a guest in this browser. ",
    h("a", { href: "/account" }, "Register"),
    " to keep these games under a name.",
  );
  root.append(
    h("h1", {}, displayName),
    own && player.guest ? advice : "",
    own || ZEN_LEVELS[playerId] ? "" : reportButton({ playerId }, signal),
    ratings,
    h("h2", {}, own ? "Your games" : "Games"),
    list,
  );

  const showGames = async () => {
    const more = await paged(async (pageToken) => {
      const { games, nextPageToken } = await client.call(
        "GameService/ListGames",
        { playerId, pageToken, pageSize: GAMES_AT_ONCE },
        signal,
      );
      const names = await namesIn(games, signal);
      list.append(...games.map((game) => tile(game, names, playerId)));
      return nextPageToken;
    });
    root.append(list.childElementCount ? more : nothingYet("No games yet."));
  };
  const showRatings = async () => {
    const found = await client.call("RatingService/GetRatings", { playerId }, signal);
    ratings.append(...(await Promise.all(found.ratings.map((rating) => ratingCard(playerId, rating, signal)))));
  };
  await Promise.all([showGames(), ZEN_LEVELS[playerId] || showRatings()]);
}

/** @param {string} playerId @param {Api.Rating} rating @param {AbortSignal} signal */
async function ratingCard(playerId, { size, rating, wins, losses }, signal) {
  const { changes } = await client.call(
    "RatingService/ListRatingChanges",
    { playerId, size, pageSize: CHARTED_GAMES },
    signal,
  );
  return h(
    "section",
    { class: "card rating-card" },
    h("div", {}, h("h2", {}, boardName(size)), h("b", {}, rating), h("small", {}, `${wins} won · ${losses} lost`)),
    changes.length ? ratingChart(changes.toReversed()) : h("p", { class: "nothing" }, "No rated games yet."),
  );
}
