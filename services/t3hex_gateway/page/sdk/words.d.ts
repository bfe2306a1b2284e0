/* Generated from clients/typescript by 'make sdk'. Do not edit. */
import type * as Api from "./api.js";
import { type Side } from "./sides.js";
export declare const edgesOf: (side: Side) => "left and right" | "top and bottom";
export declare function howItEnded(game: Api.Game, nameOf: (side: Side) => string): string;
