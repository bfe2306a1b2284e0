// `Client`, the API for one player.

import type * as Api from "./api.js";
import { OPEN_CALLS } from "./api.js";
import { Refusal, callOnce, newRequestId, refusedFor, serverAddress, streamOnce, withRequestId } from "./connect.js";
import { whileInView } from "./pauses.js";
import { Play } from "./play.js";
import { Retries, RetryPolicy } from "./retries.js";
import { Session } from "./session.js";
import type { Command } from "./socket.js";
import { ServerClock } from "./time.js";
import { tournamentGames } from "./tournaments.js";

export interface ClientOptions {
  /** The server's web address, such as "https://hex.example". */
  server: string;
  /** Fetches tokens from your backend, at first and whenever the sign-in has ended. Without it, the player is a guest. */
  signIn?: () => Promise<Api.Tokens>;
  /** Keeps the sign-in in the browser's local storage, for all tabs. Without it, the sign-in is kept in memory. */
  storageKey?: string;
  /** For how long a request is retried while the server is away. The default is a minute. */
  patienceMs?: number;
}

/** What `current` holds for each topic of a subscription. */
interface Topics {
  pools: Api.ListPoolsResponse;
  liveGames: Api.ListLiveGamesResponse;
  challengeCode: Api.GetChallengeResponse;
  ratingsGameId: Api.GetGameRatingsResponse;
  tournamentId: Api.GetTournamentResponse;
  enteredTournaments: Api.ListTournamentsResponse;
  bots: Api.ListBotsResponse;
  challenges: Api.WatchChallengesResponse;
}

/** It refreshes tokens, retries safely and resumes. A request that is turned down throws a `Refusal`. */
export class Client {
  /** Who is signed in. */
  readonly me;
  /** Set to the refusal by which the server ended a sign-in. */
  readonly signInEnded;
  /** Why some request is being retried, or null. */
  readonly trouble;
  /** The server's time, which deadlines are judged by. */
  readonly clock;
  #server;
  #session;
  #policy;
  #play;
  #ofASite;
  /** The game as the latest command of this client left it, for each game that is being watched. */
  #answered = new Map<string, Api.Game | null>();
  #closed = new AbortController();

