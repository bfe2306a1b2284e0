// The rules in a page, with diagrams.

import { catalogue, ratedSizes } from "../api/catalogue.js";
import { diagram } from "../sdk/board/board.js";
import { h } from "../sdk/dom.js";
import { LEFT_RIGHT } from "../sdk/sides.js";
import { milliseconds } from "../sdk/time.js";
import { setTitle } from "../ui/router.js";
import { boardName } from "../ui/words.js";

/** @import { Scene } from "../sdk/board/board.js" */

const CHAIN = ["d1", "c2", "c3", "c4", "b5"];
const KEYS = [
  ["Arrows", "Move about the board while you play. Elsewhere, ← and → step through the moves."],
  ["c 3", "Type a cell's name to go to it."],
  ["Enter", "Show your piece there. Press it again to place the piece."],
  ["Esc", "Take the piece that you are trying off the board."],
];

/** @type {import("../ui/router.js").Screen} */
export function rules(root) {
  setTitle("Rules");
  const limit = milliseconds(catalogue.moveLimit) / 1000;
  const rated = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(ratedSizes().map(boardName));
  root.append(
    h("h1", {}, "How to play"),
    h("p", { class: "lead" }, "Or learn on the board, in the ", h("a", { href: "/lesson" }, "five-minute lesson"), "."),
    h(
      "div",
      { class: "rules" },
      section(
        "Join your two edges",
        figure("The Soldiers have joined top and bottom.", {
          topBottom: CHAIN,
          leftRight: ["b2", "d2", "d3", "b4"],
          chain: CHAIN,
        }),
        "Take turns to put a piece on any empty cell. Pieces never move. The purple Soldiers begin, and want an unbroken chain from top to bottom. The green T3rminators want one from left to right.",
        "The first chain wins, and a corner counts for both of its edges. There are no draws: the only way to stop a chain is to finish your own.",
      ),
      section(
        "The swap",
        figure("A Soldier on d2 would become a T3rminator on b4.", {
          topBottom: ["d2"],
          mover: LEFT_RIGHT,
          swap: { from: "d2", to: "b4" },
        }),
        "Moving first is an advantage. So instead of their first move, the T3rminators may swap: the Soldier leaves the board, and a T3rminator appears on its mirror image, with column and row exchanged.",
        "Then the Soldiers move again. Open too strongly, and your move will be taken from you.",
      ),
      section(
        "A tip: bridges",
        figure("Three bridges lead from top to bottom.", { topBottom: ["c2", "b4"], leftRight: ["d3"], bridges: true }),
        "Two pieces that share two empty neighbours are as good as joined. If your opponent takes one of the two, take the other. The same goes for a piece one step from its edge.",
        "Turn on “Ring bridges” in a game to see them.",
      ),
      section(
        "Dice Hex",
        figure("The centre is guarded.", {
          variant: "dice",
          size: 7,
          topBottom: ["e2", "c5"],
          leftRight: ["b4", "e4"],
          guarded: "d4",
        }),
        "Red joins top and bottom, Blue left and right, and there is no swap. In each turn both move once. Two dice each decide who goes first: the higher total does, and a tie is thrown again. So you may get two moves running.",
        "The centre may be taken only by a move that wins at once. Until then it joins nothing.",
      ),
      section(
        "Time and rating",
        null,
        `You have ${limit} seconds for each move, and in most games a bank for all your moves together. Run out of either and you lose. If you miss your first move, or resign before it, the game is aborted instead.`,
        `A T-3 Hex game on ${rated} against a player whom the server finds for you is rated: 6 points for a win, and 3 off for a loss. Everyone starts at 1000, on each board separately. Games against Zen or a friend, rematches and Dice Hex are not rated.`,
        "When you challenge someone at T-3 Hex, you choose the board and the clocks. A rematch exchanges the sides.",
      ),
      h(
        "section",
        { class: "card" },
        h("h2", {}, "By keyboard"),
        h(
          "dl",
          {},
          KEYS.map(([key, does]) => [h("dt", {}, h("kbd", {}, key)), h("dd", {}, does)]),
        ),
      ),
    ),
  );
}

/** @param {string} title @param {Element | null} picture @param {...string} paragraphs */
const section = (title, picture, ...paragraphs) =>
  h(
    "section",
    { class: "card" },
    h("h2", {}, title),
    picture,
    paragraphs.map((text) => h("p", {}, text)),
  );

/** @param {string} caption @param {Partial<Scene>} scene */
const figure = (caption, scene) =>
  h(
    "figure",
    {},
    diagram({ variant: "t3", size: 5, topBottom: [], leftRight: [], ...scene }, caption),
    h("figcaption", { "aria-hidden": "true" }, caption),
  );
