// The five-minute lesson, a step at each address. Zen judges every move, so no answer is scripted.

import { client } from "../../api/client.js";
import { Refusal } from "../../sdk/connect.js";
import { classes, h } from "../../sdk/dom.js";
import { asSide } from "../../sdk/sides.js";
import { exerciseView } from "../../study/exercise-view.js";
import { Exercise } from "../../study/exercise.js";
import { STEPS } from "../../study/lesson-steps.js";
import { progress, remember } from "../../study/progress.js";
import { replayed } from "../../study/stage.js";
import { icon } from "../../ui/icons.js";
import { go, setTitle } from "../../ui/router.js";

/** @type {import("../../ui/router.js").Screen} */
export async function lesson(root, signal, id) {
  if (!id) return go(`/lesson/${(progress().lessonStepsDone % STEPS.length) + 1}`, { replace: true });
  const number = Number(id);
  const step = STEPS[number - 1];
  if (!step) throw new Refusal("NO_SUCH_SCREEN", `The lesson's steps are numbered from 1 to ${STEPS.length}.`);
  setTitle(`Lesson: ${step.title}`);

  /** @param {Api.GameRecord} position */
  const zenMove = async (position) => (await client.call("BotService/ChooseMove", { position }, signal)).move;
  /** @type {import("../../study/exercise.js").Judge} */
  async function judge(position) {
    if (asSide((await replayed(position, signal)).steps.at(-1)?.winner)) return { wins: true };
    const { outlook } = await client.call("BotService/AnalysePosition", { position }, signal);
    const wins = outlook.chance < 0.5;
    return { wins, reply: wins && !step.playOut ? "" : await zenMove(position) };
  }
  const exercise = await Exercise.open(step.record, judge, signal);
  exercise.watch(() => {
    if (exercise.state === "solved") remember({ lessonStepsDone: Math.max(number, progress().lessonStepsDone) });
  });

  async function hint() {
    const position = exercise.record;
    const move = position.moves.length === step.record.moves.length ? step.answers[0] : await zenMove(position);
    if (exercise.record.moves.length === position.moves.length) exercise.showHint(move);
  }
  const onward = () =>
    number < STEPS.length
      ? h("a", { class: "button primary", href: `/lesson/${number + 1}` }, "Next", icon("next"))
      : [
          h("a", { class: "button primary", href: "/puzzles" }, "Solve puzzles"),
          h("a", { class: "button", href: "/" }, "Play a game"),
        ];
  root.append(
    exerciseView(exercise, {
      heading: [h("h1", {}, step.title), h("small", {}, `${number} of ${STEPS.length}`), h("p", {}, step.text)],
      task: step.task,
      praise: step.praise,
      buttons: () =>
        exercise.state === "solved"
          ? onward()
          : exercise.state !== "wrong" && h("button", { onclick: hint }, icon("hint"), "Hint"),
      more: contents(number),
    }),
  );
}

/** @param {number} current */
const contents = (current) =>
  h(
    "nav",
    { class: "contents", "aria-label": "Steps of the lesson" },
    STEPS.map(({ title }, index) =>
      h(
        "a",
        {
          href: `/lesson/${index + 1}`,
          class: classes(index < progress().lessonStepsDone && "done"),
          "aria-current": index + 1 === current && "step",
        },
        h("small", {}, index + 1),
        title,
      ),
    ),
  );
