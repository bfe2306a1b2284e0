// The player's choices about the page, kept in the browser and shared by its tabs.

import { Kept } from "../api/storage.js";
import { Value } from "../api/value.js";

const DEFAULTS = {
  theme: /** @type {"light" | "dark" | ""} */ (""),
  bridges: false,
  numbers: false,
  confirm: true,
  sound: true,
  upright: true,
};

/** @typedef {typeof DEFAULTS} Preferences */

/** @type {Kept<Preferences>} */
const kept = new Kept("localStorage", "preferences");
const read = () => ({ ...DEFAULTS, ...kept.read() });

export const preferences = new Value(read());

kept.onChangeElsewhere(() => preferences.set(read()));

/** @param {Partial<Preferences>} changes */
export function prefer(changes) {
  preferences.set({ ...preferences.now, ...changes });
  kept.write(preferences.now);
}
