/* Generated from clients/typescript by 'make sdk'. Do not edit. */
import type * as Api from "./api.js";
import type { Client } from "./client.js";
import { Refusal } from "./connect.js";
import { Value } from "./value.js";
type Order = {
    kind: "move";
    ply: number;
    move: string;
} | {
    kind: "resign" | "abort";
};
type Entry = Order & {
    id: string;
    gameId: string;
    playerId: string;
    time: number;
};
/** Every order is safe to repeat, so it does not matter if two tabs send the same one. */
export declare class Outbox {
    #private;
    /** What this tab is sending. */
    readonly pending: Value<Entry[]>;
    /** Set to the game after a move, before that move leaves `pending`. */
    readonly moved: Value<Api.Game | null>;
    /** Set when an order is turned down for a reason that the game itself will not show. */
    readonly refused: Value<{
        gameId: string;
        refusal: Refusal;
    } | null>;
    constructor(client: Client);
    move({ gameId, nextPly: ply }: Api.Game, move: string): void;
    giveUp({ gameId }: Api.Game, kind: "resign" | "abort"): void;
    /** The move that is on its way for the position that `game` shows, or "". */
    moveIn(game: Api.Game): string;
    /** How the player is giving the game up, if they are. */
    givingUp(game: Api.Game): "abort" | "resign" | undefined;
}
export {};
