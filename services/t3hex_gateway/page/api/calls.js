// Calls as the signed-in player, sent again until they get through. The API makes every retry safe.

import { callOnce, streamOnce } from "./connect.js";
import { Retries } from "./retries.js";
import { accessToken } from "./session.js";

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
