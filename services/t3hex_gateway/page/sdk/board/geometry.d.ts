/* Generated from clients/typescript by 'make sdk'. Do not edit. */
export type Point = [number, number];
export declare const STEP: number;
export declare const cellAt: (column: number, row: number) => string;
export declare const columnAndRow: (cell: string) => Point;
export declare const between: (from: Point, to: Point, share: number) => Point;
export declare const points: (...list: Point[]) => string;
export declare class Geometry {
    readonly size: number;
    readonly turn: number;
    /** An upright board is turned by 30°, which suits a phone. */
    constructor(size: number, upright: boolean);
    /** Columns and rows need not be whole, or on the board. */
    point(column: number, row: number): Point;
    centre(cell: string): Point;
    /** The transform that puts a drawing on a cell. */
    on(cell: string): string;
    /** A hexagon around the origin. */
    hexagon(scale: number): string;
    /** The frame's four parts as paths, clockwise from the top, and the box around them. */
    frame(): {
        paths: string[];
        viewBox: string;
    };
}
