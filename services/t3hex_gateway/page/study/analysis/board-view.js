// Draws the analysis board, with Zen's verdicts and the connection behind the one that is pointed at.

import { emptyCells } from "../../sdk/board/board.js";
import { Refusal } from "../../sdk/connect.js";
import { sceneAfter, stage } from "../stage.js";

/** @import { AnalysisModel } from "./model.js" */

/** @param {AnalysisModel} model */
export function boardView(model) {
  const board = stage((cell) => emptyCells(sceneOf(model)).includes(cell) && model.play(cell), model.signal);
  const point = (/** @type {Event} */ { target }) =>
    model.point((target instanceof Element && target.closest("[data-cell]")?.getAttribute("data-cell")) || "");
  board.element.addEventListener("pointerover", (event) => event.pointerType === "mouse" && point(event));
  board.element.addEventListener("pointerleave", () => model.point(""));
  board.element.addEventListener("keyup", (event) => /^[a-z0-9]$/i.test(event.key) && point(event));
  model.watch(() => board.show(sceneOf(model), false));
  return board;
}

/** The connection after the move that is pointed at, if it has one, and otherwise the position's. @param {AnalysisModel} model */
export function connectionOnShow({ survey, switches, pointed }) {
  if (!survey || survey instanceof Refusal || !switches.connections) return {};
  const connection = survey.candidates.find(({ move }) => move === pointed)?.connection;
  return connection ? { connection, after: pointed } : { connection: survey.connection };
}

/** @param {AnalysisModel} model @returns {import("../../sdk/board/board.js").Scene} */
function sceneOf(model) {
  const { survey, mover, sending, guardedCell } = model;
  const steps = model.at.path.flatMap(({ step }) => step ?? []);
  const scene = sceneAfter(model.start, steps);
  const candidates = model.switches.verdicts && survey && !(survey instanceof Refusal) ? survey.candidates : [];
  const { connection, after } = connectionOnShow(model);
  const opened = candidates.some(({ move }) => move === guardedCell);
  return {
    ...scene,
    mover,
    swap: undefined, // The cell has a verdict of its own, so the swap has only a button.
    guarded: guardedCell,
    legal: mover && !model.zenToMove ? emptyCells(scene).filter((cell) => cell !== guardedCell || opened) : [],
    picked: sending === "swap" ? scene.swap?.to : sending || after,
    verdicts: new Map(candidates.map(({ move, outlook }) => [move, outlook])),
    connection,
  };
}
