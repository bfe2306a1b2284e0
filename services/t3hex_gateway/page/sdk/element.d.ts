/* Generated from clients/typescript by 'make sdk'. Do not edit. */
import type { Client } from "./client.js";
import type * as Api from "./api.js";
declare const Base: {
    new (): HTMLElement;
    prototype: HTMLElement;
};
export declare class GameElement extends Base {
    #private;
    static observedAttributes: string[];
    /** The game as it is shown. */
    game: Api.Game | null;
    constructor();
    /** A client of your own, in place of the `server` and `tokens-url` attributes. */
    get client(): Client | null;
    set client(client: Client | null);
    connectedCallback(): void;
    disconnectedCallback(): void;
    attributeChangedCallback(_name: string, before: string | null, now: string | null): void;
}
declare global {
    interface HTMLElementTagNameMap {
        "t3hex-game": GameElement;
    }
}
export {};
