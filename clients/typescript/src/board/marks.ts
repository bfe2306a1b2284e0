// What is drawn on a board besides its pieces.

import { classes, svg } from "../dom.js";
import { bridgesIn } from "./bridges.js";
import { STEP, between, points } from "./geometry.js";
import { colourOf, piece } from "./pieces.js";
import { CROSS, shading, verdictMark } from "./verdicts.js";

import type { Side } from "../sides.js";
import type { Scene } from "./board.js";
import type { Geometry } from "./geometry.js";

const RING_RADIUS = 5.6;
const PATHS = {
  locked: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
  unlocked: "M6 11h12v9H6zM8.5 11V6.5a3.5 3.5 0 0 1 7 0",
};

export function marksBelow(geometry: Geometry, scene: Scene) {
  const { last, guarded, chain, connection } = scene;
  const taken = [...scene.topBottom, ...scene.leftRight];
  const inConnection = ({ side, gap }: { side: Side; gap: string[] }) =>
    side === connection?.side && gap.every((cell) => connection.cells.includes(cell));
  const bridges = scene.bridges ? bridgesIn(scene) : connection ? bridgesIn(scene).filter(inConnection) : [];
  return [
    connection && shading(geometry, connection),
    last && svg("polygon", { class: "last", transform: geometry.on(last), points: geometry.hexagon(0.9) }),
    guarded && !taken.includes(guarded) && guard(geometry, guarded, scene.legal?.includes(guarded)),
    chain && svg("polyline", { class: "chain", points: points(...chain.map((cell) => geometry.centre(cell))) }),
    bridges.map(({ side, gap }) => ring(geometry, gap, colourOf(side))),
  ];
}

export function marksAbove(geometry: Geometry, { mover, picked, swap, better = [], verdicts, mistake }: Scene) {
  const on = (cell: string, ...drawing: SVGElement[]) => svg("g", { transform: geometry.on(cell) }, drawing);
  const badge = { class: "wrong-move", transform: "translate(5 -5)" };
  return [
    [...(verdicts ?? [])].map(
      ([cell, outlook]) => cell !== "swap" && cell !== picked && on(cell, verdictMark(outlook)),
    ),
    mistake && on(mistake, svg("g", badge, svg("circle", { r: 3.6 }), svg("path", { d: CROSS }))),
    better.map((cell, rank) =>
      on(cell, svg("g", { class: "better" }, svg("circle", { r: 5.2 }), svg("text", {}, rank + 1))),
    ),
    mover && swap && on(swap.to, piece(mover, { kind: "swap-target" })),
    swap && swap.from !== swap.to && arrow(geometry, swap.from, swap.to),
    mover &&
      picked &&
      on(
        picked,
        svg("polygon", { class: `picked ${colourOf(mover)}`, points: geometry.hexagon(0.9) }),
        piece(mover, { kind: "ghost" }),
      ),
  ];
}

const guard = (geometry: Geometry, cell: string, open?: boolean) =>
  svg(
    "g",
    { class: classes("guard", open && "open"), transform: geometry.on(cell) },
    svg("polygon", { points: geometry.hexagon(0.9) }),
    svg("path", { d: open ? PATHS.unlocked : PATHS.locked, transform: "scale(.5) translate(-12 -12.5)" }),
  );

function ring(geometry: Geometry, gap: string[], colour: string) {
  const box = { x: -RING_RADIUS, y: -RING_RADIUS, width: STEP + 2 * RING_RADIUS, height: 2 * RING_RADIUS };
  const transform = `${geometry.on(gap[0])} rotate(${bearing(geometry, gap[0], gap[1])})`;
  return svg("rect", { class: `bridge ${colour}`, ...box, rx: RING_RADIUS, transform });
}

function arrow(geometry: Geometry, from: string, to: string) {
  const [start, end] = [geometry.centre(from), geometry.centre(to)];
  const margin = 6 / Math.hypot(end[0] - start[0], end[1] - start[1]);
  const tip = between(start, end, 1 - margin);
  return svg(
    "g",
    { class: "arrow" },
    svg("polyline", { points: points(between(start, end, margin), tip) }),
    svg("path", {
      d: "M-2.5-2.2 0 0-2.5 2.2",
      transform: `translate(${points(tip)}) rotate(${bearing(geometry, from, to)})`,
    }),
  );
}

/** In degrees. */
function bearing(geometry: Geometry, from: string, to: string) {
  const [start, end] = [geometry.centre(from), geometry.centre(to)];
  return (Math.atan2(end[1] - start[1], end[0] - start[0]) * 180) / Math.PI;
}
