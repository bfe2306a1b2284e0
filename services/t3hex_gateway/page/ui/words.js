// How the API's values are put into words.

import { variantNamed } from "../api/catalogue.js";
import { TOP_BOTTOM, asSide, of } from "../api/sides.js";
import { milliseconds } from "../api/time.js";

/** @import { Side } from "../api/sides.js" */

/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
];
const RECENT_MS = 7 * 86_400_000;

/** @param {number} size */
export const boardName = (size) => `${size} × ${size}`;

/** @param {string} bank */
export const minutes = (bank) => milliseconds(bank) / 60_000;

/** @param {Api.Setup} setup */
export const setupName = ({ variant, size, bank }) =>
  `${variantNamed(variant).displayName} · ${boardName(size)} · ${bank ? `${minutes(bank)} min` : "no bank"}`;

/** @param {string} variant @param {Side} side */
export function sideName(variant, side) {
  const names = variantNamed(variant);
  const name = of({ topBottom: names.topBottomSideName, leftRight: names.leftRightSideName }, side);
  return name[0].toUpperCase() + name.slice(1);
}

/** @param {Side} side */
export const edgesOf = (side) => (side === TOP_BOTTOM ? "top and bottom" : "left and right");

/** @param {number} number */
export const signed = (number) => (number < 0 ? `−${-number}` : `+${number}`);

/** @param {number} count @param {string} one @param {string} [many] */
export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

/** @param {number} chance */
export const percent = (chance) => `${Math.round(chance * 100)}%`;

/** @param {number} seconds */
export const clockFace = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

/** @param {string} time */
export const day = (time) => new Date(time).toLocaleDateString("en", { dateStyle: "medium" });

/** @param {string} time */
export function ago(time) {
  const age = Date.now() - Date.parse(time);
  const unit = UNITS.find(([, length]) => age >= length);
  if (age > RECENT_MS) return day(time);
  return unit ? new Intl.RelativeTimeFormat("en").format(-Math.floor(age / unit[1]), unit[0]) : "just now";
}

/** @param {Api.Game} game @param {(side: Side) => string} nameOf */
export function howItEnded(game, nameOf) {
  const side = asSide(game.outcome?.endedBy);
  if (!side) return "An operator stopped the game.";
  const who = nameOf(side);
  const won = game.status === "GAME_STATUS_FINISHED";
  if (game.outcome?.reason === "END_REASON_CHAIN") return `${who} joined ${edgesOf(side)}.`;
  if (game.outcome?.reason === "END_REASON_TIME") return `${who} ran out of time.`;
  return won ? `${who} resigned.` : `${who} left before moving.`;
}
