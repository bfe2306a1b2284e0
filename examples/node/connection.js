// One signed-in connection to a server, and what to do when a call on it fails.

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { createGrpcTransport, Http2SessionManager } from "@connectrpc/connect-node";
import { AccountService } from "./generated/t3hex/v1/account_pb.js";

const BROKEN = [Code.Unavailable, Code.DeadlineExceeded, Code.Canceled, Code.Internal, Code.Unknown];
const PASSING = ["UNAVAILABLE", "RATE_LIMITED", "OVERLOADED", "WATCHER_TOO_SLOW"];
const ATTEMPTS = 8;

/** The reason of a refusal, which is field 1 of its `ErrorInfo`. A broken connection has none. */
export function reasonOf(error) {
  const info = error.details?.find((detail) => detail.type === "google.rpc.ErrorInfo");
  const reader = new BinaryReader(info?.value ?? new Uint8Array());
  while (reader.pos < reader.len) {
    const [field, type] = reader.tag();
    if (field === 1 && type === WireType.LengthDelimited) return reader.string();
    reader.skip(type);
  }
}

export class Connection {
  #session;
  #transport;
  #tokens;

  constructor(address) {
    const baseUrl = `http://${address}`;
    const authorize = (next) => (request) => {
      if (this.#tokens) request.header.set("authorization", `Bearer ${this.#tokens.accessToken}`);
      return next(request);
    };
    this.#session = new Http2SessionManager(baseUrl, { pingIntervalMs: 5000, pingTimeoutMs: 5000 });
    this.#transport = createGrpcTransport({ baseUrl, sessionManager: this.#session, interceptors: [authorize] });
  }

  client(service) {
    return createClient(service, this.#transport);
  }

  async signInAsGuest() {
    const request = { requestId: randomUUID() };
    this.#tokens = (await this.retry(() => this.client(AccountService).signInAsGuest(request))).tokens;
    return this.#tokens.player;
  }

  /** Runs `call` until it is answered. It must send the same request each time. A stream that works may say so. */
  async retry(call) {
    for (let attempt = 1; ; attempt++) {
      try {
        return await call(() => (attempt = 1));
      } catch (error) {
        if (!(error instanceof ConnectError) || attempt === ATTEMPTS) throw error;
        const reason = reasonOf(error);
        if (reason === "TOKEN_EXPIRED") await this.#refresh();
        else if (reason ? PASSING.includes(reason) : BROKEN.includes(error.code)) await sleep(50 * 2 ** attempt);
        else throw error;
      }
    }
  }

  async #refresh() {
    const request = { requestId: randomUUID(), refreshToken: this.#tokens.refreshToken };
    this.#tokens = undefined;
    this.#tokens = (await this.retry(() => this.client(AccountService).refreshTokens(request))).tokens;
  }

  /** Breaks the connection under whatever is using it. The next call opens another. */
  drop() {
    this.#session.abort();
  }
}
