// An analysis as an address, which holds all of it: /analysis#size=6&moves=c3,d4(e2,b4),b5&at=2

import { catalogue } from "../../api/catalogue.js";
import { Refusal } from "../../sdk/connect.js";
import { LEFT_RIGHT, SIDES, TOP_BOTTOM, asSide } from "../../sdk/sides.js";
import { Node } from "./tree.js";

/** @import { Side } from "../../sdk/sides.js" */
/** @import { Start } from "../stage.js" */

/**
 * `zen` is the side that Zen plays, if the player is playing on against it.
 * @typedef {{start: Start, root: Node, at: Node, zen?: Side, calm?: boolean}} Study
 */

const MOST_MOVES = 2000;
const WORDS = { [TOP_BOTTOM]: "top-bottom", [LEFT_RIGHT]: "left-right" };

/** The dice decide who moves in Dice Hex, so its links write the moves of left and right in capitals. @param {Start} start */
export const hasDice = ({ variant }) => variant === "dice";

/** @param {Study} study */
export function addressOf({ start, root, at, zen, calm }) {
  const stones = start.start;
  const fields = {
    variant: start.variant !== catalogue.variants[0].variant && start.variant,
    size: start.size,
    "top-bottom": stones?.topBottom.join(),
    "left-right": stones?.leftRight.join(),
    first: stones && WORDS[asSide(stones.toMove) ?? TOP_BOTTOM],
    moves: written(root, hasDice(start)),
    zen: zen && WORDS[zen],
    level: zen && calm && "calm",
    // It is last, because programs that find links in text drop a closing bracket from their end.
    at: root.children.length && String(root.all.indexOf(at)),
  };
  const pairs = Object.entries(fields).filter(([, value]) => value);
  return `/analysis#${pairs.map((pair) => pair.join("=")).join("&")}`;
}

/** The address of a record's analysis, at its end unless a ply is given. @param {Api.GameRecord} record @param {{ply?: number, zen?: Side}} [options] */
export function linkTo({ variant, size, start, moves, rolls }, { ply = moves.length, zen } = {}) {
  const root = new Node();
  let end = root;
  for (const move of moves) {
    const decisive = rolls[end.ply >> 1]?.throws.at(-1);
    const leader = decisive && Number(sum(decisive.leftRight) > sum(decisive.topBottom));
    end = end.add(move, leader === undefined ? undefined : SIDES[(leader + end.ply) % 2]);
  }
  return addressOf({ start: { variant, size, start }, root, at: end.path[ply] ?? end, zen });
}

/** Only the server can tell whether the moves are legal. @param {string} hash @returns {Study} */
export function studyAt(hash) {
  const fields = new URLSearchParams(hash.slice(1));
  const variant = catalogue.variants.find((each) => each.variant === (fields.get("variant") ?? each.variant));
  if (!variant) throw broken("It names a game that is not played here.");
  if (!/^([1-9]\d?)?$/.test(fields.get("size") ?? "")) throw broken("Its size is not that of a board.");

  /** @param {string} name */
  function side(name) {
    const named = SIDES.find((each) => WORDS[each] === fields.get(name));
    if (fields.has(name) && !named) throw broken(`Its "${name}" must be top-bottom or left-right.`);
    return named;
  }
  const [topBottom, leftRight] = SIDES.map((each) => fields.get(WORDS[each])?.toLowerCase().match(/[^,]+/g) ?? []);
  const isSetUp = side("first") || topBottom.length || leftRight.length;
  /** @type {Start} */
  const start = {
    variant: variant.variant,
    size: Number(fields.get("size") || variant.defaultSize),
    start: isSetUp ? { topBottom, leftRight, toMove: side("first") ?? TOP_BOTTOM } : undefined,
  };
  const root = parsed(fields.get("moves") ?? "", hasDice(start));
  const at = root.all[Number(fields.get("at") ?? NaN)] ?? root.end;
  return { start, root, at, zen: side("zen"), calm: fields.get("level") === "calm" };
}

/** As in chess, a variation stands in brackets after the move that it replaces. @param {Node} node @param {boolean} dice @returns {string} */
function written(node, dice) {
  const word = (/** @type {Node} */ { move, side }) => (dice && side === LEFT_RIGHT ? move.toUpperCase() : move);
  const joined = (/** @type {string[]} */ ...parts) => parts.filter(Boolean).join();
  const [main, ...others] = node.children;
  if (!main) return "";
  const variations = others.map((other) => `(${joined(word(other), written(other, dice))})`);
  return joined(word(main) + variations.join(""), written(main, dice));
}

/** @param {string} text @param {boolean} dice */
function parsed(text, dice) {
  const words = text.match(/[()]|[^(),\s]+/g) ?? [];
  if (words.length > MOST_MOVES) throw broken(`It has more than ${MOST_MOVES} moves.`);
  const root = new Node();
  /** @type {Node[]} */
  const suspended = [];
  /** @type {Node | undefined} */
  let node = root;
  for (const word of words) {
    const move = word.toLowerCase();
    if (word === "(" && node) suspended.push(node);
    if (word === "(" || word === ")") node = word === "(" ? node?.parent : suspended.pop();
    else node = node?.add(move, dice ? (word === move ? TOP_BOTTOM : LEFT_RIGHT) : undefined);
    if (!node) break;
  }
  if (!node || suspended.length) throw broken("Its brackets do not match, so it may have been cut short.");
  return root;
}

/** @param {number[]} dice */
const sum = (dice) => dice.reduce((total, die) => total + die, 0);

/** @param {string} why */
const broken = (why) => new Refusal("BAD_LINK", `This link cannot be read. ${why}`);
