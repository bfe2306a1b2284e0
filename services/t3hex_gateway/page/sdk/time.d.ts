/* Generated from clients/typescript by 'make sdk'. Do not edit. */
import type * as Api from "./api.js";
import { type Side } from "./sides.js";
/** Reads a duration such as "1.5s". */
export declare const milliseconds: (duration: string) => number;
export declare const clockFace: (seconds: number) => string;
/** The time for a move, in a few characters. It is empty if it is long and would only repeat the bank. */
export declare function countdownFace({ bank, move }: {
    bank: number;
    move: number;
}, beforeUnit?: string): string;
/** A side's whole seconds at the server's time `now`: in its bank, and for this move, which is 0 off turn. */
export declare function secondsLeft(game: Api.Game, side: Side, now: number): {
    bank: number;
    move: number;
};
export declare class ServerClock {
    #private;
    constructor(server: string);
    /** In milliseconds since 1970. */
    now(): number;
    read(): Promise<boolean>;
    /** Waits for the latest reading, and takes another only if that got no answer. */
    ready(): Promise<boolean>;
}
