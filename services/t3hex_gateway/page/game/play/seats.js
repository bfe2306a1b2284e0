// The two players: their names, ratings and clocks.

import { call } from "../../api/calls.js";
import { pause } from "../../api/pauses.js";
import { me } from "../../api/session.js";
import { SIDES, of } from "../../api/sides.js";
import { colourOf, token } from "../../board/pieces.js";
import { fill, h } from "../../ui/dom.js";
import { announce } from "../../ui/notifications.js";
import { sideName, signed } from "../../ui/words.js";
import { clocks } from "./clocks.js";

/** @import { GameModel } from "../model.js" */

const COUNTING_MS = 700;

/** @param {GameModel} model */
export const seats = (model) =>
  h(
    "div",
    { class: "seats" },
    SIDES.map((side) => seat(model, side)),
  );

/** @param {GameModel} model @param {import("../../api/sides.js").Side} side */
function seat(model, side) {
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
    element.classList.toggle("on-turn", model.position.toMove === side);
  });
  if (model.game.rated) showRating(model, playerId, rating);
  return element;
}

/** The rating as it stands, until the game has moved it. @param {GameModel} model @param {string} playerId @param {HTMLElement} into */
async function showRating(model, playerId, into) {
  const { gameId, size } = model.game;
  const yours = model.playing && playerId === me.now?.playerId;
  if (model.game.status !== "GAME_STATUS_FINISHED") {
    const { ratings } = await call("RatingService/GetRatings", { playerId }, model.signal);
    fill(into, ratings.find((each) => each.size === size)?.rating);
  }
  await model.ended();
  while (model.game.status === "GAME_STATUS_FINISHED") {
    const { changes } = await call("RatingService/GetGameRatings", { gameId }, model.signal);
    const own = changes.find((each) => each.playerId === playerId);
    if (own && yours) announce(`Your rating is now ${own.rating}, ${signed(own.change)}.`);
    if (own)
      return fill(into, `${own.rating} `, h("b", { class: own.change > 0 ? "gain" : "loss" }, signed(own.change)));
    await pause(COUNTING_MS, model.signal);
  }
}
