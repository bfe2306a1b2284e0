/* Generated from clients/typescript by 'make sdk'. Do not edit. */
// Which refusals will pass, how long to pause before the next try, and what to tell the player meanwhile.
import { Refusal, connectionLost, refusedFor } from "./connect.js";
import { pause } from "./pauses.js";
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
/** What the requests of one client share. */
export class RetryPolicy {
    patienceMs;
    distrust;
    /** Why some request is not getting through, if one is not. */
    trouble = new Value(null);
    stuck = new Map();
    /** `distrust` is told of a token that the server has refused. Without it, such a refusal is final. */
    constructor(patienceMs = 60_000, distrust) {
        this.patienceMs = patienceMs;
        this.distrust = distrust;
    }
    willPass(error, token) {
        const curable = Boolean(token && this.distrust) && refusedFor(error, ...STALE_TOKEN);
        return error instanceof Refusal && (curable || Boolean(error.metadata.retry_ms) || refusedFor(error, ...PASSING));
    }
    /** A lost connection explains every other trouble, so it comes first. */
    reportTrouble() {
        const troubles = [...this.stuck.values()];
        this.trouble.set(troubles.find(connectionLost) ?? troubles.at(-1) ?? null);
    }
    /** Repeats an attempt until it gets through, each time with the token that `tokenSource` gives. */
    async retried(tokenSource, attempt, signal) {
        const retries = new Retries(this);
        try {
            for (;;) {
                let token = "";
                try {
                    return await attempt((token = await tokenSource()));
                }
                catch (error) {
                    await retries.after(error, token, signal);
                }
            }
        }
        finally {
            retries.end();
        }
    }
}
/** The failures in a row of one request, or of the socket. */
export class Retries {
    #count = 0;
    #since = 0;
    #policy;
    constructor(policy) {
        this.#policy = policy;
    }
    /** Pauses before the next try, or throws what no retry can cure. */
    async after(error, token, signal) {
        const policy = this.#policy;
        if (!policy.willPass(error, token))
            throw error;
        if (!this.#count++)
            this.#since = Date.now();
        const least = Number(error.metadata.retry_ms ?? 0.75 * Math.min(100 * 2 ** this.#count, LONGEST_PAUSE_MS));
        if (Date.now() + least - this.#since > policy.patienceMs)
            throw error;
        if (STALE_TOKEN.includes(error.reason))
            policy.distrust?.(token);
        if (this.#count > 1 || SHOWN_AT_ONCE.includes(error.reason) || error.metadata.service) {
            policy.stuck.set(this, error);
            policy.reportTrouble();
        }
        await pause(least + Math.random() * Math.min(least / 2, LONGEST_PAUSE_MS), signal);
    }
    end() {
        this.#count = 0;
        if (this.#policy.stuck.delete(this))
            this.#policy.reportTrouble();
    }
}
