// A review as a graph: the two sides' shares of the chance to win, move by move.

import { points } from "../../sdk/board/geometry.js";
import { svg } from "../../sdk/dom.js";
import { SIDES, TOP_BOTTOM } from "../../sdk/sides.js";
import { sideName } from "../../ui/words.js";
import { JUDGEMENTS } from "./judgements.js";

/** @import { Point } from "../../sdk/board/geometry.js" */
/** @import { GameModel } from "../model.js" */

const [WIDTH, HEIGHT, MARGIN, KEY, CAPTION] = [320, 90, 7, 15, 18];

/** @param {GameModel} model @param {Api.Review} review */
export function graph(model, review) {
  const { moves, losingPly } = review;
  const [first] = moves;
  const opening = first.side === TOP_BOTTOM ? first.before.chance : 1 - first.before.chance;
  const step = (WIDTH - 2 * MARGIN) / moves.length;
  const line = [opening, ...moves.map((move) => move.topBottomChance)].map(
    (chance, ply) => /** @type {Point} */ ([MARGIN + ply * step, MARGIN + (1 - chance) * (HEIGHT - 2 * MARGIN)]),
  );
  const area = (/** @type {number} */ y) =>
    points([0, y], [0, line[0][1]], ...line, [WIDTH, line[moves.length][1]], [WIDTH, y]);
  const dot = (/** @type {number} */ ply, /** @type {string} */ kind, r = 3) =>
    svg("circle", { class: `dot ${kind}`, cx: line[ply][0], cy: line[ply][1], r });
  const [upper, lower] = SIDES.map((side) => `${sideName(model.game.variant, side)} ahead`);
  const culprit = review.lossCause === "LOSS_CAUSE_ROLL" ? "Losing roll" : "Losing move";
  const caption = losingPly
    ? `${culprit}: ${review.lossCause === "LOSS_CAUSE_ROLL" ? "before " : ""}${losingPly}. ${moves[losingPly - 1].move}`
    : "";

  const seek = (/** @type {PointerEvent} */ event) => {
    const box = element.getBoundingClientRect();
    if (event.buttons) model.show(Math.round((((event.clientX - box.left) / box.width) * WIDTH - MARGIN) / step));
  };
  const cursor = svg("line", { class: "now", y2: HEIGHT });
  const element = svg(
    "svg",
    {
      class: "graph",
      viewBox: `0 ${-KEY} ${WIDTH} ${KEY + HEIGHT + (losingPly && CAPTION)}`,
      role: "img",
      "aria-label": `Each side's chance of winning, move by move. ${caption}`,
      onpointerdown: seek,
      onpointermove: seek,
    },
    svg("polygon", { class: "share left-right", points: area(0) }),
    svg("polygon", { class: "share top-bottom", points: area(HEIGHT) }),
    svg("line", { class: "even", x2: WIDTH, y1: HEIGHT / 2, y2: HEIGHT / 2 }),
    svg("text", { class: "side", y: -5 }, `↑ ${upper}`),
    svg("text", { class: "side", x: WIDTH, y: -5, "text-anchor": "end" }, `↓ ${lower}`),
    svg("polyline", { points: points(...line) }),
    cursor,
    moves.map(({ ply, judgement }) => JUDGEMENTS[judgement]?.mark && dot(ply, JUDGEMENTS[judgement].kind ?? "")),
    losingPly > 0 && [
      svg("line", { class: "culprit", x1: line[losingPly][0], x2: line[losingPly][0], y2: HEIGHT + 4 }),
      dot(losingPly, "loss", 5),
      svg(
        "text",
        { class: "caption", x: Math.min(Math.max(line[losingPly][0], 75), WIDTH - 75), y: HEIGHT + CAPTION - 3 },
        caption,
      ),
    ],
  );
  model.watch(() => cursor.setAttribute("transform", `translate(${line[model.viewedPly][0]})`));
  return element;
}
