// The empty board of a setup, with what each side is after.

import { offerFor } from "../../api/catalogue.js";
import { diagram } from "../../sdk/board/board.js";
import { token } from "../../sdk/board/pieces.js";
import { h } from "../../sdk/dom.js";
import { SIDES } from "../../sdk/sides.js";
import { edgesOf } from "../../sdk/words.js";
import { boardName, sideName } from "../../ui/words.js";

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
