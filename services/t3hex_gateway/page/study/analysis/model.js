// An analysis: its tree of moves, the position on show, and what Zen says of it. Every part of the screen draws from it.

import { client } from "../../api/client.js";
import { Refusal } from "../../sdk/connect.js";
import { pause } from "../../sdk/pauses.js";
import { SIDES, TOP_BOTTOM, asSide, otherSide } from "../../sdk/sides.js";
import { Value } from "../../sdk/value.js";
import { refusalInWords } from "../../sdk/words.js";
import { progress, remember } from "../progress.js";
import { replayed } from "../stage.js";
import { addressOf, hasDice } from "./links.js";

/** @import { Side } from "../../sdk/sides.js" */
/** @import { Study } from "./links.js" */
/** @import { Node } from "./tree.js" */

/** Zen is not asked about the positions that a player only passes through. */
const SETTLE_MS = 200;
const [HIGH, LOW] = [
  [6, 6],
  [1, 1],
];

export class AnalysisModel {
  /** A move that the server is checking. */
  sending = "";
  /** The move whose connection is shown in place of the position's. */
  pointed = "";
  guardedCell = "";
  /** Why Zen has stopped playing, if it was refused. */
  zenProblem = "";
  switches = { verdicts: progress().verdicts, connections: progress().connections };
  /** The end of the line that the replay steps along. */
  #end;
  /** Zen's answer or refusal for each position that it was asked about. @type {Map<string, Api.AnalysePositionResponse | Refusal>} */
  #surveys = new Map();
  #surveying = false;
  #zenThinking = false;
  #changes = new Value(null);

  /** Refuses a study that has an illegal move. @param {Study} study @param {AbortSignal} signal */
  static async open(study, signal) {
    const model = new AnalysisModel(study, signal);
    for (const leaf of study.root.all.filter((node) => !node.children.length)) await model.#check(leaf.path);
    model.go(study.at);
    return model;
  }

  /** @param {Study} study @param {AbortSignal} signal */
  constructor({ start, root, at, zen, calm = false }, signal) {
    this.start = start;
    this.root = root;
    this.at = at;
    this.zen = zen;
    this.calm = calm;
    this.signal = signal;
    this.#end = at.end;
  }

  get address() {
    return addressOf(this);
  }

  /** The line that the replay steps along. */
  get game() {
    return this.#record(this.#end.path.slice(1));
  }

  get viewedPly() {
    return this.at.ply;
  }

  get atLatest() {
    return this.at === this.#end;
  }

  get winner() {
    return asSide(this.at.step?.winner);
  }

  /** Dice Hex has a roll before each pair of moves. */
  get rollDue() {
    return hasDice(this.start) && this.at.ply % 2 === 0 && !this.winner;
  }

