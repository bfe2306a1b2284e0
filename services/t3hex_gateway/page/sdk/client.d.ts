/* Generated from clients/typescript by 'make sdk'. Do not edit. */
import type * as Api from "./api.js";
import { Refusal } from "./connect.js";
import type { Command } from "./socket.js";
import { ServerClock } from "./time.js";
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
export declare class Client {
    #private;
    /** Who is signed in. */
    readonly me: import("./value.js").Value<Api.Player | null>;
    /** Set to the refusal by which the server ended a sign-in. */
    readonly signInEnded: import("./value.js").Value<Refusal | null>;
    /** Why some request is being retried, or null. */
    readonly trouble: import("./value.js").Value<Refusal | null>;
    /** The server's time, which deadlines are judged by. */
    readonly clock: ServerClock;
    constructor({ server, signIn, storageKey, patienceMs }: ClientOptions);
    /** Any plain call. A `requestId` is filled in, and tokens in the answer become this client's sign-in. */
    call<M extends keyof Api.Calls>(method: M, request?: Api.Calls[M]["request"], signal?: AbortSignal): Promise<Api.Calls[M]["response"]>;
    /** Any streaming call. After a break it begins again, with the same request. */
    stream<M extends keyof Api.Streams>(method: M, request: Api.Streams[M]["request"], signal?: AbortSignal): AsyncGenerator<Api.Streams[M]["response"], void, unknown>;
    /** Signs in if need be, and returns the player. */
    player(): Promise<Api.Player>;
    signOut(): Promise<void>;
    /** Waits in a pool for an opponent, and returns the game. */
    seek(setup?: Api.Request<Api.Setup>, signal?: AbortSignal): Promise<Api.Game>;
    /** Challenges a player or a bot by name or id, and returns the game. It throws CHALLENGE_DECLINED if they decline. */
    challenge(opponent: string, setup?: Api.Request<Api.Setup>, signal?: AbortSignal): Promise<Api.Game>;
    /** Takes up a challenge, such as one from `subscribe("challenges", true)`, and returns the game. */
    accept(code: string, signal?: AbortSignal): Promise<Api.Game>;
    decline(code: string, signal?: AbortSignal): Promise<void>;
    /** Plays a move in the position that `game` shows, never a later one. Returns the game once that is on disk. */
    move({ gameId, nextPly: ply }: Pick<Api.Game, "gameId" | "nextPly">, move: string, signal?: AbortSignal): Promise<Api.Game>;
    resign(gameId: string, signal?: AbortSignal): Promise<Api.Game>;
    /** Leaves a game before one's first move. Unlike `resign`, it throws TOO_LATE_TO_ABORT rather than lose the game. */
    abort(gameId: string, signal?: AbortSignal): Promise<Api.Game>;
    /** Yields the game now, and after changes until it is over. A reader that falls behind gets only the newest. */
    follow(gameId: string, signal?: AbortSignal): AsyncGenerator<Api.Game>;
    /**
     * Yields every update from an event on, once and in order, those that came together in one list.
     * Throws LOG_REWOUND if the server has lost events that it yielded or caused, in a failover or by a restore.
     */
    updates(gameId: string, fromEventNumber: number, signal?: AbortSignal): AsyncGenerator<Api.GameUpdate[], void, unknown>;
    /** Yields what the topic's plain call would answer, now and after each change. */
    subscribe<T extends keyof Topics>(topic: T, subject: Api.Request<Api.Subscribe[T]>, signal?: AbortSignal): AsyncGenerator<Topics[T], void, unknown>;
    /**
     * Yields each of the player's games in a tournament once, as it starts, in a hidden tab too. It ends when the tournament
     * is over, or the player is out of it. An empty id means all of their tournaments.
     */
    tournamentGames(tournamentId: string, signal?: AbortSignal): AsyncGenerator<Api.Game, void, unknown>;
    /** Yields a command's newest answer after each change. A hidden tab stops asking. */
    changes(command: Command, signal?: AbortSignal): AsyncGenerator<Api.PlayAnswer, void, unknown>;
    /** Any command of `Play`. After a lost connection, `command` is called again for what to send. */
    answersTo(command: () => Command, signal?: AbortSignal): AsyncGenerator<Api.PlayAnswer[], void, unknown>;
    /** Ends every request and the socket, which would keep a Node program running. */
    close(): void;
}
export {};
