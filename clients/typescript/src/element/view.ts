// What <t3hex-game> draws: the two seats, the board, and a line that says what is happening.

import type * as Api from "../api.js";
import { sceneOf } from "../board/board.js";
import { Grid } from "../board/grid.js";
import { colourOf, token } from "../board/pieces.js";
import type { Client } from "../client.js";
import { Refusal, refusedFor } from "../connect.js";
import { classes, fill, h } from "../dom.js";
import { SIDES, type Side, asSide, inPlay, nameOfSide, of, sideOf } from "../sides.js";
import { clockFace, secondsLeft } from "../time.js";
import { edgesOf, howItEnded } from "../words.js";

const TICK_MS = 250;

export class GameView {
  readonly element;
  #grid;
  #seats = h("div", { class: "seats" });
  #stage = h("div", { part: "board" });
  #status = h("p", { part: "status", role: "status" });
  #buttons = h("div", { class: "buttons" });
  #names = new Map<string, string>();
  #forfeits = false;
  /** On a touch screen, the first tap only shows where the piece would go. */
  #picked = "";
  #sending = "";
  #complaint = "";
  /** The ply at which the player pressed Resign once. Before their first move it would only abort. */
  #resigningAt = 0;

  constructor(
    private client: Client,
    private game: Api.Game,
    private signal: AbortSignal,
  ) {
    this.#grid = new Grid(
      game,
      false,
      (cell) => this.#choose(cell),
      (text) => this.#complain(text),
    );
    this.#stage.append(this.#grid.element);
    const footer = h("div", { class: "footer" }, this.#status, this.#buttons);
    this.element = h("div", { class: `game variant-${game.variant}` }, this.#seats, this.#stage, footer);
    const timer = setInterval(() => inPlay(this.game) && this.#drawSeats(), TICK_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    client.me.onChange(() => this.#draw(), signal);
    client.trouble.watch(() => this.#draw(), signal);
    this.#loadDetails().catch(() => {}); // The sides' names stand in for the players'.
  }

  show(game: Api.Game) {
    if (game.nextPly !== this.game.nextPly || !inPlay(game)) this.#picked = this.#sending = this.#complaint = "";
    this.game = game;
    this.#draw();
  }

  get #you() {
    return sideOf(this.game, this.client.me.now?.playerId);
  }

  get #mayMove() {
    return this.game.toMove === this.#you && !this.#sending;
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

  #choose(cell: string) {
    if (!this.#mayMove) return;
    const legal = this.game.legalMoves.includes(cell);
    if (legal && (cell === this.#picked || !matchMedia("(pointer: coarse)").matches)) return this.#play(cell);
    this.#picked = legal ? cell : "";
    this.#complain(!legal && cell && cell === this.game.guardedCell ? `${cell} may be taken only to win at once.` : "");
  }

  #play(move: string) {
    [this.#sending, this.#picked] = [move, ""];
    return this.#send(this.client.move(this.game, move, this.signal));
  }

  #resign() {
    if (this.#resigningAt === this.game.nextPly) return this.#send(this.client.resign(this.game.gameId, this.signal));
    this.#askToResign(this.game.nextPly);
  }

  #askToResign(ply: number) {
    this.#resigningAt = ply;
    this.#draw();
    this.#buttons.querySelector<HTMLElement>("button:last-child")?.focus();
  }

  /** The watch brings the outcome. */
  async #send(command: Promise<unknown>) {
    this.#complain("");
    try {
      await command;
    } catch (error) {
      if (this.signal.aborted) return;
      if (!(error instanceof Refusal)) throw error;
      this.#sending = "";
      this.#complain(refusedFor(error, "GAME_OVER", "STALE_PLY") ? "" : (error as Refusal).message);
    }
  }

  #complain(text: string) {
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
    this.#stage.className = classes("stage", this.#mayMove && "your-move", you && colourOf(you));
    const button = (label: string, onclick: () => unknown) => h("button", { part: "button", onclick }, label);
    const asked = this.#resigningAt === game.nextPly;
    fill(
      this.#buttons,
      canSwap && !asked && button(`Swap to ${game.swapCell}`, () => this.#play("swap")),
      you && inPlay(game) && button(asked ? "Yes, resign" : "Resign", () => this.#resign()),
      asked && inPlay(game) && button("Play on", () => this.#askToResign(0)),
    );
    fill(this.#status, this.#complaint || this.#situation());
    this.#drawSeats();
  }

  #drawSeats() {
    const { game } = this;
    const seat = (side: Side) => {
      const { bank, move } = secondsLeft(game, side, this.client.clock.now());
      const onTurn = game.toMove === side;
      const dice = game.rolls.at(-1)?.throws.at(-1);
      const role = [
        nameOfSide(game, side),
        side === this.#you && "(you)",
        dice && `rolled ${of(dice, side).join(" + ")}`,
      ];
      return h(
        "div",
        { class: classes("seat", colourOf(side), onTurn && "on-turn"), part: classes("seat", onTurn && "on-turn") },
        token(side),
        h("div", { class: "who" }, h("bdi", {}, this.#nameOf(side)), h("small", {}, classes(...role))),
        h("div", { part: "clock", role: "timer" }, game.bank && clockFace(bank), h("small", {}, onTurn && `${move} s`)),
      );
    };
    fill(this.#seats, SIDES.map(seat));
  }

  #nameOf(side: Side) {
    return this.#names.get(of(this.game, side).playerId) ?? nameOfSide(this.game, side);
  }

  #situation() {
    const { game } = this;
    const who = (side: Side) => (side === this.#you ? "You" : this.#nameOf(side));
    const [mover, winner, quitter] = [game.toMove, game.outcome?.winner, game.outcome?.endedBy].map(asSide);
    if (winner) return `${who(winner)} won. ${howItEnded(game, who)}`;
    if (quitter && this.#forfeits) return `${who(quitter)} forfeited the game, by not making a first move.`;
    if (!mover) return `The game was aborted. ${quitter ? howItEnded(game, who) : ""}`;
    if (this.client.trouble.now) return `${this.client.trouble.now.message} Trying again…`;
    if (mover !== this.#you) return `${this.#nameOf(mover)} to move.`;
    if (this.#sending) return "Sending your move…";
    return this.#picked ? `Tap ${this.#picked} again to place it.` : `Your turn. Join ${edgesOf(mover)}.`;
  }
}