  get mover() {
    const { at } = this;
    if (!this.rollDue) return asSide(at.step?.toMove);
    return (at.leader ??= this.#end.path[at.ply + 1]?.side ?? SIDES[Math.floor(Math.random() * 2)]);
  }

  get zenToMove() {
    return this.#zenThinking && this.mover === this.zen;
  }

  /** Zen keeps its opinions to itself while it is the opponent. */
  get wantsSurvey() {
    return Boolean(this.mover) && !this.zen && (this.switches.verdicts || this.switches.connections);
  }

  get survey() {
    return this.wantsSurvey ? this.#surveys.get(JSON.stringify(this.#position())) : undefined;
  }

  /** Calls it now, and after every change. @param {() => unknown} draw */
  watch(draw) {
    this.#changes.watch(draw, this.signal);
  }

  /** @param {number} ply */
  show(ply) {
    this.go(this.#end.path[Math.max(0, ply)] ?? this.#end);
  }

  /** @param {Node} node */
  go(node) {
    if (!this.#end.path.includes(node)) this.#end = node.end;
    [this.at, this.pointed] = [node, ""];
    this.#changed();
    if (!node.children.length) this.#letZenMove();
  }

  /** Plays for the side on turn. A move that differs from the one that follows starts a variation. @param {string} move */
  async play(move) {
    if (!this.mover || this.sending || this.zenToMove) return;
    await this.#play(move);
    await this.#letZenMove();
  }

  /** @param {string} move */
  point(move) {
    if (move === this.pointed) return;
    this.pointed = move;
    this.#changes.set(null);
  }

  /** Removes the move on show, and all that follow it. */
  deleteMove() {
    const { parent } = this.at;
    if (!parent) return;
    // Against Zen, the player's own move goes too, or Zen would simply play again.
    const gone = this.zen && this.at.side === this.zen && parent.parent ? parent : this.at;
    gone.remove();
    this.#end = (gone.parent ?? parent).end;
    this.go(gone.parent ?? parent);
  }

  promote() {
    this.at.promote();
    this.#changed();
  }

  /** Gives the roll that is due to the other side. */
  turnRoll() {
    this.at.leader = this.mover && otherSide(this.mover);
    this.#changed();
  }

  /** @param {Partial<AnalysisModel["switches"]>} changes */
  switchTo(changes) {
    remember(Object.assign(this.switches, changes));
    this.#changed();
  }

  /** The player takes the side on turn. @param {boolean} calm */
  playZen(calm) {
    [this.zen, this.calm, this.zenProblem] = [this.mover && otherSide(this.mover), calm, ""];
    this.#changed();
  }

  stopPlaying() {
    this.zen = undefined;
    this.#changed();
  }

  /** Zen is asked again, because a refusal may have passed. */
  askAgain() {
    this.#surveys.delete(JSON.stringify(this.#position()));
    this.#changed();
  }

  #changed() {
    this.#changes.set(null);
    this.#keepSurveying();
  }

  /** @param {string} move */
  async #play(move) {
    const [from, side] = [this.at, this.mover];
    if (!from.find(move, side)) {
      this.sending = move;
      this.#changes.set(null);
      try {
        const { steps } = await replayed(this.#record([...from.path.slice(1), { move, side }]), this.signal);
        from.add(move, side).step = steps.at(-1);
        this.#end = this.#end.end;
      } finally {
        this.sending = "";
        this.#changes.set(null);
      }
    }
    if (this.at === from) this.go(from.add(move, side));
  }

  async #letZenMove() {
    if (this.#zenThinking || !this.zen) return;
    try {
      for (let wandered = false; this.zen && this.mover === this.zen;) {
        const [from, position] = [this.at, this.#position()];
        // A player who has stepped back into the line is looking, and is not waiting for a move.
        if (wandered && from.children.length) break;
        this.#zenThinking = true;
        this.#changes.set(null);
        /** @type {Api.ZenLevel} */
        const level = this.calm ? "ZEN_LEVEL_CALM" : "ZEN_LEVEL_MASTER";
        const { move } = await client.call("BotService/ChooseMove", { position, level }, this.signal);
        if (this.at === from && this.mover === this.zen) await this.#play(move);
        wandered = this.at.parent !== from;
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      [this.zen, this.zenProblem] = [undefined, refusalInWords(error)];
    } finally {
      this.#zenThinking = false;
      if (!this.signal.aborted) this.#changed();
    }
  }

  /** Asks about one position at a time, since the server allows a player few analyses at once. */
  async #keepSurveying() {
    if (this.#surveying) return;
    this.#surveying = true;
    try {
      while (this.wantsSurvey && !this.survey) {
        const { at } = this;
        await pause(SETTLE_MS, this.signal);
        if (at !== this.at || !this.wantsSurvey) continue;
        const position = this.#position();
        const answer = await client
          .call("BotService/AnalysePosition", { position, everyMove: true }, this.signal)
          .catch((error) => (error instanceof Refusal ? error : Promise.reject(error)));
        this.#surveys.set(JSON.stringify(position), answer);
        this.#changes.set(null);
      }
    } finally {
      this.#surveying = false;
    }
  }

  /** @param {Node[]} path */
  async #check(path) {
    const { steps, guardedCell } = await replayed(this.#record(path.slice(1)), this.signal);
    path.forEach((node, ply) => Object.assign(node, { step: steps[ply], side: asSide(steps[ply].side) }));
    this.guardedCell = guardedCell;
  }

  #position() {
    return this.#record(this.at.path.slice(1), this.rollDue ? this.mover : undefined);
  }

  /** Only the leader of each roll is kept, so the dice are made up. @param {{move: string, side?: Side}[]} line @param {Side} [nextLeader] @returns {Api.GameRecord} */
  #record(line, nextLeader) {
    const leaders = hasDice(this.start) ? line.filter((_, index) => index % 2 === 0).map(({ side }) => side) : [];
    const rolls = [...leaders, ...(nextLeader ? [nextLeader] : [])].map((side) => ({
      throws: [side === TOP_BOTTOM ? { topBottom: HIGH, leftRight: LOW } : { topBottom: LOW, leftRight: HIGH }],
    }));
    return { ...this.start, moves: line.map(({ move }) => move), rolls };
  }
}
