// Which refusals will pass, how long to pause before the next try, and what to tell the player meanwhile.

import { Refusal, refusedFor } from "./connect.js";
import { pause } from "./pauses.js";
import { distrust } from "./session.js";
import { Value } from "./value.js";

const SHOWN_AT_ONCE = ["OVERLOADED", "SILENT"];
const PASSING = [
  ...SHOWN_AT_ONCE,
  "UNREACHABLE",
  "UNAVAILABLE",
  "RATE_LIMITED",
  "TOO_MANY_STREAMS",
  "WATCHER_TOO_SLOW",
];
const STALE_TOKEN = ["TOKEN_EXPIRED", "TOKEN_INVALID", "SIGNED_OUT"];
const LONGEST_PAUSE_MS = 2000;

/** Why some request is not getting through, if one is not. */
export const trouble = new Value(/** @type {Refusal | null} */ (null));
/** @type {Map<Retries, Refusal>} */
const stuck = new Map();

/** @param {unknown} error @returns {error is Refusal} */
export const willPass = (error) =>
  error instanceof Refusal && (Boolean(error.metadata.retry_ms) || refusedFor(error, ...PASSING, ...STALE_TOKEN));

/** The failures in a row of one request, or of the socket. */
export class Retries {
  #count = 0;

  /** Pauses before the next try, or throws what no retry can cure. @param {unknown} error @param {string} token @param {AbortSignal} [signal] */
  async after(error, token, signal) {
    if (!willPass(error)) throw error;
    if (STALE_TOKEN.includes(error.reason)) distrust(token);
    if (this.#count++ || SHOWN_AT_ONCE.includes(error.reason)) {
      stuck.set(this, error);
      trouble.set(error);
    }
    const least = Number(error.metadata.retry_ms ?? 0.75 * Math.min(100 * 2 ** this.#count, LONGEST_PAUSE_MS));
    await pause(least + Math.random() * Math.min(least / 2, LONGEST_PAUSE_MS), signal);
  }

  end() {
    this.#count = 0;
    if (stuck.delete(this)) trouble.set([...stuck.values()][0] ?? null);
  }
}
