/* Generated from clients/typescript by 'make sdk'. Do not edit. */
import { Board, type Scene } from "./board.js";
export declare class Grid extends Board {
    #private;
    /** Whether the arrow keys move about the board. Otherwise they are left to the replay. */
    steered: boolean;
    /** `choose` gets "" when the player takes a choice back. */
    constructor(setup: {
        variant: string;
        size: number;
    }, upright: boolean, choose: (cell: string) => unknown, complain: (text: string) => unknown);
    show(scene: Scene): void;
    focus(cell?: string): void;
}
