// A rating, game by game.

import { points } from "../../sdk/board/geometry.js";
import { svg } from "../../sdk/dom.js";
import { counted, day, signed } from "../../ui/words.js";

/** @import { Point } from "../../sdk/board/geometry.js" */

const [WIDTH, HEIGHT] = [400, 140];
const [LEFT, RIGHT, TOP, BOTTOM] = [40, WIDTH - 8, 10, HEIGHT - 24];
const MOST_DOTS = 50;

/** @param {Api.RatingChange[]} changes Oldest first; at least one. */
export function ratingChart(changes) {
  const ratings = [changes[0].rating - changes[0].change, ...changes.map((each) => each.rating)];
  const [low, high] = [Math.min(...ratings), Math.max(...ratings)];
  const y = (/** @type {number} */ rating) => BOTTOM - ((rating - low) / (high - low || 1)) * (BOTTOM - TOP);
  const line = ratings.map(
    (rating, index) => /** @type {Point} */ ([LEFT + (index / changes.length) * (RIGHT - LEFT), y(rating)]),
  );
  const level = (/** @type {number} */ rating) => [
    svg("line", { x1: LEFT, x2: RIGHT, y1: y(rating), y2: y(rating) }),
    svg("text", { x: LEFT - 6, y: y(rating) + 4, "text-anchor": "end" }, rating),
  ];
  const dots = changes.map(({ rating, change, endTime, voidReason }, index) =>
    svg(
      "circle",
      { cx: line[index + 1][0], cy: line[index + 1][1], r: 3.5 },
      svg("title", {}, `${rating} (${voidReason ? "voided" : signed(change)}), ${day(endTime)}`),
    ),
  );
  const [from, to] = [changes[0], changes[changes.length - 1]].map(({ endTime }) => day(endTime));
  const label = `The rating went from ${ratings[0]} to ${ratings.at(-1)} in ${counted(changes.length, "game")}.`;
  return svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    [low, Math.round((low + high) / 2), high].map(level),
    svg("polygon", { points: points([LEFT, BOTTOM], ...line, [RIGHT, BOTTOM]) }),
    svg("polyline", { points: points(...line) }),
    changes.length <= MOST_DOTS && dots,
    from !== to && svg("text", { x: LEFT, y: HEIGHT - 4 }, from),
    svg("text", { x: RIGHT, y: HEIGHT - 4, "text-anchor": "end" }, to),
  );
}
