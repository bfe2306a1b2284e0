// The list of moves. Each is a button that shows the board after it.

import { token } from "../../sdk/board/pieces.js";
import { classes, fill, focusOn, h } from "../../sdk/dom.js";
import { sideName } from "../../ui/words.js";
import { JUDGEMENTS } from "../review/judgements.js";

/** @import { GameModel } from "../model.js" */

/** @param {GameModel} model */
export function moveList(model) {
  const list = h("ol", { class: "moves", "aria-label": "Moves" });
  let scrolledTo = -1;
  model.watch(() => {
    const focused = list.contains(document.activeElement);
    fill(
      list,
      model.game.moves.map((move, index) => h("li", {}, moveButton(model, move, index + 1))),
    );
    if (focused) focusOn(`move-${model.viewedPly}`);
    if (scrolledTo !== model.viewedPly) requestAnimationFrame(() => centre(list, model.viewedPly));
    scrolledTo = model.viewedPly;
  });
  // A review or a result takes some of the list's height.
  const resizes = new ResizeObserver(() => centre(list, model.viewedPly));
  resizes.observe(list);
  model.signal.addEventListener("abort", () => resizes.disconnect());
  return list;
}

/** @param {GameModel} model @param {string} move @param {number} ply */
function moveButton(model, move, ply) {
  const side = model.movers[ply - 1];
  const judgement = JUDGEMENTS[model.review?.moves[ply - 1]?.judgement ?? "JUDGEMENT_UNSPECIFIED"];
  const losing = model.review?.lossCause === "LOSS_CAUSE_MOVE" && model.review.losingPly === ply;
  const label = [
    `${ply}. ${move}`,
    sideName(model.game.variant, side),
    judgement?.mark && judgement.name,
    losing && "the losing move",
  ];
  return h(
    "button",
    {
      id: `move-${ply}`,
      class: classes(losing && "losing"),
      "aria-label": label.filter(Boolean).join(", "),
      "aria-current": ply === model.viewedPly && "step",
      tabindex: ply === (model.viewedPly || 1) ? 0 : -1,
      onclick: () => model.show(ply),
    },
    h("small", {}, `${ply}.`),
    token(side),
    move,
    judgement?.mark && h("b", { class: judgement.kind }, judgement.mark),
  );
}

/** Scrolls the list, and never the page. @param {HTMLElement} list @param {number} ply */
function centre(list, ply) {
  const item = list.children[ply - 1];
  list.scrollTop = item instanceof HTMLElement ? item.offsetTop - list.clientHeight / 2 : 0;
}
