// The empty board of a setup, with what each side is after.

import { offerFor } from "../../api/catalogue.js";
import { SIDES } from "../../api/sides.js";
import { diagram } from "../../board/board.js";
import { token } from "../../board/pieces.js";
import { h } from "../../ui/dom.js";
import { boardName, edgesOf, sideName } from "../../ui/words.js";

/** @param {Api.Setup} setup */
export function preview(setup) {
  const { variant, size } = setup;
  const scene = { variant, size, topBottom: [], leftRight: [], guarded: offerFor(setup)?.guardedCell };
  const goals = SIDES.map((side) => h("span", {}, token(side), h("b", {}, sideName(variant, side)), edgesOf(side)));
  return [
    diagram(scene, `An empty ${boardName(size)} board`),
    h("p", { class: "goals" }, goals, h("a", { href: "/rules" }, "How to play")),
  ];
}
