/* Generated from clients/typescript by 'make sdk'. Do not edit. */
import type * as Api from "./api.js";
export interface SiteOptions {
    /** The server's web address, such as "https://hex.example". */
    server: string;
    /** From `t3hex admin site-key`. It must never reach a browser. */
    key: string;
    /** For how long a call is retried while the server is away. The default is a minute. */
    patienceMs?: number;
}
/** It retries safely. A call that is turned down throws a `Refusal`. */
export declare class Site {
    #private;
    constructor({ server, key, patienceMs }: SiteOptions);
    /** Returns the tokens to hand to the user's browser. */
    signInPlayer(request: Api.Request<Api.SignInPlayerRequest>): Promise<Api.Tokens>;
    createGame(request: Api.Request<Api.SiteServiceCreateGameRequest>): Promise<Api.Game>;
    /** The next results. Store the new cursor in the same transaction as they. */
    listResults(cursor?: string, pageSize?: number): Promise<Api.ListResultsResponse>;
    /** Any call that is open to a site. A `requestId` is filled in. */
    call<M extends keyof Api.Calls>(method: M, request: Api.Calls[M]["request"], signal?: AbortSignal): Promise<Api.Calls[M]["response"]>;
}
