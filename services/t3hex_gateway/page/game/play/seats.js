// The two players: their names, ratings and clocks.

import { client, me } from "../../api/client.js";
import { colourOf, token } from "../../sdk/board/pieces.js";
import { fill, h } from "../../sdk/dom.js";
import { SIDES, of } from "../../sdk/sides.js";
import { announce } from "../../ui/notifications.js";
import { sideName, signed } from "../../ui/words.js";
import { clocks } from "./clocks.js";

/** @import { GameModel } from "../model.js" */
/** @typedef {Promise<Api.GetGameRatingsResponse["changes"]>} Changes */

/** @param {GameModel} model */
export function seats(model) {
  const changes = model.game.rated ? ratingChanges(model) : null;
  return h(
    "div",
    { class: "seats" },
    SIDES.map((side) => seat(model, side, changes)),
  );
}

/** @param {GameModel} model @param {import("../../sdk/sides.js").Side} side @param {Changes | null} changes */
function seat(model, side, changes) {
  const { playerId } = of(model.game, side);
  const name = h("a", { href: `/player/${playerId}` });
  const rating = h("span", { class: "rating" });
  const role = `${sideName(model.game.variant, side)}${side === model.you ? " (you)" : ""}`;
  const element = h(
    "section",
    { class: `seat ${colourOf(side)}`, "aria-label": role },
    token(side),
    h("div", { class: "who" }, name, h("small", {}, role)),
    rating,
    clocks(model, side),
  );
  model.watch(() => {
    fill(name, model.nameOf(side));
    element.classList.toggle("on-turn", model.onTurn === side);
  });
  if (changes) showRating(model, playerId, rating, changes);
  return element;
}

/** The rating as it stands, until the game has moved it. @param {GameModel} model @param {string} playerId @param {HTMLElement} into @param {Changes} changes */
async function showRating(model, playerId, into, changes) {
  const { size } = model.game;
  const yours = model.playing && playerId === me.now?.playerId;
  if (model.game.status !== "GAME_STATUS_FINISHED") {
    const { ratings } = await client.call("RatingService/GetRatings", { playerId }, model.signal);
    fill(into, ratings.find((each) => each.size === size)?.rating);
  }
  const own = (await changes).find((each) => each.playerId === playerId);
  if (!own) return;
  if (yours) announce(`Your rating is now ${own.rating}, ${signed(own.change)}.`);
  const change = h("b", { class: own.change > 0 ? "gain" : "loss" }, signed(own.change));
  fill(into, `${own.rating} `, own.voidReason ? "voided" : change);
}

/** Resolves once the game is over and has been rated. An aborted game has no changes. @param {GameModel} model @returns {Changes} */
async function ratingChanges(model) {
  await model.ended();
  if (model.game.status === "GAME_STATUS_FINISHED")
    for await (const { changes } of client.subscribe("ratingsGameId", model.game.gameId, model.signal))
      if (changes.length) return changes;
  return [];
}
