// The tree of moves, with each variation indented under the move that it replaces.

import { token } from "../../sdk/board/pieces.js";
import { fill, focusOn, h } from "../../sdk/dom.js";
import { icon } from "../../ui/icons.js";
import { sideName } from "../../ui/words.js";

/** @import { AnalysisModel } from "./model.js" */
/** @import { Node } from "./tree.js" */

/** @param {AnalysisModel} model */
export function variations(model) {
  const onclick = (/** @type {Event} */ { target }) => {
    const button = target instanceof Element && target.closest("button");
    if (button) model.go(model.root.all[Number(button.value)]);
  };
  const tree = h("div", { class: "variations", role: "group", "aria-label": "Moves", onclick });
  const promote = h("button", { class: "quiet", onclick: () => model.promote() }, icon("promote"), "Make main line");
  const remove = h("button", { class: "quiet", onclick: () => model.deleteMove() }, icon("cross"), "Delete from here");
  let drawn = "";
  model.watch(() => {
    const { at, root, address } = model;
    if (drawn === address) return;
    drawn = address;
    const [focused, numbers] = [
      tree.contains(document.activeElement),
      new Map(root.all.map((node, index) => [node, index])),
    ];
    fill(
      tree,
      line(root, (node) => moveButton(model, node, numbers.get(node) ?? 0)),
    );
    if (focused) focusOn(`node-${numbers.get(at)}`);
    // Unlike `disabled`, this lets a button keep the focus.
    promote.setAttribute("aria-disabled", String(at.inMainLine));
    remove.setAttribute("aria-disabled", String(at === root));
    requestAnimationFrame(() => {
      const current = tree.querySelector("[aria-current]");
      tree.scrollTop = current instanceof HTMLElement ? current.offsetTop - tree.clientHeight / 2 : 0;
    });
  });
  return [tree, h("div", { class: "editing" }, promote, remove)];
}

/** What follows a node. @param {Node} node @param {(node: Node) => HTMLElement} button @returns {HTMLElement[]} */
function line({ children: [main, ...others] }, button) {
  if (!main) return [];
  const branches = others.map((other) => h("div", { class: "variation" }, button(other), line(other, button)));
  return [button(main), ...branches, ...line(main, button)];
}

/** @param {AnalysisModel} model @param {Node} node @param {number} number */
function moveButton({ at, root, start }, node, number) {
  const { ply, move, side } = node;
  const label = [`${ply}. ${move}`, side && sideName(start.variant, side), !node.inMainLine && "in a variation"];
  return h(
    "button",
    {
      id: `node-${number}`,
      value: number,
      "aria-label": label.filter(Boolean).join(", "),
      "aria-current": node === at && "step",
      // The arrow keys step along a line, so the Tab key need only reach the start of each.
      tabindex: node === at || node.parent === root || (node.parent?.children.length ?? 0) > 1 ? 0 : -1,
    },
    h("small", {}, `${ply}.`),
    side && token(side),
    move,
  );
}
