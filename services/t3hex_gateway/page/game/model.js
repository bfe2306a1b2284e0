// One game as this tab knows it, and what the player is doing with it. Every part of the screen draws from it.

import { outbox } from "../api/client.js";
import { asSide, inPlay, of } from "../sdk/sides.js";
import { Value } from "../sdk/value.js";
import { notify } from "../ui/notifications.js";
import { preferences } from "../ui/preferences.js";
import { sideName } from "../ui/words.js";
import { linkedPly } from "./history/address.js";

/** @import { Names } from "../api/players.js" */
/** @import { Side } from "../sdk/sides.js" */

export class GameModel {
  /** The game after each number of moves. @type {Api.Game[]} */
  positions = [];
  /** Who was on turn after each number of moves. @type {Side[]} */
  movers = [];
  /** How many moves the board shows. */
  viewedPly = 0;
  /** The move that is being previewed: a cell, or "swap". */
  picked = "";
  /** @type {Api.Review | null} */
  review = null;
  /** Set a moment after the game is shown, if it is a tournament's. @type {Api.TournamentGame | undefined} */
  tournament;
  /** @type {Names | null} */
  #names = null;
  /** The move that a link to the review names. */
  #reviewedPly = location.hash ? linkedPly() : undefined;
  #changes = new Value(null);

  /** @param {Api.GameUpdate[]} updates @param {Side | undefined} you @param {AbortSignal} signal */
  constructor(updates, you, signal) {
    this.you = you;
    this.signal = signal;
    this.game = updates[0].game;
    for (const { game } of updates) this.#record(game);
    this.viewedPly = this.game.moves.length;
    outbox.pending.onChange(() => this.#changes.set(null), signal);
    outbox.moved.onChange((game) => {
      // The positions must have no gap, so an answer that is further ahead is left for the watch to bring.
      if (game?.gameId === this.game.gameId && game.nextPly === this.game.nextPly + 1) this.update(game);
    }, signal);
  }

  /** A move that is on its way to the server, or "". */
  get sending() {
    return outbox.moveIn(this.game);
  }

  /** Set while a resignation or an abort is on its way to the server. */
  get givingUp() {
    return outbox.givingUp(this.game);
  }

  /** Who is marked as on turn. While the game is on, that is whose clock runs, whatever move is shown. */
  get onTurn() {
    return inPlay(this.game) ? this.game.toMove : this.position.toMove;
  }

  get position() {
    return this.positions[this.viewedPly];
  }

  get atLatest() {
    return this.viewedPly === this.game.moves.length;
  }

  get playing() {
    return Boolean(this.you) && inPlay(this.game);
  }

  get yourTurn() {
    return this.game.toMove === this.you;
  }

  get mayMove() {
    return this.yourTurn && this.atLatest && !this.sending && !this.givingUp;
  }

  /** The side's own name stands in until the player's is known. @param {Side} side */
  nameOf(side) {
    return this.#names?.(of(this.game, side).playerId) ?? sideName(this.game.variant, side);
  }

  /** Calls it now, and after every change. @param {() => unknown} draw */
  watch(draw) {
    this.#changes.watch(draw, this.signal);
  }

  /** Resolves once the game is over. */
  ended() {
    return new Promise((resolve) => this.watch(() => inPlay(this.game) || resolve(null)));
  }

  /** Takes a newer state, from a move's response or from the watch, whichever is first. @param {Api.Game} game */
  update(game) {
    const [before, following] = [this.game, this.atLatest || this.you];
    if (game.eventNumber <= before.eventNumber) return;
    this.#record(game);
    if (game.nextPly !== before.nextPly || !inPlay(game)) this.picked = "";
    this.show(following ? game.moves.length : this.viewedPly);
  }

  /** @param {number} moves */
  show(moves) {
    this.viewedPly = Math.max(0, Math.min(moves, this.game.moves.length));
    this.#changes.set(null);
  }

  /** @param {Names} names */
  setNames(names) {
    this.#names = names;
    this.#changes.set(null);
  }

  /** @param {Api.TournamentGame} tournament */
  setTournament(tournament) {
    this.tournament = tournament;
    this.#changes.set(null);
  }

  /** @param {Api.Review} review */
  setReview(review) {
    this.review = review;
    this.show(this.#reviewedPly ?? (review.losingPly || this.viewedPly));
  }

  /** The first choice of a cell shows the piece there, and the second places it. The dashed piece stands for the swap. @param {string} cell */
  choose(cell) {
    if (cell && this.playing && !this.atLatest) return this.show(Infinity);
    if (!this.mayMove) return;
    const move = cell && cell === this.game.swapCell ? "swap" : cell;
    const legal = this.game.legalMoves.includes(move);
    if (legal && (move === this.picked || !preferences.now.confirm)) return this.play(move);
    if (!legal && cell && cell === this.game.guardedCell)
      notify(`${cell} may be taken only by a move that wins at once.`);
    this.picked = legal ? move : "";
    this.#changes.set(null);
  }

  /** @param {string} move */
  play(move) {
    this.picked = "";
    outbox.move(this.game, move);
  }

  /** @param {Api.Game} game */
  #record(game) {
    const mover = asSide(game.toMove);
    this.game = this.positions[game.moves.length] = game;
    if (mover) this.movers[game.moves.length] = mover;
  }
}
