/* Generated from clients/typescript by 'make sdk'. Do not edit. */
import type * as Api from "../api.js";
import type { Client } from "../client.js";
export declare class GameView {
    #private;
    private client;
    private game;
    private signal;
    readonly element: HTMLDivElement;
    constructor(client: Client, game: Api.Game, signal: AbortSignal);
    show(game: Api.Game): void;
}
