// Draws a board. It shows what it is told, and knows nothing of whose move is legal.

import type * as Api from "../api.js";
import { LEFT_RIGHT, SIDES, type Side, TOP_BOTTOM, asSide, nameOfSide, of } from "../sides.js";
import { classes, fill, svg } from "../dom.js";
import { Geometry, STEP, between, cellAt } from "./geometry.js";
import { marksAbove, marksBelow } from "./marks.js";
import { colourOf, piece } from "./pieces.js";

export interface Scene {
  variant: string;
  size: number;
  topBottom: string[];
  leftRight: string[];
  /** For screen readers. */
  sideNames?: { topBottom: string; leftRight: string };
  last?: string;
  guarded?: string;
  chain?: string[];
  bridges?: boolean;
  numbers?: Map<string, number>;
  mover?: Side;
  /** What the mover may play. */
  legal?: string[];
  /** Where the mover's piece is being tried. */
  picked?: string;
  swap?: { from: string; to: string };
  /** Zen's choices, best first. */
  better?: string[];
  /** For the mover, by cell. */
  verdicts?: Map<string, Api.Outlook>;
  connection?: Api.Connection;
  /** A piece to mark as a wrong move. */
  mistake?: string;
}

const LABEL_OFFSET = 0.84;
const SMALLEST_TAP_PIXELS = 32;
const ZOOMED_PIXELS = 42;

/** Whether a board's cells may be too small for a finger, even when it stands upright. */
export const isLarge = (size: number) => size > 8;

export const sceneOf = (game: Api.Game): Scene => ({
  variant: game.variant,
  size: game.size,
  topBottom: game.topBottom.cells,
  leftRight: game.leftRight.cells,
  sideNames: { topBottom: nameOfSide(game, TOP_BOTTOM), leftRight: nameOfSide(game, LEFT_RIGHT) },
  last: game.lastCell,
  guarded: game.guardedCell,
  chain: game.outcome?.chain.length ? game.outcome.chain : undefined,
  mover: asSide(game.toMove),
  legal: game.legalMoves,
});

/** In reading order. */
export function emptyCells({ size, topBottom, leftRight }: Pick<Scene, "size" | "topBottom" | "leftRight">) {
  const taken = new Set([...topBottom, ...leftRight]);
  const cells = Array.from({ length: size * size }, (_, index) => cellAt(index % size, Math.floor(index / size)));
  return cells.filter((cell) => !taken.has(cell));
}

/** A board that is only looked at. With no label it is decoration. */
export function diagram(scene: Scene, label?: string) {
  const board = new Board(scene, { lettered: Boolean(label) });
  board.show(scene);
  board.element.setAttribute(label ? "role" : "aria-hidden", label ? "img" : "true");
  if (label) board.element.setAttribute("aria-label", label);
  return board.element;
}

export class Board {
  /** The cells, row by row. */
  readonly cells;
  readonly rows;
  /** Rings the cell that has the focus. */
  readonly cursor;
  readonly element;
  #below = svg("g");
  #pieces = svg("g");
  #above = svg("g");
  #geometry;
  #viewBox;
  #zoomed = false;

  constructor(
    { variant, size }: { variant: string; size: number },
    { upright = false, lettered = true }: { upright?: boolean; lettered?: boolean },
  ) {
    const geometry = (this.#geometry = new Geometry(size, upright));
    const { paths, viewBox } = geometry.frame();
    this.#viewBox = viewBox;
    const lines = [...Array(size).keys()];
    const hexagon = (name: string, scale: number) => svg("polygon", { class: name, points: geometry.hexagon(scale) });
    const drawCell = (cell: string) =>
      svg("g", { class: "cell", "data-cell": cell, transform: geometry.on(cell) }, hexagon("tile", 1));
    this.cells = lines.map((row) => lines.map((column) => drawCell(cellAt(column, row))));
    this.rows = this.cells.map((row) => svg("g", {}, row));
    this.cursor = hexagon("cursor", 0.98);
    const edges = paths.map((d, index) => svg("path", { class: `edge ${colourOf(SIDES[index % 2])}`, d }));
    this.element = svg(
      "svg",
      { class: classes("board", `variant-${variant}`, upright && "upright", isLarge(size) && "large"), viewBox },
      svg("g", { "aria-hidden": "true" }, edges, lettered && lines.map((line) => this.#labels(line))),
      this.rows,
      svg("g", { class: "marks", "aria-hidden": "true" }, this.#below, this.#pieces, this.#above, this.cursor),
    );
  }

  show(scene: Scene) {
    const geometry = this.#geometry;
    const owners = new Map(SIDES.flatMap((side) => of(scene, side).map((cell) => [cell, side] as const)));
    // Each cell keeps its place in the list, so that only a piece which has changed is drawn again.
    const pieces = this.cells.flat().map(({ dataset: { cell = "" } }) => {
      const side = owners.get(cell);
      const kind = scene.chain && (scene.chain.includes(cell) ? "winning" : "idle");
      const drawing = side && piece(side, { kind, label: scene.numbers?.get(cell) });
      return svg("g", { transform: geometry.on(cell), "data-piece": side && cell }, drawing);
    });
    fill(this.#below, marksBelow(geometry, scene));
    fill(this.#pieces, pieces);
    fill(this.#above, marksAbove(geometry, scene));
  }

  get zoomed() {
    return this.#zoomed;
  }

  /**
   * On a touch screen, enlarges small cells around one, which stays where it is, under the finger. A board that is
   * zoomed in already stays as it is. With "" it shows the whole board again.
   */
  zoomTo(cell: string) {
    if (Boolean(cell) === this.#zoomed) return;
    const cellPixels = STEP * (this.element.getScreenCTM()?.a ?? Infinity);
    const small = isLarge(this.#geometry.size) && cellPixels < SMALLEST_TAP_PIXELS;
    this.#zoomed = Boolean(cell) && small && matchMedia("(pointer: coarse)").matches;
    let box = this.#viewBox;
    if (this.#zoomed) {
      const [left, top, width, height] = box.split(" ").map(Number);
      const share = cellPixels / ZOOMED_PIXELS;
      box = [...between(this.#geometry.centre(cell), [left, top], share), width * share, height * share].join(" ");
    }
    this.element.setAttribute("viewBox", box);
    this.element.classList.toggle("zoomed", this.#zoomed);
  }

  moveCursor(cell: string) {
    this.cursor.setAttribute("transform", this.#geometry.on(cell));
  }

  /** A column's letter and a row's number, at both ends. */
  #labels(line: number) {
    return [-LABEL_OFFSET, this.#geometry.size - 1 + LABEL_OFFSET].flatMap((beyond) =>
      [this.#geometry.point(line, beyond), this.#geometry.point(beyond, line)].map(([x, y], isRow) =>
        svg("text", { class: "coordinate", x, y }, isRow ? line + 1 : cellAt(line, 0)[0]),
      ),
    );
  }
}
