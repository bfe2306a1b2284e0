// Watches for the player's tournament games, on every screen and in every tab, while they are in a tournament.

import { Stored } from "../sdk/storage.js";
import { Value } from "../sdk/value.js";
import { client, me } from "./client.js";

/** The player who is in a tournament, so that everyone else's tabs ask for nothing. @type {Stored<string>} */
const entrant = new Stored("localStorage", "entrant");
/** @type {Set<string>} */
const called = new Set();
let watching = new AbortController();

/** Set to each tournament game of the player's that is still in its first turn. @type {Value<Api.Game | null>} */
export const calledTo = new Value(/** @type {Api.Game | null} */ (null));
/** Whether this tab shows a game that the player is playing. */
export const atABoard = new Value(false);

entrant.onChangeElsewhere(watchForGames);
me.onChange((now, before) => now?.playerId !== before?.playerId && watchForGames());

/** Call it on learning that the player is in a tournament. */
export function noteEntry() {
  entrant.write(me.now?.playerId ?? null);
  watchForGames();
}

export async function watchForGames() {
  watching.abort();
  const { signal } = (watching = new AbortController());
  if (!me.now || entrant.read() !== me.now.playerId) return;
  for await (const game of client.tournamentGames("", signal)) {
    if (game.moves.length < 2 && !called.has(game.gameId)) calledTo.set(game);
    called.add(game.gameId);
  }
  if (!signal.aborted) entrant.write(null);
}
