// Announces the game to screen readers, and plays its sounds.

import { announce } from "../../ui/notifications.js";
import { sound } from "../../ui/sounds.js";
import { sideName } from "../../ui/words.js";
import { rollInWords } from "./dice.js";
import { situation } from "./status.js";

/** @import { GameModel } from "../model.js" */

/** @param {GameModel} model */
export function narrate(model) {
  let told = { game: model.game, viewedPly: model.viewedPly, picked: "" };
  announce([rollInWords(model), ...situation(model).map(sentence)].join(" "));
  if (model.playing && model.game.moves.length <= 1) sound("start");

  model.watch(() => {
    const { game, viewedPly, picked } = model;
    const moved = game.nextPly > told.game.nextPly;
    if (moved || game.status !== told.game.status) {
      const [headline, why] = situation(model);
      const rolled = game.rolls.length > told.game.rolls.length;
      const parts = [
        moved && moveInWords(model, game.moves.length),
        rolled && rollInWords(model),
        sentence(headline),
        game.outcome && why,
      ];
      announce(parts.filter(Boolean).join(" "));
      sound(game.outcome ? "end" : "move");
    } else if (picked && picked !== told.picked) {
      announce(
        picked === "swap"
          ? "The swap is chosen. Press Enter to play it."
          : `${picked} is chosen. Press Enter to place it.`,
      );
    } else if (viewedPly !== told.viewedPly) {
      announce(viewedPly ? `Move ${viewedPly}. ${moveInWords(model, viewedPly)}` : "The empty board.");
    }
    told = { game, viewedPly, picked };
  });
}

/** @param {GameModel} model @param {number} ply */
function moveInWords(model, ply) {
  const { variant, moves, lastCell } = model.positions[ply];
  return `${sideName(variant, model.movers[ply - 1])} ${moves.at(-1) === "swap" ? "swapped to" : "played"} ${lastCell}.`;
}

/** @param {string} text */
const sentence = (text) => text.replace(/\.?$/, ".");
