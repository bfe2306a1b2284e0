// The Connect protocol with JSON, over fetch: one attempt at a call or a stream.

export const ANSWER_MS = 8000;
const HEAD_BYTES = 5;
const LAST_MESSAGE = 2;

/** @typedef {{token?: string, signal?: AbortSignal}} Options */

/** A call that was turned down, or that did not get through. */
export class Refusal extends Error {
  /** @param {string} reason @param {string} message @param {Record<string, string>} [metadata] */
  constructor(reason, message, metadata = {}) {
    super(message);
    this.reason = reason;
    this.metadata = metadata;
  }
}

/** @param {unknown} error @param {...string} reasons @returns {error is Refusal} */
export const refusedFor = (error, ...reasons) => error instanceof Refusal && reasons.includes(error.reason);

/** `crypto.randomUUID` is missing on plain HTTP. */
export const newRequestId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * @template {keyof Api.Calls} M
 * @param {M} method @param {Api.Calls[M]["request"]} request @param {Options} [options]
 * @returns {Promise<Api.Calls[M]["response"]>}
 */
export async function callOnce(method, request, { token, signal } = {}) {
  const limit = AbortSignal.any([AbortSignal.timeout(ANSWER_MS), ...(signal ? [signal] : [])]);
  try {
    const response = await post(method, "application/json", JSON.stringify(request), token, limit);
    return await response.json();
  } catch (error) {
    throw explained(error, signal);
  }
}

/**
 * @template {keyof Api.Streams} M
 * @param {M} method @param {Api.Streams[M]["request"]} request @param {Options} options
 * @returns {AsyncGenerator<Api.Streams[M]["response"]>}
 */
export async function* streamOnce(method, request, { token, signal }) {
  try {
    const response = await post(method, "application/connect+json", enveloped(request), token, signal);
    for await (const { flags, message } of envelopes(/** @type {ReadableStream} */ (response.body))) {
      if (flags & LAST_MESSAGE && message.error) throw refusalIn(message.error);
      if (flags & LAST_MESSAGE) return;
      yield message;
    }
    throw unreachable();
  } catch (error) {
    throw explained(error, signal);
  }
}

/** @param {string} method @param {string} type @param {BodyInit} body @param {string} [token] @param {AbortSignal} [signal] */
async function post(method, type, body, token, signal) {
  const headers = { "content-type": type, ...(token && { authorization: `Bearer ${token}` }) };
  const response = await fetch(`/t3hex.v1.${method}`, { method: "POST", headers, body, signal });
  if (!response.ok) throw refusalIn(await response.json());
  return response;
}

/** On a stream each message follows a byte of flags and its length in four more. @param {object} request */
function enveloped(request) {
  const text = new TextEncoder().encode(JSON.stringify(request));
  const bytes = new Uint8Array(HEAD_BYTES + text.length);
  new DataView(bytes.buffer).setUint32(1, text.length);
  bytes.set(text, HEAD_BYTES);
  return bytes;
}

/** @param {ReadableStream<Uint8Array>} body */
async function* envelopes(body) {
  const reader = body.getReader();
  let bytes = new Uint8Array();
  try {
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      bytes = Uint8Array.from([...bytes, ...chunk.value]);
      while (bytes.length >= HEAD_BYTES) {
        const head = new DataView(bytes.buffer, bytes.byteOffset);
        const end = HEAD_BYTES + head.getUint32(1);
        if (bytes.length < end) break;
        const message = JSON.parse(new TextDecoder().decode(bytes.subarray(HEAD_BYTES, end)));
        yield { flags: head.getUint8(0), message };
        bytes = bytes.subarray(end);
      }
    }
  } finally {
    reader.cancel().catch(() => {}); // It fails only if the connection is gone already.
  }
}

/** An error with no reason comes from a proxy. @param {{message: string, details?: {type: string, debug: any}[]}} error */
function refusalIn({ message, details }) {
  const info = details?.find((detail) => detail.type === "google.rpc.ErrorInfo")?.debug;
  return info ? new Refusal(info.reason, message, info.metadata) : unreachable();
}

export const unreachable = () => new Refusal("UNREACHABLE", "The server cannot be reached.");

/** @param {unknown} error @param {AbortSignal} [signal] */
const explained = (error, signal) =>
  signal?.aborted ? signal.reason : error instanceof Refusal ? error : unreachable();
