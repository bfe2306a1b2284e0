/* Generated from clients/typescript by 'make sdk'. Do not edit. */
import type { Scene } from "./board.js";
import type { Geometry } from "./geometry.js";
export declare function marksBelow(geometry: Geometry, scene: Scene): ("" | false | SVGRectElement[] | SVGGElement | undefined)[];
export declare function marksAbove(geometry: Geometry, { mover, picked, swap, better, verdicts, mistake }: Scene): ("" | false | (false | SVGGElement)[] | SVGGElement | undefined)[];
