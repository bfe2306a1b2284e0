/* Generated from clients/typescript by 'make sdk'. Do not edit. */
import type * as Api from "./api.js";
export declare const ANSWER_MS = 8000;
type Options = {
    token?: string;
    signal?: AbortSignal;
};
/** A call that was turned down, or that did not get through. */
export declare class Refusal extends Error {
    readonly name = "Refusal";
    /** Such as "NOT_YOUR_TURN". "UNREACHABLE" and "SILENT" mean that no answer came. */
    readonly reason: string;
    readonly metadata: Record<string, string>;
    constructor(reason: string, message: string, metadata?: Record<string, string>);
}
export declare const refusedFor: (error: unknown, ...reasons: string[]) => error is Refusal;
/** `crypto.randomUUID` is missing on plain HTTP. */
export declare const newRequestId: () => string;
/** Gives a request the id that makes it safe to retry, if it takes one and has none. */
export declare const withRequestId: <R extends object>(method: string, request: R) => R;
export declare function callOnce<M extends keyof Api.Calls>(server: string, method: M, request: Api.Calls[M]["request"], { token, signal }?: Options): Promise<Api.Calls[M]["response"]>;
export declare function streamOnce<M extends keyof Api.Streams>(server: string, method: M, request: Api.Streams[M]["request"], { token, signal }: Options): AsyncGenerator<Api.Streams[M]["response"]>;
export declare const unreachable: () => Refusal;
/** Whether the trouble is with the way to the server, and not with one of its services. */
export declare const connectionLost: (trouble: Refusal | null) => boolean;
/** Checks a server's web address, and drops a slash at its end. */
export declare function serverAddress(server: string): string;
export {};
