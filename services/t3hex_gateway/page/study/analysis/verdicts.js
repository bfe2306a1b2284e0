// Says who is on turn and what Zen makes of it, and offers the moves that the board cannot.

import { token } from "../../sdk/board/pieces.js";
import { outlookName } from "../../sdk/board/verdicts.js";
import { Refusal } from "../../sdk/connect.js";
import { classes, fill, h } from "../../sdk/dom.js";
import { otherSide } from "../../sdk/sides.js";
import { edgesOf, refusalInWords } from "../../sdk/words.js";
import { icon } from "../../ui/icons.js";
import { sideName } from "../../ui/words.js";
import { connectionOnShow } from "./board-view.js";

/** @import { AnalysisModel } from "./model.js" */

const BEST_MOVES = 4;

/** @param {AnalysisModel} model */
export function status(model) {
  const element = h("div", { role: "status" });
  model.watch(() => {
    const { mover, winner, zen } = model;
    const [headline, detail] = situation(model);
    const swapCell = !model.zenToMove && model.at.step?.swapCell;
    element.className = classes("status", "feedback", zen && mover && mover !== zen && "your-turn");
    const side = winner ?? mover;
    fill(
      element,
      side && token(side),
      h("div", {}, h("h1", {}, headline), h("p", {}, detail)),
      swapCell && h("button", { onclick: () => model.play("swap") }, icon("swap"), `Swap to ${swapCell}`),
      mover &&
        model.rollDue &&
        !zen &&
        h(
          "button",
          { id: "roll", onclick: () => model.turnRoll() },
          `${sideName(model.start.variant, otherSide(mover))} first`,
        ),
    );
  });
  return element;
}

/** @param {AnalysisModel} model @returns {[string, string]} */
function situation(model) {
  const { mover, winner, zen, survey, at } = model;
  const name = (/** @type {import("../../sdk/sides.js").Side} */ side) => sideName(model.start.variant, side);
  if (winner) {
    const who = !zen ? name(winner) : winner === zen ? "Zen" : "You";
    return [`${who} won`, `The chain joins ${edgesOf(winner)}.`];
  }
  if (!mover) return ["", ""];
  if (zen) {
    if (mover === zen && !model.zenToMove) return ["Zen to move", "Step forward, or choose its move."];
    return [model.zenToMove ? "Zen is thinking" : "Your turn", `You join ${edgesOf(otherSide(zen))}.`];
  }
  const headline = `${name(mover)} to move`;
  if (!model.wantsSurvey || survey instanceof Refusal) return [headline, `They join ${edgesOf(mover)}.`];
  if (!survey) return [headline, "Zen is thinking…"];
  const { verdict } = survey.outlook;
  if (verdict === "VERDICT_ESTIMATE")
    return [headline, `Zen estimates their chance at ${outlookName(survey.outlook)}.`];
  if (verdict === "VERDICT_PROVEN_WIN") return [headline, "Proven: they can force a win."];
  if (!at.ply && !model.start.start) return [headline, "With the swap, no opening wins by force."];
  return [headline, `Proven: ${name(otherSide(mover))} can force a win.`];
}

/** The best moves, and a sentence on the connection that the board shows. @param {AnalysisModel} model */
export function bestMoves(model) {
  const element = h("section", { class: "best", "aria-label": "Zen's verdicts" });
  model.watch(() => {
    const { survey, zenProblem } = model;
    element.hidden = !model.wantsSurvey && !zenProblem;
    if (survey instanceof Refusal || zenProblem) {
      const mayPass = survey instanceof Refusal && survey.reason !== "BOARD_NOT_OFFERED";
      return fill(
        element,
        h("p", { class: "problem", role: "alert" }, survey instanceof Refusal ? refusalInWords(survey) : zenProblem),
        mayPass && h("button", { onclick: () => model.askAgain() }, "Ask again"),
      );
    }
    const best = model.switches.verdicts && survey ? worthPlaying(survey) : [];
    fill(
      element,
      h(
        "div",
        { class: "candidates" },
        best.map((candidate) => candidateButton(model, candidate)),
      ),
      h("p", {}, survey && explanation(model)),
    );
  });
  return element;
}

/** A losing move is offered only when all of them lose. @param {Api.AnalysePositionResponse} survey */
function worthPlaying({ candidates }) {
  const alive = candidates.filter(({ outlook }) => outlook.verdict !== "VERDICT_PROVEN_LOSS");
  return (alive.length ? alive : candidates).slice(0, BEST_MOVES);
}

/** @param {AnalysisModel} model @param {Api.Candidate} candidate */
function candidateButton(model, { move, outlook }) {
  const listeners = {
    onclick: () => model.play(move),
    onpointerenter: (/** @type {PointerEvent} */ event) => event.pointerType === "mouse" && model.point(move),
    onpointerleave: () => model.point(""),
    onfocus: () => model.point(move),
    onblur: () => model.point(""),
  };
  const kind = classes(outlook.verdict === "VERDICT_PROVEN_WIN" && "wins");
  return h("button", { class: kind, ...listeners }, move, " ", h("small", {}, outlookName(outlook)));
}

/** @param {AnalysisModel} model */
function explanation(model) {
  const { connection, after } = connectionOnShow(model);
  if (!connection)
    return model.switches.verdicts && "A tick wins, a cross loses, and a number is Zen's estimate in percent.";
  const side = /** @type {import("../../sdk/sides.js").Side} */ (connection.side);
  const first = connection.key && `, starting with ${connection.key}`;
  const winners = sideName(model.start.variant, side);
  return `${after ? `After ${after}, ` : ""}${winners} join ${edgesOf(side)} within the shaded cells${first}.`;
}
