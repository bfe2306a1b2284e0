/* Generated from clients/typescript by 'make sdk'. Do not edit. */
import { Refusal } from "./connect.js";
import { Value } from "./value.js";
/** What the requests of one client share. */
export declare class RetryPolicy {
    readonly patienceMs: number;
    readonly distrust?: ((token: string) => unknown) | undefined;
    /** Why some request is not getting through, if one is not. */
    readonly trouble: Value<Refusal | null>;
    readonly stuck: Map<Retries, Refusal>;
    /** `distrust` is told of a token that the server has refused. Without it, such a refusal is final. */
    constructor(patienceMs?: number, distrust?: ((token: string) => unknown) | undefined);
    willPass(error: unknown, token: string): error is Refusal;
    /** A lost connection explains every other trouble, so it comes first. */
    reportTrouble(): void;
    /** Repeats an attempt until it gets through, each time with the token that `tokenSource` gives. */
    retried<T>(tokenSource: () => Promise<string>, attempt: (token: string) => Promise<T>, signal?: AbortSignal): Promise<T>;
}
/** The failures in a row of one request, or of the socket. */
export declare class Retries {
    #private;
    constructor(policy: RetryPolicy);
    /** Pauses before the next try, or throws what no retry can cure. */
    after(error: unknown, token: string, signal?: AbortSignal): Promise<void>;
    end(): void;
}
