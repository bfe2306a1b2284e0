// What is played, whether it is rated and why not, and any ruling on it.

import { offerFor } from "../api/catalogue.js";
import { client } from "../api/client.js";
import { ZEN_LEVELS } from "../api/players.js";
import { fill, h } from "../sdk/dom.js";
import { setupName } from "../ui/words.js";

/** @import { GameModel } from "./model.js" */

/** @param {GameModel} model */
export function terms(model) {
  const { game } = model;
  const notes = h("p", { class: "note" });
  const withZen = ZEN_LEVELS[game.topBottom.playerId] || ZEN_LEVELS[game.leftRight.playerId];
  if (game.rated || (offerFor(game)?.rated && !withZen)) showNotes(model, notes);
  return [h("p", { class: "terms" }, `${setupName(game)} · ${game.rated ? "rated" : "unrated"}`), notes];
}

/** A watch brings only what is in the log, so these are asked for. @param {GameModel} model @param {HTMLElement} into */
async function showNotes(model, into) {
  if (model.game.rated && !model.game.outcome) return;
  const { game } = await client.call("GameService/GetGame", { gameId: model.game.gameId }, model.signal);
  const ruling = game.voidRuling && `An operator has taken this game out of the ratings: ${game.voidRuling.reason}`;
  const text = game.rated ? ruling : (game.unratedReason ?? "Challenges and rematches are never rated.");
  fill(into, text);
}
