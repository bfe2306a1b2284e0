/* Generated from clients/typescript by 'make sdk'. Do not edit. */
import type * as Api from "../api.js";
import { type Side } from "../sides.js";
export interface Scene {
    variant: string;
    size: number;
    topBottom: string[];
    leftRight: string[];
    /** For screen readers. */
    sideNames?: {
        topBottom: string;
        leftRight: string;
    };
    last?: string;
    guarded?: string;
    chain?: string[];
    bridges?: boolean;
    numbers?: Map<string, number>;
    mover?: Side;
    /** What the mover may play. */
    legal?: string[];
    /** Where the mover's piece is being tried. */
    picked?: string;
    swap?: {
        from: string;
        to: string;
    };
    /** Zen's choices, best first. */
    better?: string[];
    /** For the mover, by cell. */
    verdicts?: Map<string, Api.Outlook>;
    connection?: Api.Connection;
    /** A piece to mark as a wrong move. */
    mistake?: string;
}
/** Whether a board's cells may be too small for a finger, even when it stands upright. */
export declare const isLarge: (size: number) => boolean;
export declare const sceneOf: (game: Api.Game) => Scene;
/** In reading order. */
export declare function emptyCells({ size, topBottom, leftRight }: Pick<Scene, "size" | "topBottom" | "leftRight">): string[];
/** A board that is only looked at. With no label it is decoration. */
export declare function diagram(scene: Scene, label?: string): SVGSVGElement;
export declare class Board {
    #private;
    /** The cells, row by row. */
    readonly cells: SVGGElement[][];
    readonly rows: SVGGElement[];
    /** Rings the cell that has the focus. */
    readonly cursor: SVGPolygonElement;
    readonly element: SVGSVGElement;
    constructor({ variant, size }: {
        variant: string;
        size: number;
    }, { upright, lettered }: {
        upright?: boolean;
        lettered?: boolean;
    });
    show(scene: Scene): void;
    get zoomed(): boolean;
    /**
     * On a touch screen, enlarges small cells around one, which stays where it is, under the finger. A board that is
     * zoomed in already stays as it is. With "" it shows the whole board again.
     */
    zoomTo(cell: string): void;
    moveCursor(cell: string): void;
}
