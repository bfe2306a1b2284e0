// The moves of an analysis as a tree. A node's first child is its main line, and the others are variations.

/** @import { Side } from "../../sdk/sides.js" */

export class Node {
  ply = 0;
  /** @type {Node[]} */
  children = [];
  /** What the server says that the move does. @type {Api.ReplayStep | undefined} */
  step;
  /** In Dice Hex, the side that wins the roll that follows this move. @type {Side | undefined} */
  leader;

  /** The root has no parent and no move. @param {Node} [parent] @param {string} [move] @param {Side} [side] */
  constructor(parent, move = "", side) {
    this.parent = parent;
    this.move = move;
    this.side = side;
    this.ply = parent ? parent.ply + 1 : 0;
  }

  /** From the root to this node. @returns {Node[]} */
  get path() {
    return [...(this.parent?.path ?? []), this];
  }

  /** The end of the main line from here. @returns {Node} */
  get end() {
    return this.children[0]?.end ?? this;
  }

  /** This node and all after it, each before its children. @returns {Node[]} */
  get all() {
    return [this, ...this.children.flatMap((child) => child.all)];
  }

  get inMainLine() {
    return this.path.every((node) => !node.parent || node.parent.children[0] === node);
  }

  /** Only in Dice Hex can the side tell two children apart. @param {string} move @param {Side} [side] */
  find(move, side) {
    return this.children.find((child) => child.move === move && (!side || child.side === side));
  }

  /** Returns the child with this move, which is added if it is new. @param {string} move @param {Side} [side] */
  add(move, side) {
    return this.find(move, side) ?? this.children[this.children.push(new Node(this, move, side)) - 1];
  }

  remove() {
    if (this.parent) this.parent.children = this.parent.children.filter((child) => child !== this);
  }

  promote() {
    for (const node of this.path) {
      node.remove();
      node.parent?.children.unshift(node);
    }
  }
}
