// This tab's seek, challenge, acceptance or rematch. It outlives a change of screen and a reload, and so does cancelling it.

import { newRequestId, refusedFor } from "../sdk/connect.js";
import { Stored } from "../sdk/storage.js";
import { Value } from "../sdk/value.js";
import { client, me } from "./client.js";

/** @typedef {{kind: "pool" | "challenge" | "acceptance" | "rematch", setup: Api.Setup, gameId?: string, code?: string, opponent?: Api.Player}} Wish */
/** An acceptance cannot be cancelled while it is `sent`. @typedef {Wish & {requestId: string, sent?: boolean}} Seek */

/** @type {Stored<Seek>} */
const storedSeek = new Stored("sessionStorage", "seek");
/** @type {Stored<string[]>} */
const storedCancelling = new Stored("sessionStorage", "cancelling");
/** The browser's latest challenge, for a maker who comes back in a new tab. @type {Stored<Seek>} */
const lastChallenge = new Stored("localStorage", "challenge");
let standing = new AbortController();

export const seeking = new Value(storedSeek.read());
/** The request ids of the seeks that the player has left, until the server confirms that they made no game. */
export const cancelling = new Value(storedCancelling.read() ?? []);
/** Set to a game's id when a seek yields it. */
export const matched = new Value("");

seeking.onChange((seek) => storedSeek.write(seek));
cancelling.onChange((requestIds) => storedCancelling.write(requestIds));
me.onChange((now, before) => before && now?.playerId !== before.playerId && finish());

/** @param {Wish} wish */
export const seek = (wish) => replaceSeek({ ...wish, requestId: newRequestId() });

/** If it is too late, the game is shown instead. */
export const cancelSeek = () => replaceSeek(null);

/** Takes up what this tab was doing before a reload, or else a challenge once its own tab is closed or suspended. */
export async function resumeSeek() {
  const challenge = lastChallenge.read();
  if (seeking.now || cancelling.now.length || !challenge || !me.now) return pursue();
  for await (const { status } of client.subscribe("challengeCode", challenge.code, standing.signal)) {
    if (status.state === "CHALLENGE_STATE_OPEN") continue;
    // Another tab may have cancelled it, or made a new one.
    if (lastChallenge.read()?.code !== challenge.code) return;
    const waitsForUs = status.state === "CHALLENGE_STATE_AWAY" && status.makerId === me.now?.playerId;
    return waitsForUs ? replaceSeek(challenge) : lastChallenge.write(null);
  }
}

/** @param {Seek | null} next */
function replaceSeek(next, cancel = true) {
  const left = seeking.now;
  if (left?.kind === "challenge") lastChallenge.write(null);
  if (cancel && left && left.kind !== "acceptance") cancelling.set([...cancelling.now, left.requestId]);
  seeking.set(next);
  pursue();
}

/** A seek that was left may have been paired already, so the next one waits until that is known. */
async function pursue() {
  standing.abort();
  const { signal } = (standing = new AbortController());
  try {
    for (const requestId of cancelling.now) {
      await client.call("MatchmakerService/CancelSeek", { requestId }, signal);
      cancelling.set(cancelling.now.filter((each) => each !== requestId));
    }
    const seek = seeking.now;
    if (!seek) return;
    const gameId = await (seek.kind === "acceptance" ? acceptOnceOpen(seek, signal) : stand(seek, signal));
    if (!signal.aborted) return finish(gameId);
    cancelSeek();
    if (gameId) matched.set(gameId);
  } catch (error) {
    if (signal.aborted) return;
    finish(refusedFor(error, "ALREADY_MATCHED") ? error.metadata.game_id : "");
    if (!refusedFor(error, "SEEK_CANCELLED")) throw error;
  }
}

/** Ends all seeking, when there is nothing left to cancel. @param {string} [gameId] */
function finish(gameId) {
  cancelling.set([]);
  replaceSeek(null, false);
  if (gameId) matched.set(gameId);
}

/** Resolves to the game's id. @param {Seek} seek @param {AbortSignal} signal */
async function stand(seek, signal) {
  for await (const answers of client.answersTo(() => commandFor(seek), signal)) {
    const { waiting, matched: game } = answers[answers.length - 1];
    if (game) return game.gameId;
    seeking.set({ ...seek, code: waiting?.code });
    if (waiting?.code) lastChallenge.write(seeking.now);
  }
}

/** Sent again, the same request id takes the seek up again. @param {Seek} seek @returns {import("../sdk/socket.js").Command} */
function commandFor({ kind, requestId, setup, gameId, opponent }) {
  if (kind === "pool") return { seek: { requestId, setups: [setup] } };
  if (kind === "challenge") return { challenge: { requestId, setup, opponent: opponent?.playerId } };
  return { rematch: { requestId, gameId } };
}

/** The server pairs only two players who are both there, so the waiting is done here. @param {Seek} seek @param {AbortSignal} signal */
async function acceptOnceOpen(seek, signal) {
  for (;;) {
    seeking.set({ ...seek, sent: false });
    if (!(await opens(seek.code, signal))) return;
    seeking.set({ ...seek, sent: true });
    try {
      // With no signal, because a game that has begun must be shown whatever the player has done since.
      return (await client.call("MatchmakerService/AcceptChallenge", { code: seek.code })).game.gameId;
    } catch (error) {
      signal.throwIfAborted();
      if (!refusedFor(error, "CHALLENGE_NOT_FOUND")) throw error;
    }
  }
}

/** Waits while the maker is away, in a hidden tab too. @param {string | undefined} challengeCode @param {AbortSignal} signal */
async function opens(challengeCode, signal) {
  for await (const answers of client.answersTo(() => ({ subscribe: { challengeCode } }), signal)) {
    const { playerId, status } = /** @type {Api.GetChallengeResponse} */ (answers[answers.length - 1].current);
    if (status.state !== "CHALLENGE_STATE_AWAY") return Boolean(playerId);
  }
}
