// How a game's state is put into words.

import type * as Api from "./api.js";
import { type Side, TOP_BOTTOM, asSide } from "./sides.js";

export const edgesOf = (side: Side) => (side === TOP_BOTTOM ? "top and bottom" : "left and right");

export function howItEnded(game: Api.Game, nameOf: (side: Side) => string) {
  const side = asSide(game.outcome?.endedBy);
  if (!side) return "An operator stopped the game.";
  const who = nameOf(side);
  const won = game.status === "GAME_STATUS_FINISHED";
  if (game.outcome?.reason === "END_REASON_CHAIN") return `${who} joined ${edgesOf(side)}.`;
  if (game.outcome?.reason === "END_REASON_TIME") return `${who} ran out of time.`;
  return won ? `${who} resigned.` : `${who} left before moving.`;
}
