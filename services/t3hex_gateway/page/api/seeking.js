// This tab's seek, challenge or rematch. It outlives a change of screen, and a reload.

import { newRequestId, refusedFor } from "../sdk/connect.js";
import { Stored } from "../sdk/storage.js";
import { Value } from "../sdk/value.js";
import { client, me } from "./client.js";

/** @typedef {{kind: "pool" | "challenge" | "rematch", setup: Api.Setup, gameId?: string}} Wish */
/** @typedef {Wish & {requestId: string, waiting?: Api.SeekWaiting}} Seek */

/** @type {Stored<Seek>} */
const stored = new Stored("sessionStorage", "seek");
let standing = new AbortController();

export const seeking = new Value(stored.read());
/** Set to a game's id when a seek yields it. */
export const matched = new Value("");

seeking.onChange((seek) => stored.write(seek));
me.onChange((now, before) => before && now?.playerId !== before.playerId && drop());

/** @param {Wish} wish */
export function seek(wish) {
  seeking.set({ ...wish, requestId: newRequestId() });
  resumeSeek();
}

export function resumeSeek() {
  standing.abort();
  standing = new AbortController();
  if (seeking.now) stand(seeking.now, standing.signal);
}

/** If it is too late, the game is shown instead. */
export async function cancelSeek() {
  const seekId = seeking.now?.waiting?.seekId;
  drop();
  try {
    if (seekId) await client.call("MatchmakerService/CancelSeek", { seekId });
  } catch (error) {
    if (!refusedFor(error, "ALREADY_MATCHED", "SEEK_NOT_FOUND")) throw error;
    if (error.metadata.game_id) matched.set(error.metadata.game_id);
  }
}

function drop() {
  standing.abort();
  seeking.set(null);
}

/** @param {Seek} seek @param {AbortSignal} signal */
async function stand(seek, signal) {
  try {
    for await (const answers of client.answersTo(() => commandFor(seek), signal)) {
      const { waiting, matched: game } = answers[answers.length - 1];
      seeking.set(game ? null : { ...seek, waiting });
      if (game) return matched.set(game.gameId);
    }
  } catch (error) {
    if (signal.aborted) return;
    seeking.set(null);
    if (!refusedFor(error, "SEEK_CANCELLED")) throw error;
  }
}

/** Sent again, the same request id takes the seek up again. @param {Seek} seek @returns {import("../sdk/socket.js").Command} */
function commandFor({ kind, requestId, setup, gameId }) {
  if (kind === "pool") return { seek: { requestId, setups: [setup] } };
  if (kind === "challenge") return { challenge: { requestId, setup } };
  return { rematch: { requestId, gameId } };
}
