/* Generated from clients/typescript by 'make sdk'. Do not edit. */
import type * as Api from "./api.js";
import type { Refusal } from "./connect.js";
import { type Side } from "./sides.js";
export declare const sentences: (...all: (string | false | null)[]) => string;
export declare const edgesOf: (side: Side) => "left and right" | "top and bottom";
export declare function howItEnded(game: Api.Game, nameOf: (side: Side) => string): string;
/** Explains the last move if it was a swap, which looks as if a piece had been stolen. */
export declare function howItWasSwapped(game: Api.Game, nameOf: (side: Side) => string, you?: Side): string;
export declare function refusalInWords({ reason, message, metadata: { game_id: gameId } }: Refusal): string;
