// This tab's seek, challenge or rematch. It outlives a change of screen, and a reload.

import { call, stream, trouble } from "./calls.js";
import { newRequestId, refusedFor } from "./connect.js";
import { onWaking } from "./pauses.js";
import { me } from "./session.js";
import { Stored } from "./storage.js";
import { Value } from "./value.js";

/** @typedef {{kind: "pool" | "challenge" | "rematch", setup: Api.Setup, gameId?: string}} Wish */
/** @typedef {Wish & {requestId: string, waiting?: Api.Waiting}} Seek */

/** @type {Stored<Seek>} */
const stored = new Stored("sessionStorage", "seek");
let standing = new AbortController();

export const seeking = new Value(stored.read());
/** Set to a game's id when a seek yields it. */
export const matched = new Value("");

seeking.onChange((seek) => stored.write(seek));
me.onChange((now, before) => before && now?.playerId !== before.playerId && drop());
// The stream may have died without a word. The same request id takes the seek up again.
onWaking(resumeSeek);
trouble.onChange((now, before) => before && !now && queueMicrotask(resumeSeek));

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
    if (seekId) await call("MatchmakerService/CancelSeek", { seekId });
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
    for await (const { status } of statuses(seek, signal)) {
      seeking.set(status.waiting ? { ...seek, waiting: status.waiting } : null);
      if (status.matched) matched.set(status.matched.gameId);
    }
  } catch (error) {
    if (signal.aborted) return;
    seeking.set(null);
    if (!refusedFor(error, "SEEK_CANCELLED")) throw error;
  }
}

/** @param {Seek} seek @param {AbortSignal} signal */
function statuses({ kind, requestId, setup, gameId }, signal) {
  if (kind === "pool") return stream("MatchmakerService/Seek", { requestId, setups: [setup] }, signal);
  if (kind === "challenge") return stream("MatchmakerService/Challenge", { requestId, setup }, signal);
  return stream("MatchmakerService/Rematch", { requestId, gameId }, signal);
}
