// Draws what Zen says of a position: its verdict on each cell, and the connection behind a proof.

import type * as Api from "../api.js";
import { svg } from "../dom.js";
import { asSide } from "../sides.js";
import { colourOf } from "./pieces.js";

import type { Geometry } from "./geometry.js";

const TICK = "M-2.2.1-.6 1.8 2.3-1.7";
export const CROSS = "M-1.5-1.5l3 3M1.5-1.5l-3 3";

/** An estimate is never shown as certain. */
const percentage = (chance: number) => Math.min(Math.max(Math.round(chance * 100), 1), 99);

export function outlookName({ chance, verdict }: Api.Outlook) {
  if (verdict === "VERDICT_ESTIMATE") return `${percentage(chance)}%`;
  return verdict === "VERDICT_PROVEN_WIN" ? "wins" : "loses";
}

/** Drawn around the origin. */
export function verdictMark({ chance, verdict }: Api.Outlook) {
  if (verdict === "VERDICT_PROVEN_LOSS") return svg("path", { class: "verdict loses", d: CROSS });
  if (verdict === "VERDICT_PROVEN_WIN")
    return svg("g", { class: "verdict wins" }, svg("circle", { r: 4.6 }), svg("path", { d: TICK }));
  return svg(
    "g",
    { class: "verdict estimate" },
    svg("circle", { r: 5, "fill-opacity": (0.55 * chance ** 2).toFixed(2) }),
    svg("text", {}, percentage(chance)),
  );
}

export function shading(geometry: Geometry, { side, stones, cells, key }: Api.Connection) {
  const winner = asSide(side);
  const shade = (cell: string) =>
    svg("polygon", {
      class: cell === key ? "key" : undefined,
      transform: geometry.on(cell),
      points: geometry.hexagon(cell === key ? 0.9 : 0.97),
    });
  return winner && svg("g", { class: `carrier ${colourOf(winner)}` }, [...stones, ...cells].map(shade));
}
