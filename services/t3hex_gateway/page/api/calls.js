// Calls as the signed-in player, sent again until they get through. The API makes every retry safe.

import { callOnce, refusedFor, streamOnce } from "./connect.js";
import { pause } from "./pauses.js";
import { accessToken, distrust } from "./session.js";
import { Value } from "./value.js";

/** @import { Refusal } from "./connect.js" */

const PASSING = ["UNREACHABLE", "UNAVAILABLE", "OVERLOADED", "RATE_LIMITED", "TOO_MANY_STREAMS", "WATCHER_TOO_SLOW"];
const STALE_TOKEN = ["TOKEN_EXPIRED", "TOKEN_INVALID", "SIGNED_OUT"];
const LONGEST_PAUSE_MS = 2000;

/** Why some call is not getting through, if one is not. */
export const trouble = new Value(/** @type {Refusal | null} */ (null));
/** @type {Map<Retries, Refusal>} */
const stuck = new Map();

/** @param {unknown} error @returns {error is Refusal} */
export const willPass = (error) => refusedFor(error, ...PASSING, ...STALE_TOKEN);

class Retries {
  #count = 0;

  /** Pauses before the next try, or throws what no retry can cure. @param {unknown} error @param {string} token @param {AbortSignal} [signal] */
  async after(error, token, signal) {
    if (!willPass(error)) throw error;
    if (STALE_TOKEN.includes(error.reason)) distrust(token);
    if (this.#count++) trouble.set(stuck.set(this, error).get(this) ?? null);
    const backoff = Math.min(100 * 2 ** this.#count, LONGEST_PAUSE_MS) * (0.75 + Math.random() / 2);
    await pause(Number(error.metadata.retry_ms ?? backoff), signal);
  }

  end() {
    this.#count = 0;
    if (stuck.delete(this)) trouble.set([...stuck.values()][0] ?? null);
  }
}

/**
 * @template {keyof Api.Calls} M
 * @param {M} method @param {Api.Calls[M]["request"]} request @param {AbortSignal} [signal]
 * @param {() => Promise<string>} [tokenSource]
 */
export async function call(method, request, signal, tokenSource = accessToken) {
  const retries = new Retries();
  try {
    for (let token = ""; ;) {
      try {
        token = await tokenSource();
        return await callOnce(method, request, { token, signal });
      } catch (error) {
        await retries.after(error, token, signal);
      }
    }
  } finally {
    retries.end();
  }
}

/** For a call that is open to anyone, and should not make a guest. */
export const noToken = async () => "";

/**
 * After a break the stream begins again, with the same request.
 * @template {keyof Api.Streams} M
 * @param {M} method @param {Api.Streams[M]["request"]} request @param {AbortSignal} signal
 */
export async function* stream(method, request, signal) {
  const retries = new Retries();
  try {
    for (let token = ""; ;) {
      try {
        token = await accessToken();
        for await (const response of streamOnce(method, request, { token, signal })) {
          retries.end();
          yield response;
        }
        return;
      } catch (error) {
        await retries.after(error, token, signal);
      }
    }
  } finally {
    retries.end();
  }
}
