// The player's choices about the page, kept in the browser and shared by its tabs.

import { Stored } from "../sdk/storage.js";
import { Value } from "../sdk/value.js";

const DEFAULTS = {
  theme: /** @type {"light" | "dark" | ""} */ (""),
  bridges: false,
  numbers: false,
  confirm: true,
  sound: true,
  upright: true,
};

/** @typedef {typeof DEFAULTS} Preferences */

/** @type {Stored<Preferences>} */
const stored = new Stored("localStorage", "preferences");
const read = () => ({ ...DEFAULTS, ...stored.read() });

export const preferences = new Value(read());

stored.onChangeElsewhere(() => preferences.set(read()));

/** @param {Partial<Preferences>} changes */
export function prefer(changes) {
  preferences.set({ ...preferences.now, ...changes });
  stored.write(preferences.now);
}
