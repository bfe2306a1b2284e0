/* Generated from clients/typescript by 'make sdk'. Do not edit. */
import type { Scene } from "./board.js";
/** Each bridge as its side and its two empty cells. */
export declare function bridgesIn(scene: Scene): {
    side: import("../sides.js").Side;
    gap: string[];
}[];