  constructor({ server, signIn, storageKey, patienceMs }: ClientOptions) {
    const asGuest = async () =>
      (await callOnce(this.#server, "AccountService/SignInAsGuest", { requestId: newRequestId() })).tokens;
    this.#server = serverAddress(server);
    this.#ofASite = Boolean(signIn);
    this.#session = new Session(this.#server, storageKey, signIn ?? asGuest);
    this.#policy = new RetryPolicy(patienceMs, (token) => this.#session.distrust(token));
    this.clock = new ServerClock(this.#server);
    this.#play = new Play(this.#server, this.#session, this.#policy, this.clock, this.#closed.signal);
    this.me = this.#session.me;
    this.signInEnded = this.#session.ended;
    this.trouble = this.#policy.trouble;
  }

  /** Any plain call. A `requestId` is filled in, and tokens in the answer become this client's sign-in. */
  async call<M extends keyof Api.Calls>(method: M, request: Api.Calls[M]["request"] = {}, signal?: AbortSignal) {
    const [complete, until, open] = [withRequestId(method, request), this.#until(signal), OPEN_CALLS[method]];
    const anonymous = () => open === "always" || (open && !this.me.now && !this.#ofASite);
    const response = await this.#policy.retried(
      async () => (anonymous() ? "" : this.#session.accessToken()),
      (token) =>
        callOnce(this.#server, method, complete, { token, signal: until }).catch((error) => {
          // This refusal is of the issuer's token or code, so a new access token would not help.
          const final = method === "AccountService/SignInWithOpenId" && refusedFor(error, "TOKEN_INVALID");
          throw final ? new Refusal("OPEN_ID_REFUSED", error.message) : error;
        }),
      until,
    );
    if ("tokens" in response) this.#session.keep(response.tokens as Api.Tokens);
    if (method === "AccountService/Rename" || method === "AccountService/GetAccount")
      this.#session.rename((response as Api.RenameResponse).player);
    return response;
  }

  /** Any streaming call. After a break it begins again, with the same request. */
  async *stream<M extends keyof Api.Streams>(method: M, request: Api.Streams[M]["request"], signal?: AbortSignal) {
    const [complete, until, retries] = [withRequestId(method, request), this.#until(signal), new Retries(this.#policy)];
    try {
      for (;;) {
        let token = "";
        try {
          token = await this.#session.accessToken();
          for await (const response of streamOnce(this.#server, method, complete, { token, signal: until })) {
            retries.end();
            yield response;
          }
          return;
        } catch (error) {
          await retries.after(error, token, until);
        }
      }
    } finally {
      retries.end();
    }
  }

  /** Signs in if need be, and returns the player. */
  async player() {
    const token = () => this.#session.accessToken();
    return this.#policy.retried(token, async () => this.me.now!, this.#closed.signal);
  }

  signOut() {
    return this.#session.signOut();
  }

  /** Waits in a pool for an opponent, and returns the game. */
  seek(setup: Api.Request<Api.Setup> = {}, signal?: AbortSignal) {
    return this.#matched({ seek: { requestId: newRequestId(), setups: [setup] } }, signal);
  }

  /** Challenges a player or a bot by name or id, and returns the game. It throws CHALLENGE_DECLINED if they decline. */
  async challenge(opponent: string, setup: Api.Request<Api.Setup> = {}, signal?: AbortSignal) {
    if (!opponent) throw new Refusal("BAD_REQUEST", "Name the player to challenge.");
    return this.#matched({ challenge: { requestId: newRequestId(), setup, opponent } }, signal);
  }

  /** Takes up a challenge, such as one from `subscribe("challenges", true)`, and returns the game. */
  async accept(code: string, signal?: AbortSignal) {
    return (await this.call("MatchmakerService/AcceptChallenge", { code }, signal)).game;
  }

  async decline(code: string, signal?: AbortSignal) {
    await this.call("MatchmakerService/DeclineChallenge", { code }, signal);
  }

  /** Plays a move in the position that `game` shows, never a later one. Returns the game once that is on disk. */
  async move({ gameId, nextPly: ply }: Pick<Api.Game, "gameId" | "nextPly">, move: string, signal?: AbortSignal) {
    return this.#noted((await this.#ask({ move: { gameId, ply, move } }, signal)).moved!.game);
  }

  async resign(gameId: string, signal?: AbortSignal) {
    return this.#noted((await this.#ask({ resign: { gameId } }, signal)).resigned!.game);
  }

  /** Leaves a game before one's first move. Unlike `resign`, it throws TOO_LATE_TO_ABORT rather than lose the game. */
  async abort(gameId: string, signal?: AbortSignal) {
    return this.#noted((await this.#ask({ resign: { gameId, abortOnly: true } }, signal)).resigned!.game);
  }

  /** Yields the game now, and after changes until it is over. A reader that falls behind gets only the newest. */
  async *follow(gameId: string, signal?: AbortSignal): AsyncGenerator<Api.Game> {
    for (;;) {
      try {
        for await (const updates of this.updates(gameId, 0, signal)) yield updates[updates.length - 1].game;
        return;
      } catch (error) {
        if (!refusedFor(error, "LOG_REWOUND")) throw error;
      }
    }
  }

  /**
   * Yields every update from an event on, once and in order, those that came together in one list.
   * Throws LOG_REWOUND if the server has lost events that it yielded or caused, in a failover or by a restore.
   */
  async *updates(gameId: string, fromEventNumber: number, signal?: AbortSignal) {
    const rewound = () => new Refusal("LOG_REWOUND", "The server has lost this game's last events.");
    let last: Api.Event | undefined;
    // It resumes from the last event and not the next, to see that the log still holds it.
    const watch = () => {
      if (last) void stopIfShorterThan(last.number).catch(() => {}); // The watch itself meets any refusal.
      return { watch: { gameId, fromEventNumber: last?.number ?? fromEventNumber } };
    };
    // A log that is one event short would look like one with nothing new yet.
    const stop = new AbortController();
    const until = signal ? AbortSignal.any([signal, stop.signal]) : stop.signal;
    const stopIfShorterThan = async (seen: number) => {
      await null; // Lets the watch be sent first.
      for await (const [{ update }] of this.answersTo(() => ({ watch: { gameId } }), until)) {
        if (update && update.game.eventNumber < seen) stop.abort();
        return;
      }
    };
    this.#answered.set(gameId, null);
    try {
      for await (const answers of this.answersTo(watch, until)) {
        const updates = answers.flatMap(({ update }) => update ?? []);
        if (updates[0].events[0].number === last?.number) {
          if (JSON.stringify(updates.shift()?.events) !== JSON.stringify([last])) throw rewound();
          if (!updates.length) continue;
        }
        if (updates.some((update) => replaces(update, this.#answered.get(gameId)))) throw rewound();
        last = updates[updates.length - 1].events.at(-1);
        yield updates;
      }
      stop.signal.throwIfAborted();
    } catch (error) {
      throw stop.signal.aborted || (last && refusedFor(error, "EVENT_NOT_FOUND")) ? rewound() : error;
    } finally {
      stop.abort();
      this.#answered.delete(gameId);
    }
  }

  /** Yields what the topic's plain call would answer, now and after each change. */
  async *subscribe<T extends keyof Topics>(topic: T, subject: Api.Request<Api.Subscribe[T]>, signal?: AbortSignal) {
    for await (const { current } of this.changes({ subscribe: { [topic]: subject } }, signal))
      yield current as Topics[T];
  }

  /**
   * Yields each of the player's games in a tournament once, as it starts, in a hidden tab too. It ends when the tournament
   * is over, or the player is out of it. An empty id means all of their tournaments.
   */
  tournamentGames(tournamentId: string, signal?: AbortSignal) {
    return tournamentGames(this, tournamentId, this.#until(signal));
  }

  /** Yields a command's newest answer after each change. A hidden tab stops asking. */
  async *changes(command: Command, signal?: AbortSignal) {
    for await (const answers of whileInView((inView) => this.answersTo(() => command, inView), this.#until(signal)))
      yield answers[answers.length - 1];
  }

  /** Any command of `Play`. After a lost connection, `command` is called again for what to send. */
  answersTo(command: () => Command, signal?: AbortSignal) {
    return this.#play.answersTo(command, this.#until(signal));
  }

  /** Ends every request and the socket, which would keep a Node program running. */
  close() {
    this.#closed.abort(new Refusal("CLIENT_CLOSED", "The client was closed."));
  }

  async #ask(command: Command, signal?: AbortSignal) {
    for await (const [answer] of this.answersTo(() => command, signal)) return answer;
    throw new Refusal("SERVER_FAULT", "The server did not answer the command.");
  }

  async #matched(command: Command, signal?: AbortSignal) {
    for await (const answers of this.answersTo(() => command, signal))
      for (const { matched } of answers) if (matched) return matched;
    throw new Refusal("SERVER_FAULT", "The server ended the seek without a game.");
  }

  #noted(game: Api.Game) {
    if (this.#answered.has(game.gameId)) this.#answered.set(game.gameId, game);
    return game;
  }

  #until(signal?: AbortSignal) {
    return signal ? AbortSignal.any([signal, this.#closed.signal]) : this.#closed.signal;
  }
}

/** Whether a later event stands in the place of an answered one, which the watch may never have seen. */
const replaces = ({ game, events }: Api.GameUpdate, answered?: Api.Game | null) =>
  answered &&
  game.eventNumber <= answered.eventNumber &&
  Date.parse(events[0].time) > Date.parse(answered.moveStartTime ?? answered.endTime ?? "");
