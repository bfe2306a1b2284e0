// `Site`, the API for a site's backend.

import type * as Api from "./api.js";
import { Refusal, callOnce, serverAddress, withRequestId } from "./connect.js";
import { RetryPolicy } from "./retries.js";

export interface SiteOptions {
  /** The server's web address, such as "https://hex.example". */
  server: string;
  /** From `t3hex admin site-key`. It must never reach a browser. */
  key: string;
  /** For how long a call is retried while the server is away. The default is a minute. */
  patienceMs?: number;
}

/** It retries safely. A call that is turned down throws a `Refusal`. */
export class Site {
  #server;
  #key;
  #policy;

  constructor({ server, key, patienceMs }: SiteOptions) {
    if (!/^t3hex_site_\w+$/.test(key?.trim()))
      throw new Refusal("TOKEN_INVALID", "The key must be one that 't3hex admin site-key' printed.");
    this.#server = serverAddress(server);
    this.#key = key.trim();
    this.#policy = new RetryPolicy(patienceMs);
  }

  /** Returns the tokens to hand to the user's browser. */
  async signInPlayer(request: Api.Request<Api.SignInPlayerRequest>) {
    return (await this.call("SiteService/SignInPlayer", request)).tokens;
  }

  async createGame(request: Api.Request<Api.SiteServiceCreateGameRequest>) {
    return (await this.call("SiteService/CreateGame", request)).game;
  }

  /** The next results. Store the new cursor in the same transaction as they. */
  listResults(cursor = "", pageSize = 0) {
    return this.call("SiteService/ListResults", { cursor, pageSize });
  }

  /** Any call that is open to a site. A `requestId` is filled in. */
  call<M extends keyof Api.Calls>(method: M, request: Api.Calls[M]["request"], signal?: AbortSignal) {
    const complete = withRequestId(method, request);
    const attempt = (token: string) => callOnce(this.#server, method, complete, { token, signal });
    return this.#policy.retried(async () => this.#key, attempt, signal);
  }
}
