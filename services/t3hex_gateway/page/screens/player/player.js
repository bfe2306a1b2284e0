// A player's ratings and games. With no id, they are your own.

import { ratedSizes } from "../../api/catalogue.js";
import { client, me } from "../../api/client.js";
import { ZEN_LEVELS } from "../../api/players.js";
import { askToChallenge } from "../../challenges/dialog.js";
import { fill, h, oneAtATime } from "../../sdk/dom.js";
import { reportButton } from "../../ui/report.js";
import { setTitle } from "../../ui/router.js";
import { boardName } from "../../ui/words.js";
import { paged } from "../paging.js";
import { nothingYet, tiles, withNames } from "../tiles.js";
import { filters } from "./filters.js";
import { ratingChart } from "./rating-chart.js";

const CHANGES_AT_ONCE = 200;
const GAMES_AT_ONCE = 12;
// The server lists games unfiltered, so one press searches at most this many pages of this size.
const [SEARCHED_PAGES, SEARCHED_AT_ONCE] = [10, 50];

/** @type {import("../../ui/router.js").Screen} */
export async function player(root, signal, id) {
  const { player } = await client.call("AccountService/GetPlayer", id ? { playerId: id } : {}, signal);
  const { playerId, displayName } = player;
  const own = playerId === me.now?.playerId;
  setTitle(own ? "Your games" : displayName);

  const advice = h(
    "p",
    { class: "lead" },
    "You are a guest in this browser. ",
    h("a", { href: "/account#register" }, "Register"),
    " to keep these games under a name.",
  );
  const unrated = ZEN_LEVELS[playerId] || player.bot;
  const sizes = unrated ? [] : ratedSizes();
  // The cards have their full size from the start, so that a slow answer does not move the games below them.
  const cards = new Map(sizes.map((size) => [size, ratingCard(size)]));
  const columns = h("div", { class: "columns" }, [...cards.values()]);
  const games = h("div", { class: "games" });
  let listing = new AbortController();
  const listGames = () => {
    listing.abort();
    listing = new AbortController();
    return showGames(games, playerId, filter.chosen(), AbortSignal.any([signal, listing.signal]));
  };
  const filter = filters(playerId, listGames);
  root.append(
    h("h1", {}, displayName),
    own && player.guest ? advice : "",
    own || ZEN_LEVELS[playerId]
      ? ""
      : h("p", { class: "player-actions" }, challengeButton(player, signal), reportButton({ playerId }, signal)),
    columns,
    h("h2", {}, own ? "Your games" : "Games"),
    filter.element,
    games,
  );

  const showRatings = async () => {
    const { ratings } = await client.call("RatingService/GetRatings", { playerId }, signal);
    const cardOf = (/** @type {number} */ size) => cards.get(size) ?? columns.appendChild(ratingCard(size));
    await Promise.all(ratings.map((rating) => showRating(cardOf(rating.size), playerId, rating, signal)));
  };
  await Promise.all([listGames(), unrated || showRatings()]);
}

/** @param {Api.Player} player @param {AbortSignal} signal */
function challengeButton(player, signal) {
  const onclick = oneAtATime(async () => {
    const { bots } = player.bot ? await client.call("MatchmakerService/ListBots", {}, signal) : { bots: [] };
    askToChallenge({ player, limits: bots.find((bot) => bot.playerId === player.playerId)?.limits }, signal);
  });
  return h("button", { onclick }, "Challenge");
}

/** @param {HTMLElement} into @param {string} playerId @param {import("./filters.js").Option[]} chosen @param {AbortSignal} signal */
async function showGames(into, playerId, chosen, signal) {
  const [list, note] = [tiles(signal, playerId), h("div", { role: "status" })];
  const load = async (/** @type {string} */ pageToken) => {
    const [found, pageSize] = [/** @type {Api.Game[]} */ ([]), chosen.length ? SEARCHED_AT_ONCE : GAMES_AT_ONCE];
    let pages = 0;
    do {
      const page = await client.call("GameService/ListGames", { playerId, pageToken, pageSize }, signal);
      found.push(...page.games.filter((game) => chosen.every(({ matches }) => matches(game))));
      pageToken = page.nextPageToken;
    } while (pageToken && found.length < GAMES_AT_ONCE && ++pages < SEARCHED_PAGES);
    return { items: await withNames(found, signal), nextPageToken: pageToken };
  };
  const append = (/** @type {import("../tiles.js").Listed[]} */ items) => {
    list.append(items);
    const none = chosen.length ? h("p", { class: "nothing" }, "No such game was found.") : nothingYet("No games yet.");
    fill(note, !list.gameIds.size && none);
  };
  into.replaceChildren(list.element, note);
  fill(note, h("p", { class: "nothing" }, "Loading…"));
  into.append((await paged(`games ${playerId}`, load, append, signal)).more);
}

/** The chart grows into the past as the pages come. @param {HTMLElement} card @param {string} playerId @param {Api.Rating} rating @param {AbortSignal} signal */
async function showRating(card, playerId, rating, signal) {
  /** @type {Api.RatingChange[]} */
  const changes = [];
  let pageToken = "";
  do {
    const request = { playerId, size: rating.size, pageSize: CHANGES_AT_ONCE, pageToken };
    const page = await client.call("RatingService/ListRatingChanges", request, signal);
    changes.push(...page.changes);
    fill(card, cardContent(rating.size, rating, changes));
    pageToken = page.nextPageToken;
  } while (pageToken);
}

/** @param {number} size */
const ratingCard = (size) => h("section", { class: "card rating-card" }, cardContent(size));

/** @param {number} size @param {Api.Rating} [rating] @param {Api.RatingChange[]} [changes] Newest first. */
const cardContent = (size, rating, changes = []) => [
  h(
    "div",
    {},
    h("h2", {}, boardName(size)),
    h("b", {}, rating?.rating ?? "…"),
    rating && h("small", {}, `${rating.wins} won · ${rating.losses} lost`),
  ),
  changes.length ? ratingChart(changes.toReversed()) : h("p", { class: "nothing" }, rating && "No rated games yet."),
];
