// The lesson. A test has Zen prove that each step's `answers` are its winning moves, and the only ones.

import { TOP_BOTTOM } from "../sdk/sides.js";

/**
 * With `playOut`, Zen defends until the player's chain is complete.
 * @typedef {{title: string, text: string, task: string, praise: string, record: Api.GameRecord, answers: string[], playOut?: boolean}} Step
 */

const BOARD = { variant: "t3", size: 5, moves: [], rolls: [] };

/** @param {string} soldiers @param {string} t3rminators @returns {Api.GameRecord} */
const setUp = (soldiers, t3rminators) => ({
  ...BOARD,
  start: { topBottom: soldiers.split(" "), leftRight: t3rminators.split(" "), toMove: TOP_BOTTOM },
});

/** @type {Step[]} */
export const STEPS = [
  {
    title: "The goal",
    text: "Each side owns two edges, and takes turns to fill a cell. The first unbroken chain between its edges wins.",
    task: "Complete your chain",
    praise: "Your chain also cuts theirs. That is always so, and no game of Hex is drawn.",
    record: setUp("d1 d2 c4 c5", "a3 b3 d3 e3"),
    answers: ["c3"],
  },
  {
    title: "The bridge",
    text: "Two pieces that share two empty neighbours form a bridge. If Zen takes one of the two, take the other.",
    task: "Bridge to both of your pieces",
    praise: "A bridge cannot be cut, and it covers ground twice as fast as a solid chain.",
    record: setUp("d1 b5", "b3 e2"),
    answers: ["c3"],
    playOut: true,
  },
  {
    title: "Blocking",
    text: "A chain flows round a piece that touches its tip. Block from further off, on a cell that it would bridge to.",
    task: "Stop the T3rminators",
    praise: "From a distance, one piece guards both ways round.",
    record: setUp("d5", "a3 b3"),
    answers: ["d2"],
  },
  {
    title: "The edge",
    text: "A piece on the second row touches two cells of its edge. While both are empty, it is as good as there.",
    task: "Reach the bottom edge",
    praise: "That is a bridge to the edge. You need not fill it until it is attacked.",
    record: setUp("d1 d2 d3", "a4 b3 c3 e3 c4"),
    answers: ["d4"],
    playOut: true,
  },
  {
    title: "The edge, from further off",
    text: "Even the third row is safe, if there is room below. When Zen blocks one way down, take the other.",
    task: "Step to the third row",
    praise: "Players call that shape the ziggurat: eight empty cells, with two separate ways down.",
    record: setUp("d1 d2", "a3 b3 c3"),
    answers: ["d3"],
    playOut: true,
  },
  {
    title: "The swap",
    text: "Moving first is an advantage. So the second player may swap: the first piece becomes theirs, mirrored.",
    task: "They took the centre. Answer it",
    praise: "The centre is too strong to leave to them.",
    record: { ...BOARD, moves: ["c3"] },
    answers: ["swap"],
  },
  {
    title: "When not to swap",
    text: "A piece in a sharp corner does little. Leave it to them, and take a good cell of your own.",
    task: "They took a corner. Answer it",
    praise: "So when you open, choose a cell that is neither strong nor weak.",
    record: { ...BOARD, moves: ["a1"] },
    answers: ["c3", "b2", "d2", "b4"],
  },
];
