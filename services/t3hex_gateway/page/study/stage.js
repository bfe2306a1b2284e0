// The board of a study screen, and what a replayed record puts on it.

import { client } from "../api/client.js";
import { Grid } from "../sdk/board/grid.js";
import { colourOf } from "../sdk/board/pieces.js";
import { classes, h } from "../sdk/dom.js";
import { LEFT_RIGHT, TOP_BOTTOM, asSide, of } from "../sdk/sides.js";
import { notify } from "../ui/notifications.js";
import { preferences } from "../ui/preferences.js";
import { sideName } from "../ui/words.js";

/** @import { Scene } from "../sdk/board/board.js" */
/** @typedef {Pick<Api.GameRecord, "variant" | "size" | "start">} Start */

const PHONE = matchMedia("(max-width: 560px) and (max-aspect-ratio: 3/5)");
/** On a tall phone, a larger board has bigger cells when it stands upright. */
const LARGEST_FLAT = 7;

/** @param {(cell: string) => unknown} choose @param {AbortSignal} signal */
export function stage(choose, signal) {
  const element = h("div");
  /** @type {{grid: Grid, shape: string, scene: Scene, steered: boolean} | undefined} */
  let shown;

  /** A scene with legal moves invites one. @param {Scene} scene @param {boolean} steered */
  function show(scene, steered) {
    const upright = PHONE.matches && preferences.now.upright && scene.size > LARGEST_FLAT;
    const shape = [scene.variant, scene.size, upright].join();
    const grid = shown?.shape === shape ? shown.grid : new Grid(scene, upright, (cell) => cell && choose(cell), notify);
    if (grid !== shown?.grid) element.replaceChildren(grid.element);
    shown = { grid, shape, scene, steered };
    grid.steered = steered;
    grid.show(scene);
    element.className = classes(
      "stage",
      Boolean(scene.legal?.length) && "your-move",
      scene.mover && colourOf(scene.mover),
    );
  }
  PHONE.addEventListener("change", () => shown && show(shown.scene, shown.steered), { signal });
  return { element, show, focus: () => shown?.grid.focus() };
}

/** @param {Api.Request<Api.GameRecord>} record @param {AbortSignal} signal */
export const replayed = (record, signal) => client.call("BotService/ReplayGame", { record }, signal);

/** The board after the last of these steps. @param {Start} start @param {Api.ReplayStep[]} steps @returns {Scene} */
export function sceneAfter({ variant, size, start }, steps) {
  const stones = { topBottom: new Set(start?.topBottom), leftRight: new Set(start?.leftRight) };
  for (const { side, cell, vacatedCell } of steps) {
    for (const each of Object.values(stones)) each.delete(vacatedCell);
    const mover = asSide(side);
    if (mover) of(stones, mover).add(cell);
  }
  const last = steps.at(-1);
  return {
    variant,
    size,
    topBottom: [...stones.topBottom],
    leftRight: [...stones.leftRight],
    sideNames: { topBottom: sideName(variant, TOP_BOTTOM), leftRight: sideName(variant, LEFT_RIGHT) },
    last: last?.cell,
    chain: last?.chain.length ? last.chain : undefined,
    mover: asSide(last?.toMove),
    swap: last?.swapCell ? { from: last.cell, to: last.swapCell } : undefined,
  };
}
