/* Generated from clients/typescript by 'make sdk'. Do not edit. */
// <t3hex-game>, which shows one game in any page: to play, if the viewer has a seat in it, and otherwise to watch.
import boardStyles from "./board/board.css.js";
import { Refusal } from "./connect.js";
import { h } from "./dom.js";
import { sharedClient } from "./element/clients.js";
import ownStyles from "./element/element.css.js";
import { GameView } from "./element/view.js";
import { inPlay } from "./sides.js";
// A page that is rendered on a server imports this too.
const Base = globalThis.HTMLElement ?? class {
};
export class GameElement extends Base {
    static observedAttributes = ["server", "game-id", "tokens-url"];
    /** The game as it is shown. */
    game = null;
    #client = null;
    #showing = new AbortController();
    #root = this.attachShadow({ mode: "open" });
    constructor() {
        super();
        const styles = new CSSStyleSheet();
        styles.replaceSync(boardStyles + ownStyles);
        this.#root.adoptedStyleSheets = [styles];
        // A page may have set the property before the element was defined.
        if (Object.hasOwn(this, "client")) {
            this.#client = this.client;
            Reflect.deleteProperty(this, "client");
        }
    }
    /** A client of your own, in place of the `server` and `tokens-url` attributes. */
    get client() {
        return this.#client;
    }
    set client(client) {
        this.#client = client;
        this.#restart();
    }
    connectedCallback() {
        this.#restart();
    }
    disconnectedCallback() {
        this.#showing.abort();
    }
    attributeChangedCallback(_name, before, now) {
        if (now !== before)
            this.#restart();
    }
    async #restart() {
        this.#showing.abort();
        const { signal } = (this.#showing = new AbortController());
        await null; // Several attributes may be changing together.
        const gameId = this.getAttribute("game-id");
        if (signal.aborted || !this.isConnected)
            return;
        this.game = null;
        this.#root.replaceChildren();
        try {
            if (gameId)
                await this.#show(gameId.trim(), signal);
        }
        catch (error) {
            if (signal.aborted)
                return;
            this.#showing.abort();
            this.#say(error instanceof Refusal ? error.message : "The game cannot be shown.");
            this.#emit("t3hex-error", error);
            if (!(error instanceof Refusal))
                throw error;
        }
    }
    async #show(gameId, signal) {
        const client = this.#client ?? sharedClient(this.getAttribute("server"), this.getAttribute("tokens-url"), signal);
        let view;
        client.trouble.watch((trouble) => view || this.#say(trouble ? `${trouble.message} Trying again…` : "Loading…"), signal);
        for await (const game of client.follow(gameId, signal)) {
            if (view)
                view.show(game);
            else
                this.#root.replaceChildren((view = new GameView(client, game, signal)).element);
            this.game = game;
            this.#emit("t3hex-update", game);
            if (!inPlay(game))
                this.#emit("t3hex-end", game);
        }
    }
    #say(text) {
        this.#root.replaceChildren(h("p", { part: "status", role: "status" }, text));
    }
    #emit(type, detail) {
        this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
    }
}
if (globalThis.customElements && !customElements.get("t3hex-game"))
    customElements.define("t3hex-game", GameElement);
