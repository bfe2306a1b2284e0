// What is played, whether it is rated and why not, its tournament, and any ruling on it.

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
  if (!withZen) showNotes(model, notes);
  return [h("p", { class: "terms" }, `${setupName(game)} · ${game.rated ? "rated" : "unrated"}`), notes];
}

/** A watch brings only what is in the log, so these are asked for. @param {GameModel} model @param {HTMLElement} into */
async function showNotes(model, into) {
  const { game } = await client.call("GameService/GetGame", { gameId: model.game.gameId }, model.signal);
  const { tournament, voidRuling } = game;
  if (tournament) {
    const link = h(
      "a",
      { href: `/tournament/${tournament.tournamentId}` },
      `Round ${tournament.round} of a tournament`,
    );
    fill(into, link, voidRuling && `. An operator has voided this game: ${voidRuling.reason}`);
    model.setTournament(tournament);
  } else if (game.rated) {
    fill(into, voidRuling && `An operator has taken this game out of the ratings: ${voidRuling.reason}`);
  } else if (offerFor(game)?.rated) {
    fill(into, game.unratedReason ?? "Challenges and rematches are never rated.");
  }
}
