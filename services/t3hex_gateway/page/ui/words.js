// How the API's values are put into words.

import { catalogue, variantNamed } from "../api/catalogue.js";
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

/** In minutes if they are whole, and otherwise in seconds. @param {string} duration */
export const spanName = (duration) =>
  Number.isInteger(minutes(duration)) ? `${minutes(duration)} min` : `${milliseconds(duration) / 1000} s`;

/** Empty if it is the server's usual limit. @param {Api.Setup} setup */
export function moveLimitName({ bank, moveLimit = catalogue.moveLimit }) {
  if (moveLimit === catalogue.moveLimit) return "";
  return bank && milliseconds(moveLimit) >= milliseconds(bank) ? "no move limit" : `${spanName(moveLimit)} a move`;
}

/** @param {Api.Setup} setup */
export function setupName(setup) {
  const { variant, size, bank } = setup;
  const clocks = [bank ? spanName(bank) : "no bank", moveLimitName(setup)];
  return [variantNamed(variant).displayName, boardName(size), ...clocks].filter(Boolean).join(" · ");
}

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
