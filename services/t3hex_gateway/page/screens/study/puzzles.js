// A puzzle: one move wins, or two, and every other has a refutation.

import { client } from "../../api/client.js";
import { Refusal, refusedFor } from "../../sdk/connect.js";
import { h } from "../../sdk/dom.js";
import { otherSide } from "../../sdk/sides.js";
import { linkTo } from "../../study/analysis/links.js";
import { exerciseView } from "../../study/exercise-view.js";
import { Exercise } from "../../study/exercise.js";
import { progress, remember } from "../../study/progress.js";
import { icon } from "../../ui/icons.js";
import { notify } from "../../ui/notifications.js";
import { go, setTitle } from "../../ui/router.js";

/** The puzzles are in rising difficulty, and each level is an equal share of them. */
const LEVELS = ["Beginner", "Easy", "Medium", "Hard", "Expert"];

/** @type {import("../../ui/router.js").Screen} */
export async function puzzles(root, signal, id) {
  if (!id) return go(`/puzzles/${progress().nextPuzzle}`, { replace: true });
  if (!/^\d{1,9}$/.test(id)) throw new Refusal("NO_SUCH_SCREEN", "A puzzle's address ends in its number.");
  const number = Number(id);
  setTitle(`Puzzle ${number}`);
  const puzzle = await client
    .call("BotService/GetPuzzle", { number }, signal)
    .catch((error) => (refusedFor(error, "POSITION_IN_PLAY") ? null : Promise.reject(error)));
  if (!puzzle) {
    notify(`Puzzle ${number} is like a rated game that is being played, so it is skipped for now.`);
    return go(`/puzzles/${number + 1}`, { replace: true });
  }
  const { position, answers, refutations, puzzleCount } = puzzle;
  const next = (number % puzzleCount) + 1;
  remember({ nextPuzzle: number });

  /** @type {import("../../study/exercise.js").Judge} */
  const judge = async ({ moves: [move] }) => ({ wins: answers.includes(move), reply: refutations[move] });
  const exercise = await Exercise.open(position, judge, signal);
  const tally = h("p", { class: "note" });
  let revealed = false;
  exercise.watch(() => {
    const solved = new Set(progress().solved);
    if (exercise.state === "solved")
      remember({ solved: [...(revealed ? solved : solved.add(number))], nextPuzzle: next });
    tally.textContent = `You have solved ${solved.size} of ${puzzleCount}${solved.has(number) ? ", this one among them" : ""}.`;
  });
  function reveal() {
    revealed = true;
    exercise.showHint(answers[0]);
  }

  function buttons() {
    const { state, shownRecord, you } = exercise;
    const playOut = h("a", { class: "button", href: linkTo(shownRecord, { zen: otherSide(you) }) }, "Play it out");
    const onward = { href: `/puzzles/${next}` };
    if (state === "solved")
      return [h("a", { class: "button primary", ...onward }, "Next puzzle", icon("next")), playOut];
    if (state === "wrong") return playOut;
    return [
      h("button", { onclick: reveal }, icon("hint"), "Show the answer"),
      h("a", { class: "button", ...onward }, "Skip"),
    ];
  }
  const firstOf = (/** @type {number} */ level) => Math.floor((level * puzzleCount) / LEVELS.length) + 1;
  const level = LEVELS.filter((_, each) => firstOf(each) <= number).length - 1;
  const levelLink = (/** @type {string} */ name, /** @type {number} */ each) => {
    let first = firstOf(each);
    for (const solved = new Set(progress().solved); solved.has(first) && first + 1 < firstOf(each + 1);) first++;
    const range = h("small", {}, `${firstOf(each)}–${firstOf(each + 1) - 1}`);
    return h("a", { href: `/puzzles/${first}`, "aria-current": each === level && "true" }, name, range);
  };
  root.append(
    exerciseView(exercise, {
      heading: [h("h1", {}, `Puzzle ${number}`), h("small", {}, LEVELS[level])],
      task: "Find a winning move",
      praise: answers.length > 1 ? `Only ${answers.join(" and ")} do.` : "Every other move loses.",
      buttons,
      more: [
        h("nav", { class: "contents levels", "aria-label": "Levels" }, LEVELS.map(levelLink)),
        tally,
        h(
          "div",
          { class: "sharing" },
          h("a", { class: "button quiet", href: linkTo(position) }, icon("graph"), "Analyse"),
        ),
      ],
    }),
  );
}
