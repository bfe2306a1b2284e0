// The list of moves. Each is a button that shows the board after it.

import { token } from "../board/pieces.js";
import { classes, fill, focusOn, h } from "../ui/dom.js";
import { sideName } from "../ui/words.js";
import { JUDGEMENTS } from "./judgements.js";

/** @import { Table } from "./table.js" */

/** @param {Table} table */
export function moveList(table) {
  const list = h("ol", { class: "moves", "aria-label": "Moves" });
  let scrolledTo = -1;
  table.watch(() => {
    const focused = list.contains(document.activeElement);
    fill(
      list,
      table.game.moves.map((move, index) => h("li", {}, moveButton(table, move, index + 1))),
    );
    if (focused) focusOn(`move-${table.shown}`);
    if (scrolledTo !== table.shown) requestAnimationFrame(() => centre(list, table.shown));
    scrolledTo = table.shown;
  });
  // A review or a result takes some of the list's height.
  const resizes = new ResizeObserver(() => centre(list, table.shown));
  resizes.observe(list);
  table.signal.addEventListener("abort", () => resizes.disconnect());
  return list;
}

/** @param {Table} table @param {string} move @param {number} ply */
function moveButton(table, move, ply) {
  const side = table.movers[ply - 1];
  const judgement = JUDGEMENTS[table.review?.moves[ply - 1]?.judgement ?? "JUDGEMENT_UNSPECIFIED"];
  const losing = table.review?.lossCause === "LOSS_CAUSE_MOVE" && table.review.losingPly === ply;
  const label = [
    `${ply}. ${move}`,
    sideName(table.game.variant, side),
    judgement?.mark && judgement.name,
    losing && "the losing move",
  ];
  return h(
    "button",
    {
      id: `move-${ply}`,
      class: classes(losing && "losing"),
      "aria-label": label.filter(Boolean).join(", "),
      "aria-current": ply === table.shown && "step",
      tabindex: ply === (table.shown || 1) ? 0 : -1,
      onclick: () => table.show(ply),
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
