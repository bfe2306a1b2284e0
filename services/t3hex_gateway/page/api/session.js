// The sign-in, which every tab shares. With none, the first call makes a guest.

import { callOnce, newRequestId, refusedFor } from "./connect.js";
import { Stored } from "./storage.js";
import { milliseconds } from "./time.js";
import { Value } from "./value.js";

/**
 * A refresh token works once. All tabs refresh under the one `requestId`, so two that race look like a retry.
 * @type {Stored<{tokens: Api.Tokens, requestId: string, renewAt: number, goodUntil: number}>}
 */
const stored = new Stored("localStorage", "sign-in");
/** @type {Promise<string> | null} */
let renewal = null;

export const me = new Value(stored.read()?.tokens.player ?? null);
/** Set to a sentence when the server ends the sign-in. */
export const signInEnded = new Value("");

stored.onChangeElsewhere(() => me.set(stored.read()?.tokens.player ?? null));

/** A token that is merely due is renewed in the background, so that no move waits for the account service. */
export async function accessToken() {
  const fresh = tokenBefore("renewAt");
  if (fresh) return fresh;
  renewal ??= renewInTurn().finally(() => (renewal = null));
  renewal.catch(() => {}); // The next call tries again.
  return tokenBefore("goodUntil") ?? renewal;
}

/** @param {string} token One that the server has refused. */
export function distrust(token) {
  const signIn = stored.read();
  if (signIn?.tokens.accessToken === token) stored.write({ ...signIn, renewAt: 0, goodUntil: 0 });
}

/** @param {Api.Tokens} tokens @param {string} [requestId] */
export function keep(tokens, requestId = newRequestId()) {
  const [now, lifetime] = [Date.now(), milliseconds(tokens.accessTokenLifetime)];
  stored.write({ tokens, requestId, renewAt: now + 0.5 * lifetime, goodUntil: now + 0.95 * lifetime });
  me.set(tokens.player);
  return tokens.accessToken;
}

export async function signOut() {
  await callOnce("AccountService/SignOut", { refreshToken: stored.read()?.tokens.refreshToken });
  forget();
}

function forget() {
  stored.write(null);
  me.set(null);
}

/** @param {"renewAt" | "goodUntil"} time */
function tokenBefore(time) {
  const signIn = stored.read();
  return signIn && Date.now() < signIn[time] ? signIn.tokens.accessToken : null;
}

/** One tab at a time, where there are locks. Plain HTTP has none, and blocking a site's data blocks them. @returns {Promise<string>} */
async function renewInTurn() {
  const allowed = await navigator.locks?.query().catch(() => null);
  return allowed ? navigator.locks.request("t3hex.sign-in", renew) : renew();
}

/** @returns {Promise<string>} */
async function renew() {
  const signIn = stored.read();
  if (!signIn) return keep((await callOnce("AccountService/SignInAsGuest", { requestId: newRequestId() })).tokens);
  const token = tokenBefore("renewAt");
  if (token) return token;
  const { requestId } = signIn;
  const { refreshToken } = signIn.tokens;
  const overtaken = () => stored.read()?.tokens.refreshToken !== refreshToken;
  try {
    const { tokens } = await callOnce("AccountService/RefreshTokens", { requestId, refreshToken });
    if (!overtaken()) return keep(tokens, requestId);
  } catch (error) {
    if (!refusedFor(error, "SIGNED_OUT", "TOKEN_INVALID", "BANNED")) throw error;
    if (!overtaken()) {
      forget();
      signInEnded.set(error.reason === "BANNED" ? error.message : "Your sign-in has ended, so you are a new guest.");
    }
  }
  return renew();
}
