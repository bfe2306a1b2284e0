// Follows one game from its first event to its last, through whatever happens to the connection.

import { call, willPass } from "./calls.js";
import { streamOnce } from "./connect.js";
import { onWaking, pause } from "./pauses.js";
import { accessToken } from "./session.js";
import { takeWatchSlot } from "./slots.js";

const POLL_MS = 600;
// A dead connection looks like an opponent who is thinking, so a quiet watch is opened again.
const QUIET_MS = 6000;

/** @param {Api.Game} game */
export const inPlay = (game) => game.status === "GAME_STATUS_PLAYING";

/**
 * Yields every update once and in order, those that were missed all together. A tab with a slot keeps
 * a watch open. Any other asks for the game, and watches just long enough to catch up.
 * @param {string} gameId @param {AbortSignal} signal
 */
export async function* follow(gameId, signal) {
  /** @type {Api.GameUpdate[]} */
  const missed = [];
  for (let seen = 0; ;) {
    const { game } = await call("GameService/GetGame", { gameId }, signal);
    if (game.eventNumber < seen) return location.reload(); // The server was restored from a backup.
    const release = inPlay(game) && !document.hidden ? await takeWatchSlot() : null;
    try {
      for await (const update of release || game.eventNumber > seen ? watch(gameId, seen + 1, signal) : []) {
        missed.push(update);
        seen = update.game.eventNumber;
        if (seen < game.eventNumber) continue;
        yield missed.splice(0);
        if (!inPlay(update.game)) return;
        if (!release) break;
      }
    } finally {
      release?.();
    }
    await pause(release ? POLL_MS / 4 : POLL_MS, signal);
  }
}

/** Ends when it breaks or goes quiet. @param {string} gameId @param {number} fromEventNumber @param {AbortSignal} leaving */
async function* watch(gameId, fromEventNumber, leaving) {
  const cut = new AbortController();
  const signal = AbortSignal.any([leaving, cut.signal]);
  let timer = setTimeout(() => cut.abort(), QUIET_MS);
  onWaking(() => cut.abort(), signal);
  try {
    const options = { token: await accessToken(), signal };
    for await (const { update } of streamOnce("GameService/WatchGame", { gameId, fromEventNumber }, options)) {
      clearTimeout(timer);
      timer = setTimeout(() => cut.abort(), QUIET_MS);
      yield update;
    }
  } catch (error) {
    if (!signal.aborted && !willPass(error)) throw error;
  } finally {
    clearTimeout(timer);
    cut.abort();
  }
}
