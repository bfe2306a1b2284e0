// Zen's review of a game that is over: asking for it, and what it says of the move on show.

import { zenKnows } from "../../api/catalogue.js";
import { client } from "../../api/client.js";
import { token } from "../../sdk/board/pieces.js";
import { Refusal } from "../../sdk/connect.js";
import { fill, h } from "../../sdk/dom.js";
import { asSide, otherSide } from "../../sdk/sides.js";
import { refusalInWords } from "../../sdk/words.js";
import { linkTo } from "../../study/analysis/links.js";
import { icon } from "../../ui/icons.js";
import { announce } from "../../ui/notifications.js";
import { boardName, percent, signed } from "../../ui/words.js";
import { graph } from "./graph.js";
import { JUDGEMENTS } from "./judgements.js";

/** @import { GameModel } from "../model.js" */

/** In the address, so that a reload or a link shows the review again. */
const REVIEWED = "#review";

/** @param {GameModel} model */
export function reviewPanel(model) {
  const element = h("section", { class: "review", "aria-label": "Zen's review", tabindex: -1 });
  const analyse = h("a", { class: "button" }, "Analyse");
  let offered = false;

  /** @param {string} [refusal] */
  const offer = (refusal) =>
    element.replaceChildren(
      h(
        "div",
        { class: "actions" },
        zenKnows(model.game)
          ? h("button", { onclick: ask }, icon("graph"), "Review with Zen")
          : h("small", {}, `Zen cannot review ${boardName(model.game.size)}.`),
        analyse,
      ),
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
      return offer(refusalInWords(error));
    }
    if (!model.review) return offer();
    history.replaceState(history.state, "", REVIEWED);
    element.replaceChildren(
      graph(model, model.review),
      remark(model, model.review),
      h("p", { class: "summary" }, model.review.summary),
      h("div", { class: "actions" }, retry(model, model.review), analyse),
    );
    element.scrollIntoView({ block: "end" });
    announce(model.review.summary);
  }
  model.watch(() => {
    if (!model.game.outcome || !model.game.moves.length) return;
    analyse.href = linkTo(model.game, { ply: model.viewedPly });
    if (offered) return;
    offered = true;
    return location.hash === REVIEWED && zenKnows(model.game) ? ask() : offer();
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
    const { ply, move, before, after, betterMoves, luck, comment } = judged;
    const judgement = JUDGEMENTS[judged.judgement];
    // Every opening is lost to perfect play, which says nothing about this one.
    const isOpening = ply === 1 && before.verdict === "VERDICT_PROVEN_LOSS";
    const details = [
      comment,
      betterMoves.length > 0 &&
        !comment.includes(betterMoves[0].move) &&
        `Better: ${betterMoves.map((each) => each.move).join(", ")}.`,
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
        !isOpening && h("span", {}, `${outlook(before)} → ${outlook(after)}`),
      ),
      h("p", { class: "comment" }, details.filter(Boolean).join(" ")),
    );
  });
  return element;
}

/**
 * Plays on against Zen from before the move that lost the game, or from before the player's own move on show if that
 * had a better one.
 * @param {GameModel} model @param {Api.Review} review
 */
function retry(model, { moves, retryPly }) {
  const link = h("a", { class: "button primary" });
  const student = model.you ?? moves[retryPly - 1]?.side;
  model.watch(() => {
    const viewed = moves[model.viewedPly - 1];
    const judged = viewed?.side === student && viewed?.betterMoves.length ? viewed : moves[retryPly - 1];
    const side = asSide(judged?.side);
    link.hidden = !side;
    if (!side) return;
    link.href = linkTo(model.game, { ply: judged.ply - 1, zen: otherSide(side) });
    fill(link, icon("again"), `Try move ${judged.ply} again`);
  });
  return link;
}

/** An estimate is never shown as certain. @param {Api.Outlook} outlook */
function outlook({ chance, verdict }) {
  if (verdict === "VERDICT_ESTIMATE") return percent(Math.min(Math.max(chance, 0.01), 0.99));
  return verdict === "VERDICT_PROVEN_WIN" ? "won" : "lost";
}
