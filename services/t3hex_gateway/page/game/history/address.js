// The move on show, as `?move=N` in the game's address.

import { onceSettled, remember } from "../../ui/places.js";

/** @import { GameModel } from "../model.js" */

export function linkedPly() {
  const text = new URLSearchParams(location.search).get("move") ?? "";
  return /^\d+$/.test(text) ? Number(text) : undefined;
}

/** A link to the last move names none, so that it follows the game. A review would open at another. @param {GameModel} model */
export const addressOf = (model) =>
  `/game/${model.game.gameId}${model.atLatest && !model.review ? "" : `?move=${model.viewedPly}`}${location.hash}`;

/** @param {GameModel} model */
export function keepInAddress(model) {
  model.watch(onceSettled(() => remember({}, addressOf(model)), model.signal));
}
