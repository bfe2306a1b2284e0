// Lays out an exercise: its board, what has just happened, and the screen's own text and buttons.

import { token } from "../sdk/board/pieces.js";
import { classes, fill, h } from "../sdk/dom.js";
import { otherSide } from "../sdk/sides.js";
import { edgesOf } from "../sdk/words.js";
import { icon } from "../ui/icons.js";
import { sideName } from "../ui/words.js";
import { stage } from "./stage.js";

/** @import { Child } from "../sdk/dom.js" */
/** @import { Exercise } from "./exercise.js" */

/**
 * @param {Exercise} exercise
 * @param {{heading: Child, task: string, praise: string, buttons: () => Child, more?: Child}} parts
 */
export function exerciseView(exercise, { heading, task, praise, buttons, more }) {
  const board = stage((cell) => exercise.choose(cell), exercise.signal);
  const status = h("div", { role: "status" });
  const actions = h("div", { class: "actions" });
  exercise.watch(() => {
    const { state, scene, you } = exercise;
    const [headline, detail] = situation(exercise, task, praise);
    const focused = actions.contains(document.activeElement);
    board.show(scene, true);
    status.className = classes("status", "feedback", state);
    fill(status, state === "solved" ? icon("check") : state === "wrong" ? icon("cross") : token(you), [
      h("div", {}, h("h2", {}, headline), h("p", {}, detail)),
    ]);
    fill(
      actions,
      scene.swap &&
        h(
          "button",
          { class: "primary", onclick: () => exercise.play("swap") },
          icon("swap"),
          `Swap to ${scene.swap.to}`,
        ),
      state === "wrong" &&
        h("button", { class: "primary", onclick: () => exercise.retry() }, icon("again"), "Try again"),
      buttons(),
    );
    if (focused && !actions.contains(document.activeElement)) board.focus();
  });
  return h(
    "div",
    { class: "game study exercise variant-t3" },
    h("div", { class: "arena" }, board.element),
    h("div", { class: "panel" }, h("div", { class: "briefing" }, heading), status, actions, more),
  );
}

/** A headline, and a sentence to go under it. @param {Exercise} exercise @param {string} task @param {string} praise */
function situation({ state, move, reply, you, connection, scene }, task, praise) {
  const [yours, theirs] = [you, otherSide(you)].map((side) => sideName(scene.variant, side));
  const shading = (/** @type {string} */ who) => (connection ? ` The shaded cells are all that ${who} need.` : "");
  const played = move === "swap" ? "The swap" : move;
  if (state === "solved") return [scene.chain ? "You won" : `${played} wins`, praise + shading("you")];
  if (state === "wrong") {
    const end = scene.chain ? `and join ${edgesOf(otherSide(you))}` : "and cannot be stopped";
    return [`${played} loses`, `The ${theirs} answer ${reply} ${end}.${shading("they")}`];
  }
  if (reply) return [`Zen plays ${reply}`, `${played} keeps the win. Now finish your chain.`];
  return [task, `You are the ${yours}, and join ${edgesOf(you)}.`];
}
