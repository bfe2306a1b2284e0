// Tells the game aloud: to screen readers in words, and to everyone in a few notes.

import { sideName } from "../ui/words.js";
import { announce } from "../ui/notices.js";
import { sound } from "../ui/sounds.js";
import { rollInWords } from "./dice.js";
import { situation } from "./status.js";

/** @import { Table } from "./table.js" */

/** @param {Table} table */
export function narrate(table) {
  let told = { game: table.game, shown: table.shown, picked: "" };
  announce([rollInWords(table), ...situation(table).map(sentence)].join(" "));
  if (table.playing && table.game.moves.length <= 1) sound("start");

  table.watch(() => {
    const { game, shown, picked } = table;
    const moved = game.nextPly > told.game.nextPly;
    if (moved || game.status !== told.game.status) {
      const [headline, why] = situation(table);
      const rolled = game.rolls.length > told.game.rolls.length;
      const parts = [
        moved && moveInWords(table, game.moves.length),
        rolled && rollInWords(table),
        sentence(headline),
        game.outcome && why,
      ];
      announce(parts.filter(Boolean).join(" "));
      sound(game.outcome ? "end" : "move");
    } else if (picked && picked !== told.picked) {
      announce(`${picked} is chosen. Press Enter to place it.`);
    } else if (shown !== told.shown) {
      announce(shown ? `Move ${shown}. ${moveInWords(table, shown)}` : "The empty board.");
    }
    told = { game, shown, picked };
  });
}

/** @param {Table} table @param {number} ply */
function moveInWords(table, ply) {
  const { variant, moves, lastCell } = table.positions[ply];
  return `${sideName(variant, table.movers[ply - 1])} ${moves.at(-1) === "swap" ? "swapped to" : "played"} ${lastCell}.`;
}

/** @param {string} text */
const sentence = (text) => text.replace(/\.?$/, ".");
