// The editor in which a player puts stones on a board of any size, and says who is to move.

import { catalogue } from "../../api/catalogue.js";
import { emptyCells } from "../../sdk/board/board.js";
import { token } from "../../sdk/board/pieces.js";
import { h } from "../../sdk/dom.js";
import { SIDES, TOP_BOTTOM, of } from "../../sdk/sides.js";
import { boardName, sideName } from "../../ui/words.js";
import { sceneAfter, stage } from "../stage.js";
import { linkTo } from "./links.js";

/** @import { Scene } from "../../sdk/board/board.js" */
/** @import { Side } from "../../sdk/sides.js" */

const SIZES = [3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 19];

/**
 * Starts from a scene's stones. `finish` gets the address of the new position, or nothing if it was cancelled.
 * @param {Scene} scene @param {(address?: string) => unknown} finish @param {AbortSignal} signal
 */
export function settingUp(scene, finish, signal) {
  const { variant } = catalogue.variants[0];
  const stones = new Map(SIDES.flatMap((side) => of(scene, side).map((cell) => [cell, side])));
  /** @type {{size: number, placing: Side, toMove: Side}} */
  const draft = { size: scene.size, placing: TOP_BOTTOM, toMove: scene.mover ?? TOP_BOTTOM };
  const everyCell = () => emptyCells({ size: draft.size, topBottom: [], leftRight: [] });

  /** Stones that a smaller board leaves out come back with a larger one. @returns {Api.GameRecord} */
  function record() {
    const [topBottom, leftRight] = SIDES.map((side) => everyCell().filter((cell) => stones.get(cell) === side));
    const isOrdinary = !topBottom.length && !leftRight.length && draft.toMove === TOP_BOTTOM;
    const start = isOrdinary ? undefined : { topBottom, leftRight, toMove: draft.toMove };
    return { variant, size: draft.size, start, moves: [], rolls: [] };
  }
  const board = stage((cell) => {
    if (stones.get(cell) === draft.placing) stones.delete(cell);
    else stones.set(cell, draft.placing);
    draw();
  }, signal);
  const draw = () => board.show({ ...sceneAfter(record(), []), mover: draft.placing, legal: everyCell() }, true);

  /** @param {"placing" | "toMove"} name @param {string} legend */
  const sides = (name, legend) =>
    h(
      "fieldset",
      {},
      h("legend", {}, legend),
      SIDES.map((side) => {
        const onchange = () => ((draft[name] = side), draw());
        const radio = h("input", { type: "radio", name, checked: draft[name] === side, onchange });
        return h("label", {}, radio, token(side), sideName(variant, side));
      }),
    );
  /** @type {HTMLSelectElement} */
  const size = h(
    "select",
    { "aria-label": "Board size", onchange: () => ((draft.size = Number(size.value)), draw()) },
    [...new Set([...SIZES, scene.size])]
      .sort((one, other) => one - other)
      .map((each) => h("option", { value: each, selected: each === draft.size }, boardName(each))),
  );
  const clear = () => {
    stones.clear();
    draw();
  };
  draw();
  return h(
    "div",
    { class: `game study editor variant-${variant}` },
    h("div", { class: "arena" }, board.element),
    h(
      "div",
      { class: "panel" },
      h(
        "div",
        { class: "briefing" },
        h("h1", { tabindex: -1 }, "Set up a position"),
        h("p", {}, "Choose a cell to put a stone there, and again to take it off."),
      ),
      sides("placing", "Stones to place"),
      sides("toMove", "Side to move"),
      h("div", { class: "actions" }, size, h("button", { onclick: clear }, "Clear the board")),
      h(
        "div",
        { class: "actions" },
        h("button", { onclick: () => finish() }, "Cancel"),
        h("button", { class: "primary", onclick: () => finish(linkTo(record())) }, "Analyse"),
      ),
    ),
  );
}
