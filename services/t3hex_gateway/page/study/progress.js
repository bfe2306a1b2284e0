// What this browser remembers of a player's studies.

import { Stored } from "../sdk/storage.js";

const DEFAULTS = {
  /** The numbers of the puzzles that were solved. */
  solved: /** @type {number[]} */ ([]),
  nextPuzzle: 1,
  lessonStepsDone: 0,
  verdicts: true,
  connections: true,
};

/** @type {Stored<typeof DEFAULTS>} */
const stored = new Stored("localStorage", "study");

export const progress = () => ({ ...DEFAULTS, ...stored.read() });

/** @param {Partial<typeof DEFAULTS>} changes */
export const remember = (changes) => stored.write({ ...progress(), ...changes });
