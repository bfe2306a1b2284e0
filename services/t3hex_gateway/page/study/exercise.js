// A position in which the player must find a winning move. A wrong move is answered, and the proof is drawn.

import { client } from "../api/client.js";
import { emptyCells } from "../sdk/board/board.js";
import { Refusal } from "../sdk/connect.js";
import { TOP_BOTTOM, asSide } from "../sdk/sides.js";
import { Value } from "../sdk/value.js";
import { refusalInWords } from "../sdk/words.js";
import { notify } from "../ui/notifications.js";
import { replayed, sceneAfter } from "./stage.js";

/** @import { Scene } from "../sdk/board/board.js" */

/**
 * Says whether the last move of a record keeps the win, and gives the reply if play goes on.
 * @typedef {(record: Api.GameRecord) => Promise<{wins: boolean, reply?: string}>} Judge
 */

export class Exercise {
  /** @type {"asking" | "judging" | "wrong" | "solved"} */
  state = "asking";
  /** The player's latest move, and the reply to it. */
  move = "";
  reply = "";
  hint = "";
  /** @type {Api.Connection | undefined} */
  connection;
  #record;
  #steps;
  /** The steps that are on show, which end in a wrong move and its reply after one. */
  #shown;
  #judge;
  #changes = new Value(null);

  /** @param {Api.GameRecord} record @param {Judge} judge @param {AbortSignal} signal */
  static async open(record, judge, signal) {
    return new Exercise(record, (await replayed(record, signal)).steps, judge, signal);
  }

  /** @param {Api.GameRecord} record @param {Api.ReplayStep[]} steps @param {Judge} judge @param {AbortSignal} signal */
  constructor(record, steps, judge, signal) {
    this.#record = record;
    this.#steps = this.#shown = steps;
    this.#judge = judge;
    this.signal = signal;
    this.you = asSide(steps.at(-1)?.toMove) ?? TOP_BOTTOM;
  }

  /** The moves up to the player's turn, without a wrong one. */
  get record() {
    return this.#after(this.#steps);
  }

  get shownRecord() {
    return this.#after(this.#shown);
  }

  /** @returns {Scene} */
  get scene() {
    const scene = sceneAfter(this.#record, this.#shown);
    const asking = this.state === "asking";
    const { swap } = scene;
    return {
      ...scene,
      swap: asking ? swap : undefined,
      legal: asking ? emptyCells(scene) : [],
      picked: this.state === "judging" ? (this.move === "swap" ? swap?.to : this.move) : "",
      mistake: this.state === "wrong" ? this.#shown[this.#steps.length].cell : "",
      better: asking && this.hint ? [this.hint === "swap" ? (swap?.to ?? "") : this.hint] : [],
      connection: this.connection,
    };
  }

  /** Calls it now, and after every change. @param {() => unknown} draw */
  watch(draw) {
    this.#changes.watch(draw, this.signal);
  }

  /** A tap after a wrong move takes that move back. @param {string} cell */
  choose(cell) {
    const { swap, legal } = this.scene;
    if (this.state === "wrong") return this.retry();
    if (cell === swap?.to) return this.play("swap");
    if (legal?.includes(cell)) return this.play(cell);
  }

  /** @param {string} move */
  async play(move) {
    if (this.state !== "asking") return;
    [this.move, this.reply, this.hint] = [move, "", ""];
    this.#become("judging");
    try {
      const moves = [...this.record.moves, move];
      const { wins, reply = "" } = await this.#judge({ ...this.#record, moves });
      const { steps } = await replayed({ ...this.#record, moves: reply ? [...moves, reply] : moves }, this.signal);
      [this.#shown, this.#steps, this.reply] = [steps, wins ? steps : this.#steps, reply];
      this.#become(!wins ? "wrong" : reply ? "asking" : "solved");
    } catch (error) {
      this.retry();
      throw error;
    }
    if (this.state !== "asking") await this.#prove();
  }

  retry() {
    [this.#shown, this.move, this.reply] = [this.#steps, "", ""];
    this.#become("asking");
  }

  /** @param {string} move */
  showHint(move) {
    this.hint = move;
    this.#changes.set(null);
  }

  /** The exercise stands without the connection, so a refusal of it is only mentioned. */
  async #prove() {
    const shown = this.#shown;
    if (!asSide(shown.at(-1)?.toMove)) return;
    try {
      const request = { position: this.shownRecord, everyMove: true };
      const { connection } = await client.call("BotService/AnalysePosition", request, this.signal);
      if (shown !== this.#shown) return;
      this.connection = connection;
      this.#changes.set(null);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      notify(refusalInWords(error));
    }
  }

  /** @param {Api.ReplayStep[]} steps @returns {Api.GameRecord} */
  #after(steps) {
    return { ...this.#record, moves: steps.slice(1).map(({ move }) => move) };
  }

  /** @param {Exercise["state"]} state */
  #become(state) {
    this.state = state;
    this.connection = undefined;
    this.#changes.set(null);
  }
}
