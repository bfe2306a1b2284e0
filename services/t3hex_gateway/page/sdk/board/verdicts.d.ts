/* Generated from clients/typescript by 'make sdk'. Do not edit. */
import type * as Api from "../api.js";
import type { Geometry } from "./geometry.js";
export declare const CROSS = "M-1.5-1.5l3 3M1.5-1.5l-3 3";
export declare function outlookName({ chance, verdict }: Api.Outlook): string;
/** Drawn around the origin. */
export declare function verdictMark({ chance, verdict }: Api.Outlook): SVGGElement;
export declare function shading(geometry: Geometry, { side, stones, cells, key }: Api.Connection): SVGGElement | undefined;
