// `Play` over one WebSocket, from its opening to its end: the token, the heartbeats, and each tag's answers.

import type * as Api from "./api.js";
import { ANSWER_MS, Refusal, unreachable } from "./connect.js";
import { Value } from "./value.js";

export type Command = Api.Request<Omit<Api.PlayRequest, "tag" | "traceparent">>;

/** Node before 22 has no WebSocket, so the package's entry for Node supplies one. */
export const platform = { WebSocket: globalThis.WebSocket };

// The server sends a heartbeat every 2.4 s.
const SILENCE_MS = 4500;
// The tab slept before it sent its token, or sent that of a player who has just signed in at another tab.
const CURED_BY_A_NEW_SOCKET = ["TOKEN_MISSING", "NOT_ALLOWED"];

export class Socket {
  /** Set after each frame but the server's last. */
  heard = new Value(null);
  /** Why the socket has ended, once it has. */
  ended = new Value<Refusal | null>(null);
  token;
  readonly opened: Promise<void>;
  /** Takes the answers of each command that awaits more. */
  #receivers = new Map<number, (answer: Api.PlayAnswer) => unknown>();
  #webSocket;
  #lastTag = 0;
  #silence = 0;

  constructor(server: string, token: string) {
    this.#webSocket = new platform.WebSocket(`${server.replace("http", "ws")}/t3hex.v1.GameService/Play`);
    this.token = token;
    this.opened = new Promise((resolve, reject) => {
      this.ended.onChange(reject);
      this.#webSocket.onopen = () => {
        this.#expectFrameWithin(SILENCE_MS);
        this.#send({ accessToken: this.token });
        this.#send({ heartbeat: {} });
        resolve();
      };
    });
    this.#webSocket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#webSocket.onclose = this.#webSocket.onerror = () => this.close();
    this.#expectFrameWithin(ANSWER_MS);
  }

  get inUse() {
    return this.#receivers.size > 0;
  }

  /** `token`: The same player's. */
  useToken(token: string) {
    if (token !== this.token) this.#send({ accessToken: token });
    this.token = token;
  }

  /** Sends the command, and yields its answers, those that came together in one list. Throws its refusal, or why the socket has ended. A watch, seek or subscription that is left early is stopped. */
  async *exchange(command: Command, signal: AbortSignal): AsyncGenerator<Api.PlayAnswer[]> {
    signal.throwIfAborted();
    const [tag, left, single] = [++this.#lastTag, new AbortController(), command.move || command.resign];
    const unread: Api.PlayAnswer[] = [];
    let last: Api.PlayAnswer | undefined;
    let wake = () => {};
    const stop = () => {
      if (this.#receivers.delete(tag) && !single) this.#send({ tag, stopWatch: {} });
      left.abort();
      wake();
    };
    this.#receivers.set(tag, (answer) => {
      if (!answer.refused && !answer.watchEnded) unread.push(answer);
      if (answer.refused || answer.watchEnded || single) {
        last = answer;
        this.#receivers.delete(tag);
      }
      wake();
    });
    signal.addEventListener("abort", stop, { signal: left.signal });
    this.ended.onChange(() => wake(), left.signal);
    this.#send({ tag, ...command });
    try {
      for (;;) {
        signal.throwIfAborted();
        if (unread.length) yield unread.splice(0);
        else if (last?.refused) throw refusalIn(last.refused);
        else if (last) return;
        else if (this.ended.now) throw this.ended.now;
        else await new Promise((resolve) => (wake = () => resolve(null)));
      }
    } finally {
      stop();
    }
  }

  /** Does not wait for the closing handshake, which a silent server would never answer. */
  close(why: Refusal = unreachable()) {
    if (this.ended.now) return;
    clearTimeout(this.#silence);
    this.#webSocket.close();
    this.ended.set(why);
  }

  #receive({ answers }: Api.PlayResponse) {
    this.#expectFrameWithin(SILENCE_MS);
    for (const answer of answers) {
      const why = !answer.tag && answer.refused;
      if (why) return this.close(CURED_BY_A_NEW_SOCKET.includes(why.reason) ? unreachable() : refusalIn(why));
      // Answered here and not by a timer, since a hidden tab's timers are throttled.
      if (answer.heartbeat) this.#send({ heartbeat: {} });
      else this.#receivers.get(answer.tag)?.(answer);
    }
    this.heard.set(null);
  }

  #expectFrameWithin(ms: number) {
    clearTimeout(this.#silence);
    this.#silence = setTimeout(() => this.close(new Refusal("SILENT", "The server does not answer.")), ms);
  }

  #send(frame: (Command & { tag?: number }) | { accessToken: string }) {
    if (this.#webSocket.readyState === this.#webSocket.OPEN) this.#webSocket.send(JSON.stringify(frame));
  }
}

const refusalIn = ({ reason, message, metadata }: Api.Refusal) => new Refusal(reason, message, metadata);
