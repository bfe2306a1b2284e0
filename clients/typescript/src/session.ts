// A sign-in and its tokens. If it is stored, every tab shares it.

import type * as Api from "./api.js";
import { Refusal, callOnce, newRequestId, refusedFor } from "./connect.js";
import { Stored } from "./storage.js";
import { milliseconds } from "./time.js";
import { Value } from "./value.js";

/** A refresh token works once. All tabs refresh under the one `requestId`, so two that race look like a retry. */
type SignIn = { tokens: Api.Tokens; requestId: string; renewAt: number; goodUntil: number };

export class Session {
  readonly me;
  readonly ended = new Value<Refusal | null>(null);
  #server;
  #stored;
  #signIn;
  #renewal: Promise<string> | null = null;

  /** `signIn` is called when there is no sign-in, or it has ended. */
  constructor(server: string, storageKey: string | undefined, signIn: () => Promise<Api.Tokens>) {
    const stored = (this.#stored = new Stored<SignIn>(storageKey ? "localStorage" : null, storageKey ?? ""));
    this.#server = server;
    this.#signIn = signIn;
    this.me = new Value(stored.read()?.tokens.player ?? null);
    stored.onChangeElsewhere(() => this.me.set(stored.read()?.tokens.player ?? null));
  }

  /** A token that is merely due is renewed in the background, so that no move waits for the account service. */
  async accessToken() {
    const fresh = this.#tokenBefore("renewAt");
    if (fresh) return fresh;
    this.#renewal ??= this.#renewInTurn().finally(() => (this.#renewal = null));
    this.#renewal.catch(() => {}); // The next call tries again.
    return this.#tokenBefore("goodUntil") ?? this.#renewal;
  }

  /** Takes note of a token that the server has refused. */
  distrust(token: string) {
    const signIn = this.#stored.read();
    if (signIn?.tokens.accessToken === token) this.#stored.write({ ...signIn, renewAt: 0, goodUntil: 0 });
  }

  keep(tokens: Api.Tokens, requestId = newRequestId()) {
    if (!(tokens?.accessToken && tokens.accessTokenLifetime && tokens.player))
      throw new Refusal("TOKEN_MISSING", "The sign-in gave no tokens. Pass on the whole `tokens` of SignInPlayer.");
    const [now, lifetime] = [Date.now(), milliseconds(tokens.accessTokenLifetime)];
    this.#stored.write({ tokens, requestId, renewAt: now + 0.5 * lifetime, goodUntil: now + 0.95 * lifetime });
    this.me.set(tokens.player);
    return tokens.accessToken;
  }

  /** Shows a new name without waiting for the next refresh. */
  rename(player: Api.Player) {
    const signIn = this.#stored.read();
    if (signIn) this.#stored.write({ ...signIn, tokens: { ...signIn.tokens, player } });
    this.me.set(player);
  }

  async signOut() {
    const refreshToken = this.#stored.read()?.tokens.refreshToken;
    if (refreshToken) await callOnce(this.#server, "AccountService/SignOut", { refreshToken });
    this.#forget();
  }

  #forget() {
    this.#stored.write(null);
    this.me.set(null);
  }

  #tokenBefore(time: "renewAt" | "goodUntil") {
    const signIn = this.#stored.read();
    return signIn && Date.now() < signIn[time] ? signIn.tokens.accessToken : null;
  }

  /** One tab at a time, where there are locks. Plain HTTP has none, and blocking a site's data blocks them. */
  async #renewInTurn(): Promise<string> {
    const allowed = this.#stored.area && (await globalThis.navigator?.locks?.query().catch(() => null));
    return allowed ? navigator.locks.request(this.#stored.key, () => this.#renew()) : this.#renew();
  }

  async #renew(): Promise<string> {
    const signIn = this.#stored.read();
    if (!signIn) return this.keep(await this.#signIn());
    const token = this.#tokenBefore("renewAt");
    if (token) return token;
    const { requestId } = signIn;
    const { refreshToken } = signIn.tokens;
    const overtaken = () => this.#stored.read()?.tokens.refreshToken !== refreshToken;
    try {
      const { tokens } = await callOnce(this.#server, "AccountService/RefreshTokens", { requestId, refreshToken });
      if (!overtaken()) return this.keep(tokens, requestId);
    } catch (error) {
      if (!refusedFor(error, "SIGNED_OUT", "TOKEN_INVALID", "BANNED")) throw error;
      if (!overtaken()) {
        this.#forget();
        this.ended.set(error);
      }
    }
    return this.#renew();
  }
}
