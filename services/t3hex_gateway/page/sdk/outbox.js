/* Generated from clients/typescript by 'make sdk'. Do not edit. */
// The moves and resignations that the server has yet to answer. They are stored, so they outlive a reload.
import { Refusal, newRequestId, refusedFor } from "./connect.js";
import { inPlay } from "./sides.js";
import { Stored } from "./storage.js";
import { Value } from "./value.js";
const KEPT_MS = 86_400_000;
/** Every order is safe to repeat, so it does not matter if two tabs send the same one. */
export class Outbox {
    /** What this tab is sending. */
    pending = new Value([]);
    /** Set to the game after a move, before that move leaves `pending`. */
    moved = new Value(null);
    /** Set when an order is turned down for a reason that the game itself will not show. */
    refused = new Value(null);
    #stored = new Stored("localStorage", "outbox");
    #signIn = new AbortController();
    #client;
    constructor(client) {
        this.#client = client;
        client.me.onChange((now, before) => now?.playerId !== before?.playerId && this.#resume());
        this.#resume();
    }
    move({ gameId, nextPly: ply }, move) {
        this.#add(gameId, { kind: "move", ply, move });
    }
    giveUp({ gameId }, kind) {
        this.#add(gameId, { kind });
    }
    /** The move that is on its way for the position that `game` shows, or "". */
    moveIn(game) {
        for (const entry of this.#entriesFor(game))
            if (entry.kind === "move" && entry.ply === game.nextPly)
                return entry.move;
        return "";
    }
    /** How the player is giving the game up, if they are. */
    givingUp(game) {
        for (const { kind } of this.#entriesFor(game))
            if (kind !== "move")
                return kind;
    }
    #entriesFor(game) {
        return this.pending.now.filter(({ gameId }) => gameId === game.gameId && inPlay(game));
    }
    #add(gameId, order) {
        const playerId = this.#client.me.now?.playerId ?? "";
        const entry = { ...order, id: newRequestId(), gameId, playerId, time: Date.now() };
        this.#stored.write([...this.#kept(), entry]);
        this.#send(entry, this.#signIn.signal);
    }
    /** One player's orders must never go out under another's token. */
    #resume() {
        this.#signIn.abort();
        const { signal } = (this.#signIn = new AbortController());
        this.pending.set([]);
        for (const entry of this.#kept())
            if (entry.playerId === this.#client.me.now?.playerId)
                this.#send(entry, signal);
    }
    async #send(entry, signal) {
        const [client, { gameId }] = [this.#client, entry];
        this.pending.set([...this.pending.now, entry]);
        try {
            if (entry.kind === "move")
                this.moved.set(await client.move({ gameId, nextPly: entry.ply }, entry.move, signal));
            else
                await client[entry.kind](gameId, signal);
        }
        catch (error) {
            if (signal.aborted || refusedFor(error, "CLIENT_CLOSED"))
                return;
            if (!(error instanceof Refusal))
                throw error;
            if (!refusedFor(error, "GAME_OVER", "STALE_PLY"))
                this.refused.set({ gameId, refusal: error });
        }
        this.#stored.write(this.#kept().filter(({ id }) => id !== entry.id));
        this.pending.set(this.pending.now.filter((each) => each !== entry));
    }
    #kept() {
        return (this.#stored.read() ?? []).filter(({ time }) => Date.now() - time < KEPT_MS);
    }
}
