// The two players: their names, ratings and clocks.

import { call } from "../api/calls.js";
import { pause } from "../api/pauses.js";
import { me } from "../api/session.js";
import { SIDES, of } from "../api/sides.js";
import { colourOf, token } from "../board/pieces.js";
import { fill, h } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { sideName, signed } from "../ui/words.js";
import { clocks } from "./clocks.js";

/** @import { Table } from "./table.js" */

const COUNTING_MS = 700;

/** @param {Table} table */
export const seats = (table) =>
  h(
    "div",
    { class: "seats" },
    SIDES.map((side) => seat(table, side)),
  );

/** @param {Table} table @param {import("../api/sides.js").Side} side */
function seat(table, side) {
  const { playerId } = of(table.game, side);
  const name = h("a", { href: `/player/${playerId}` });
  const rating = h("span", { class: "rating" });
  const role = `${sideName(table.game.variant, side)}${side === table.you ? " (you)" : ""}`;
  const element = h(
    "section",
    { class: `seat ${colourOf(side)}`, "aria-label": role },
    token(side),
    h("div", { class: "who" }, name, h("small", {}, role)),
    rating,
    clocks(table, side),
  );
  table.watch(() => {
    fill(name, table.nameOf(side));
    element.classList.toggle("on-turn", table.position.toMove === side);
  });
  if (table.game.rated) showRating(table, playerId, rating);
  return element;
}

/** The rating as it stands, until the game has moved it. @param {Table} table @param {string} playerId @param {HTMLElement} into */
async function showRating(table, playerId, into) {
  const { gameId, size } = table.game;
  const yours = table.playing && playerId === me.now?.playerId;
  if (table.game.status !== "GAME_STATUS_FINISHED") {
    const { ratings } = await call("RatingService/GetRatings", { playerId }, table.signal);
    fill(into, ratings.find((each) => each.size === size)?.rating);
  }
  await table.ended();
  while (table.game.status === "GAME_STATUS_FINISHED") {
    const { changes } = await call("RatingService/GetGameRatings", { gameId }, table.signal);
    const own = changes.find((each) => each.playerId === playerId);
    if (own && yours) announce(`Your rating is now ${own.rating}, ${signed(own.change)}.`);
    if (own)
      return fill(into, `${own.rating} `, h("b", { class: own.change > 0 ? "gain" : "loss" }, signed(own.change)));
    await pause(COUNTING_MS, table.signal);
  }
}
