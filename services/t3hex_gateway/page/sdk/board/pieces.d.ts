/* Generated from clients/typescript by 'make sdk'. Do not edit. */
import type { Side } from "../sides.js";
/** The class that gives an element a side's colour. */
export declare const colourOf: (side: Side) => "left-right" | "top-bottom";
/** Drawn around the origin. */
export declare function piece(side: Side, { kind, label }?: {
    kind?: string | false;
    label?: number;
}): SVGGElement;
/** A piece to stand beside text. */
export declare const token: (side: Side) => SVGSVGElement;
