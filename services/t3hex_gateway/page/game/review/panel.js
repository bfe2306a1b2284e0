// Zen's review of a game that is over: asking for it, and what it says of the move on show.

import { client } from "../../api/client.js";
import { token } from "../../sdk/board/pieces.js";
import { Refusal } from "../../sdk/connect.js";
import { fill, h } from "../../sdk/dom.js";
import { asSide } from "../../sdk/sides.js";
import { icon } from "../../ui/icons.js";
import { announce } from "../../ui/notifications.js";
import { percent, signed } from "../../ui/words.js";
import { graph } from "./graph.js";
import { JUDGEMENTS } from "./judgements.js";

/** @import { GameModel } from "../model.js" */

/** In the address, so that a reload or a link shows the review again. */
const REVIEWED = "#review";

/** @param {GameModel} model */
export function reviewPanel(model) {
  const element = h("section", { class: "review", "aria-label": "Zen's review", tabindex: -1 });
  let offered = false;

  /** @param {string} [refusal] */
  const offer = (refusal) =>
    element.replaceChildren(
      h("button", { onclick: ask }, icon("graph"), "Review with Zen"),
      ...(refusal ? [h("p", { class: "problem", role: "alert" }, refusal)] : []),
    );
  async function ask() {
    const progress = h("progress", { "aria-label": "Moves judged" });
    const cancelled = new AbortController();
    const cancel = h("button", { onclick: () => cancelled.abort() }, "Cancel the review");
    element.replaceChildren(h("p", {}, "Zen is reviewing the game…"), progress, cancel);
    element.focus({ preventScroll: true });
    try {
      await fetchReview(model, progress, AbortSignal.any([model.signal, cancelled.signal]));
    } catch (error) {
      if (cancelled.signal.aborted) {
        history.replaceState(history.state, "", location.pathname + location.search);
        offer();
        return element.focus({ preventScroll: true });
      }
      if (!(error instanceof Refusal)) throw error;
      return offer(error.message);
    }
    if (!model.review) return offer();
    history.replaceState(history.state, "", REVIEWED);
    element.replaceChildren(
      graph(model, model.review),
      remark(model, model.review),
      h("p", { class: "summary" }, model.review.summary),
    );
    element.scrollIntoView({ block: "end" });
    announce(model.review.summary);
  }
  model.watch(() => {
    if (offered || !model.game.outcome || !model.game.moves.length) return;
    offered = true;
    return location.hash === REVIEWED ? ask() : offer();
  });
  return element;
}

/** @param {GameModel} model @param {HTMLProgressElement} bar @param {AbortSignal} signal */
async function fetchReview(model, bar, signal) {
  for await (const { progress, review } of client.stream(
    "BotService/ReviewGame",
    { gameId: model.game.gameId },
    signal,
  )) {
    if (progress?.moveCount) bar.value = progress.judgedMoveCount / progress.moveCount;
    if (review) model.setReview(review);
  }
}

/** @param {GameModel} model @param {Api.Review} review */
function remark(model, review) {
  const element = h("div", { class: "remark", "aria-live": "polite" });
  model.watch(() => {
    const judged = review.moves[model.viewedPly - 1];
    const side = asSide(judged?.side);
    if (!side) return fill(element, h("p", {}, "Step through the moves to see what Zen thinks of each."));
    const { ply, move, before, after, betterMoves, luck } = judged;
    const judgement = JUDGEMENTS[judged.judgement];
    const details = [
      betterMoves.length > 0 && `Better: ${betterMoves.map((each) => each.move).join(", ")}.`,
      Math.abs(luck) >= 0.01 && `The roll before it: ${signed(Math.round(luck * 100))}%.`,
    ];
    fill(
      element,
      h(
        "p",
        {},
        token(side),
        h("b", {}, `${ply}. ${move}`),
        h("b", { class: judgement?.kind }, judgement?.name),
        h("span", {}, `${outlook(before)} → ${outlook(after)}`),
      ),
      h("p", {}, details.filter(Boolean).join(" ")),
    );
  });
  return element;
}

/** An estimate is never shown as certain. @param {Api.Outlook} outlook */
function outlook({ chance, verdict }) {
  if (verdict === "VERDICT_ESTIMATE") return percent(Math.min(Math.max(chance, 0.01), 0.99));
  return verdict === "VERDICT_PROVEN_WIN" ? "won" : "lost";
}
