// Follows one game from its first event to its last, through whatever happens to the connection.

import { refusedFor } from "./connect.js";
import { answersTo } from "./play.js";

/** @param {Api.Game} game */
export const inPlay = (game) => game.status === "GAME_STATUS_PLAYING";

/** Yields every update once and in order, those that were missed all together. @param {string} gameId @param {AbortSignal} signal */
export async function* follow(gameId, signal) {
  /** @type {Api.Event | undefined} */
  let last;
  // It resumes from the last event and not the next, to see that the log still holds it.
  const watch = () => ({ watch: { gameId, fromEventNumber: last?.number ?? 1 } });
  try {
    for await (const answers of answersTo(watch, signal)) {
      const updates = answers.flatMap(({ update }) => update ?? []);
      if (updates[0].events[0].number === last?.number) {
        if (JSON.stringify(updates.shift()?.events) !== JSON.stringify([last])) return location.reload();
        if (!updates.length) continue;
      }
      last = updates[updates.length - 1].events.at(-1);
      yield updates;
    }
  } catch (error) {
    if (!refusedFor(error, "EVENT_NOT_FOUND", "LOG_REWOUND")) throw error;
    location.reload(); // The database has lost events, in a failover or by a restore.
  }
}
