// How the API's values are put into words.

import { variantNamed } from "../api/catalogue.js";
import { of } from "../sdk/sides.js";
import { milliseconds } from "../sdk/time.js";

/** @import { Side } from "../sdk/sides.js" */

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

/** @param {number} number */
export const signed = (number) => (number < 0 ? `−${-number}` : `+${number}`);

/** @param {number} count @param {string} one @param {string} [many] */
export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

/** @param {number} chance */
export const percent = (chance) => `${Math.round(chance * 100)}%`;

/** @param {string} time */
export const day = (time) => new Date(time).toLocaleDateString("en", { dateStyle: "medium" });

/** @param {string} time */
export function ago(time) {
  const age = Date.now() - Date.parse(time);
  const unit = UNITS.find(([, length]) => age >= length);
  if (age > RECENT_MS) return day(time);
  return unit ? new Intl.RelativeTimeFormat("en").format(-Math.floor(age / unit[1]), unit[0]) : "just now";
}
