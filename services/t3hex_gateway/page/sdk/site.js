/* Generated from clients/typescript by 'make sdk'. Do not edit. */
// `Site`, the API for a site's backend.
import { Refusal, callOnce, serverAddress, withRequestId } from "./connect.js";
import { RetryPolicy } from "./retries.js";
/** It retries safely. A call that is turned down throws a `Refusal`. */
export class Site {
    #server;
    #key;
    #policy;
    constructor({ server, key, patienceMs }) {
        if (!/^t3hex_site_\w+$/.test(key?.trim()))
            throw new Refusal("TOKEN_INVALID", "The key must be one that 't3hex admin site-key' printed.");
        this.#server = serverAddress(server);
        this.#key = key.trim();
        this.#policy = new RetryPolicy(patienceMs);
    }
    /** Returns the tokens to hand to the user's browser. */
    async signInPlayer(request) {
        return (await this.call("SiteService/SignInPlayer", request)).tokens;
    }
    async createGame(request) {
        return (await this.call("SiteService/CreateGame", request)).game;
    }
    /** The next results. Store the new cursor in the same transaction as they. */
    listResults(cursor = "", pageSize = 0) {
        return this.call("SiteService/ListResults", { cursor, pageSize });
    }
    /** Any call that is open to a site. A `requestId` is filled in. */
    call(method, request, signal) {
        const complete = withRequestId(method, request);
        const attempt = (token) => callOnce(this.#server, method, complete, { token, signal });
        return this.#policy.retried(async () => this.#key, attempt, signal);
    }
}
