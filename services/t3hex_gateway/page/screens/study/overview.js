// The ways to get better, and how far the player has come.

import { diagram } from "../../sdk/board/board.js";
import { h } from "../../sdk/dom.js";
import { LEFT_RIGHT, TOP_BOTTOM } from "../../sdk/sides.js";
import { STEPS } from "../../study/lesson-steps.js";
import { progress } from "../../study/progress.js";
import { setTitle } from "../../ui/router.js";

/** @import { Scene } from "../../sdk/board/board.js" */

/** @type {import("../../ui/router.js").Screen} */
export function overview(root) {
  setTitle("Study");
  const { lessonStepsDone, solved } = progress();
  const chain = ["c1", "c2", "b3", "b4"];
  root.append(
    h("h1", {}, "Study"),
    h(
      "div",
      { class: "ways" },
      way(
        "/lesson",
        "Lesson",
        "The goal, the bridge, blocking, the edge and the swap, on the board.",
        lessonStepsDone ? `${lessonStepsDone} of ${STEPS.length} steps done` : "Five minutes",
        { topBottom: ["c2", "b4"], leftRight: ["b2"], bridges: true },
      ),
      way(
        "/puzzles",
        "Puzzles",
        "Find the winning move. Zen has proved every answer, and refutes every mistake.",
        solved.length ? `${solved.length} solved` : "From beginner to expert",
        { topBottom: ["d1", "a4"], leftRight: ["b2", "d2"], mover: TOP_BOTTOM, picked: "c2" },
      ),
      way(
        "/analysis",
        "Analysis board",
        "Try variations, see Zen's verdict on each cell, and play on from anywhere.",
        "Opens your games and files",
        {
          topBottom: ["a1"],
          leftRight: ["c2"],
          connection: {
            side: LEFT_RIGHT,
            stones: ["c2"],
            cells: ["d1", "d2", "b1", "b2", "a2", "b3", "a3", "a4"],
            key: "",
          },
        },
      ),
      way("/rules", "Rules", "T-3 Hex and Dice Hex, time and rating, and the keys.", "One page", {
        topBottom: chain,
        leftRight: ["b2", "c3", "d2"],
        chain,
      }),
    ),
  );
}

/** @param {string} href @param {string} title @param {string} text @param {string} note @param {Partial<Scene>} scene */
const way = (href, title, text, note, scene) =>
  h(
    "a",
    { class: "card way", href },
    diagram({ variant: "t3", size: 4, topBottom: [], leftRight: [], ...scene }),
    h("div", {}, h("h2", {}, title), h("p", {}, text), h("small", {}, note)),
  );
