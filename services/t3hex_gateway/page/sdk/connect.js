/* Generated from clients/typescript by 'make sdk'. Do not edit. */
// The Connect protocol with JSON, over fetch: one attempt at a call or a stream.
import { WITH_REQUEST_ID } from "./api.js";
export const ANSWER_MS = 8000;
const HEAD_BYTES = 5;
const LAST_MESSAGE = 2;
/** A call that was turned down, or that did not get through. */
export class Refusal extends Error {
    name = "Refusal";
    /** Such as "NOT_YOUR_TURN". "UNREACHABLE" and "SILENT" mean that no answer came. */
    reason;
    metadata;
    constructor(reason, message, metadata = {}) {
        super(message);
        this.reason = reason;
        this.metadata = metadata;
    }
}
export const refusedFor = (error, ...reasons) => error instanceof Refusal && reasons.includes(error.reason);
/** `crypto.randomUUID` is missing on plain HTTP. */
export const newRequestId = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
/** Gives a request the id that makes it safe to retry, if it takes one and has none. */
export const withRequestId = (method, request) => WITH_REQUEST_ID.includes(method) && !request.requestId
    ? { ...request, requestId: newRequestId() }
    : request;
export async function callOnce(server, method, request, { token, signal } = {}) {
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), ANSWER_MS);
    const limit = AbortSignal.any([late.signal, ...(signal ? [signal] : [])]);
    try {
        const response = await post(`${server}/t3hex.v1.${method}`, "application/json", JSON.stringify(request), token, limit);
        return await response.json();
    }
    catch (error) {
        throw explained(late.signal.aborted && !(error instanceof Refusal) ? unanswered(method) : error, server, signal);
    }
    finally {
        clearTimeout(timer);
    }
}
export async function* streamOnce(server, method, request, { token, signal }) {
    try {
        const response = await post(`${server}/t3hex.v1.${method}`, "application/connect+json", enveloped(request), token, signal);
        for await (const { flags, message } of envelopes(response.body)) {
            if (flags & LAST_MESSAGE && message.error)
                throw refusalIn(message.error);
            if (flags & LAST_MESSAGE)
                return;
            yield message;
        }
        throw unreachable();
    }
    catch (error) {
        throw explained(error, server, signal);
    }
}
async function post(url, type, body, token, signal) {
    const headers = { "content-type": type, ...(token && { authorization: `Bearer ${token}` }) };
    const response = await fetch(url, { method: "POST", headers, body, signal });
    const fromTheApi = response.headers.get("content-type")?.includes("json");
    if (!fromTheApi && response.status < 500 && ![408, 429].includes(response.status))
        throw new Refusal("BAD_REQUEST", `${url} is not a t3hex server's API (status ${response.status}).`);
    if (!response.ok)
        throw refusalIn(await response.json());
    return response;
}
/** On a stream each message follows a byte of flags and its length in four more. */
function enveloped(request) {
    const text = new TextEncoder().encode(JSON.stringify(request));
    const bytes = new Uint8Array(HEAD_BYTES + text.length);
    new DataView(bytes.buffer).setUint32(1, text.length);
    bytes.set(text, HEAD_BYTES);
    return bytes;
}
async function* envelopes(body) {
    const reader = body.getReader();
    let bytes = new Uint8Array();
    try {
        for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
            bytes = Uint8Array.from([...bytes, ...chunk.value]);
            while (bytes.length >= HEAD_BYTES) {
                const head = new DataView(bytes.buffer, bytes.byteOffset);
                const end = HEAD_BYTES + head.getUint32(1);
                if (bytes.length < end)
                    break;
                const message = JSON.parse(new TextDecoder().decode(bytes.subarray(HEAD_BYTES, end)));
                yield { flags: head.getUint8(0), message };
                bytes = bytes.subarray(end);
            }
        }
    }
    finally {
        reader.cancel().catch(() => { }); // It fails only if the connection is gone already.
    }
}
/** An error with no reason comes from a proxy. */
function refusalIn({ code, message, details, }) {
    const info = details?.find((detail) => detail.type === "google.rpc.ErrorInfo")?.debug;
    if (code === "unimplemented" && !info)
        return new Refusal("BAD_REQUEST", message);
    return info ? new Refusal(info.reason, message, info.metadata) : unreachable();
}
export const unreachable = () => new Refusal("UNREACHABLE", "The server cannot be reached.");
/** One service may hang while the connection, and every other service, is well. */
function unanswered(method) {
    const service = method.replace(/Service\/.*/, "").toLowerCase();
    return new Refusal("UNREACHABLE", `No answer has come from the server's ${service} service.`, { service });
}
/** Whether the trouble is with the way to the server, and not with one of its services. */
export const connectionLost = (trouble) => refusedFor(trouble, "UNREACHABLE", "SILENT") && !trouble.metadata.service;
function explained(error, server, signal) {
    if (signal?.aborted)
        return signal.reason;
    if (error instanceof Refusal)
        return error;
    // A browser does not say when it has blocked an answer from another origin. Node gives a cause.
    const foreign = globalThis.location && !server.startsWith(location.origin);
    const code = error.cause?.code;
    const why = foreign ? `, or does not allow pages from ${location.origin}` : code ? ` (${code})` : "";
    return new Refusal("UNREACHABLE", `The server at ${server} cannot be reached${why}.`);
}
/** Checks a server's web address, and drops a slash at its end. */
export function serverAddress(server) {
    if (!/^https?:\/\/[^/]/i.test(server))
        throw new Refusal("BAD_REQUEST", `The server must be a web address such as https://hex.example, not ${server}.`);
    return new URL(server).href.replace(/\/$/, "");
}
