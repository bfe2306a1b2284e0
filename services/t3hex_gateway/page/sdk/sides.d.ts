/* Generated from clients/typescript by 'make sdk'. Do not edit. */
import type * as Api from "./api.js";
export type Side = "SIDE_TOP_BOTTOM" | "SIDE_LEFT_RIGHT";
export declare const TOP_BOTTOM = "SIDE_TOP_BOTTOM";
export declare const LEFT_RIGHT = "SIDE_LEFT_RIGHT";
export declare const SIDES: Side[];
export declare const asSide: (side: Api.Side | undefined) => Side | undefined;
export declare const otherSide: (side: Side) => "SIDE_LEFT_RIGHT" | "SIDE_TOP_BOTTOM";
/** A side's part of a game, a throw or a drawing. */
export declare const of: <T>(both: {
    topBottom: T;
    leftRight: T;
}, side: Side) => T;
export declare const sideOf: (game: Api.Game, playerId: string | undefined) => Side | undefined;
/** Such as "Soldiers". */
export declare const nameOfSide: (game: Api.Game, side: Side) => string;
export declare const inPlay: (game: Api.Game) => boolean;
/** A swap removes the first mover's only piece. */
export declare const hasMoved: (game: Api.Game, side: Side) => boolean;
