/* Generated from clients/typescript by 'make sdk'. Do not edit. */
// What <t3hex-game> draws: the two seats, the board, and a line that says what is happening.
import { isLarge, sceneOf } from "../board/board.js";
import { Grid } from "../board/grid.js";
import { colourOf, token } from "../board/pieces.js";
import { classes, fill, h } from "../dom.js";
import { SIDES, asSide, hasMoved, inPlay, nameOfSide, of, sideOf } from "../sides.js";
import { clockFace, countdownFace, secondsLeft } from "../time.js";
import { edgesOf, howItEnded, howItWasSwapped, refusalInWords, sentences } from "../words.js";
import { outboxOf } from "./clients.js";
const TICK_MS = 250;
export class GameView {
    client;
    game;
    signal;
    element;
    #grid;
    #seats = h("div", { class: "seats" });
    #stage = h("div", { part: "board" });
    #status = h("p", { part: "status", role: "status" });
    #buttons = h("div", { class: "buttons" });
    #names = new Map();
    #forfeits = false;
    /** On a touch screen, the first tap only shows where the piece would go. */
    #picked = "";
    #outbox;
    #complaint = "";
    /** The ply at which the player pressed Resign once. Before their first move it would only abort. */
    #resigningAt = 0;
    constructor(client, game, signal) {
        this.client = client;
        this.game = game;
        this.signal = signal;
        this.#outbox = outboxOf(client);
        this.#grid = new Grid(game, isLarge(game.size) && matchMedia("(max-width: 560px) and (orientation: portrait)").matches, (cell) => this.#choose(cell), (text) => this.#complain(text));
        this.#stage.append(this.#grid.element);
        const footer = h("div", { class: "footer" }, this.#status, this.#buttons);
        this.element = h("div", { class: `game variant-${game.variant}` }, this.#seats, this.#stage, footer);
        const timer = setInterval(() => inPlay(this.game) && this.#drawSeats(), TICK_MS);
        signal.addEventListener("abort", () => clearInterval(timer));
        client.me.onChange(() => this.#draw(), signal);
        this.#outbox.pending.onChange(() => this.#draw(), signal);
        this.#outbox.moved.onChange((after) => after?.gameId === game.gameId && after.nextPly === this.game.nextPly + 1 && this.show(after), signal);
        this.#outbox.refused.onChange((refused) => refused?.gameId === game.gameId && this.#complain(refusalInWords(refused.refusal)), signal);
        client.trouble.watch(() => this.#draw(), signal);
        this.#loadDetails().catch(() => { }); // The sides' names stand in for the players'.
    }
    show(game) {
        if (game.nextPly !== this.game.nextPly || !inPlay(game))
            this.#picked = this.#complaint = "";
        this.game = game;
        this.#draw();
    }
    get #you() {
        return sideOf(this.game, this.client.me.now?.playerId);
    }
    get #mayMove() {
        return this.game.toMove === this.#you && !this.#sending && !this.#outbox.givingUp(this.game);
    }
    get #sending() {
        return this.#outbox.moveIn(this.game);
    }
    get #wayOut() {
        return this.#sending || (this.#you && hasMoved(this.game, this.#you)) ? "resign" : "abort";
    }
    async #loadDetails() {
        const { client, game, signal } = this;
        const playerIds = SIDES.map((side) => of(game, side).playerId);
        const [{ players }, noted] = await Promise.all([
            client.call("AccountService/BatchGetPlayers", { playerIds }, signal),
            client.call("GameService/GetGame", { gameId: game.gameId }, signal),
        ]);
        this.#names = new Map(players.map((player) => [player.playerId, player.displayName]));
        this.#forfeits = Boolean(noted.game.site?.noShowForfeits);
        this.#draw();
    }
    /** The dashed piece stands for the swap. */
    #choose(cell) {
        if (!this.#mayMove)
            return;
        const move = cell && cell === this.game.swapCell ? "swap" : cell;
        const legal = this.game.legalMoves.includes(move);
        if (legal && (move === this.#picked || !matchMedia("(pointer: coarse)").matches))
            return this.#play(move);
        this.#picked = legal ? move : "";
        this.#complain(!legal && cell && cell === this.game.guardedCell ? `${cell} may be taken only to win at once.` : "");
    }
    #play(move) {
        [this.#picked, this.#complaint, this.#resigningAt] = ["", "", 0];
        this.#outbox.move(this.game, move);
    }
    #giveUp(kind) {
        [this.#resigningAt, this.#complaint] = [0, ""];
        this.#outbox.giveUp(this.game, kind);
    }
    #askToResign(ply) {
        this.#resigningAt = ply;
        this.#draw();
        this.#buttons.querySelector("button:last-child")?.focus();
    }
    #complain(text) {
        this.#complaint = text;
        this.#draw();
    }
    #draw() {
        const { game } = this;
        const you = this.#you;
        const canSwap = this.#mayMove && game.swapCell;
        const tried = this.#sending || this.#picked;
        this.#grid.steered = true;
        this.#grid.show({
            ...sceneOf(game),
            picked: tried === "swap" ? game.swapCell : tried,
            swap: canSwap ? { from: game.lastCell, to: game.swapCell } : undefined,
        });
        this.#grid.zoomTo(this.#picked === "swap" ? game.swapCell : this.#picked);
        this.#stage.className = classes("stage", this.#mayMove && "your-move", you && colourOf(you));
        const button = (label, onclick) => h("button", { part: "button", onclick }, label);
        const mayGiveUp = you && inPlay(game) && !this.#outbox.givingUp(game);
        const [asked, wayOut] = [mayGiveUp && this.#resigningAt === game.nextPly, this.#wayOut];
        fill(this.#buttons, this.#grid.zoomed && button("Zoom out", () => this.#choose("")), canSwap &&
            !asked && [
            button(`Swap to ${game.swapCell}`, () => this.#play("swap")),
            game.legalMoves.includes(game.swapCell) &&
                button(`Play ${game.swapCell} without swapping`, () => this.#play(game.swapCell)),
        ], mayGiveUp && !asked && button("Resign", () => this.#askToResign(this.game.nextPly)), asked && [button(`Yes, ${wayOut}`, () => this.#giveUp(wayOut)), button("Play on", () => this.#askToResign(0))]);
        fill(this.#status, this.#complaint || this.#situation());
        this.#drawSeats();
    }
    #drawSeats() {
        const { game } = this;
        const seat = (side) => {
            const { bank, move } = secondsLeft(game, side, this.client.clock.now());
            const onTurn = game.toMove === side;
            const dice = game.rolls.at(-1)?.throws.at(-1);
            const role = [
                nameOfSide(game, side),
                side === this.#you && "(you)",
                dice && `rolled ${of(dice, side).join(" + ")}`,
            ];
            return h("div", { class: classes("seat", colourOf(side), onTurn && "on-turn"), part: classes("seat", onTurn && "on-turn") }, token(side), h("div", { class: "who" }, h("bdi", {}, this.#nameOf(side)), h("small", {}, classes(...role))), h("div", { part: "clock", role: "timer" }, game.bank && clockFace(bank), h("small", {}, onTurn && countdownFace({ bank, move }, " "))));
        };
        fill(this.#seats, SIDES.map(seat));
    }
    #nameOf(side) {
        return this.#names.get(of(this.game, side).playerId) ?? nameOfSide(this.game, side);
    }
    #situation() {
        const { game } = this;
        const who = (side) => (side === this.#you ? "You" : this.#nameOf(side));
        const [mover, winner, quitter] = [game.toMove, game.outcome?.winner, game.outcome?.endedBy].map(asSide);
        if (winner)
            return `${who(winner)} won. ${howItEnded(game, who)}`;
        if (quitter && this.#forfeits)
            return `${who(quitter)} forfeited the game, by not making a first move.`;
        if (!mover)
            return `The game was aborted. ${quitter ? howItEnded(game, who) : ""}`;
        const [trouble, givingUp] = [this.client.trouble.now, this.#outbox.givingUp(game)];
        const doing = givingUp ? (givingUp === "abort" ? "Aborting…" : "Resigning…") : "";
        // The names are the only thing here that another service gives, and the game goes on without them.
        if (trouble && !trouble.metadata.service)
            return sentences(doing, `${trouble.message} Trying again…`);
        if (doing)
            return doing;
        if (this.#sending)
            return "Sending your move…";
        if (this.#picked)
            return this.#picked === "swap" ? `Tap ${game.swapCell} again to swap.` : `Tap ${this.#picked} again to place it.`;
        const turn = mover === this.#you ? `Your turn. Join ${edgesOf(mover)}.` : `${this.#nameOf(mover)} to move.`;
        return sentences(howItWasSwapped(game, who, this.#you), turn);
    }
}
