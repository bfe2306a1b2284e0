// The dialog in which a game's maker chooses its clocks.

import { catalogue } from "../../api/catalogue.js";
import { h } from "../../sdk/dom.js";
import { milliseconds } from "../../sdk/time.js";
import { formDialog } from "../../ui/dialogs.js";

/** @typedef {Pick<Api.Setup, "bank" | "moveLimit">} Clocks */

const seconds = (duration = "0s") => milliseconds(duration) / 1000;

/** @param {Clocks} now @param {Api.Choices} choices @param {(clocks: Clocks) => unknown} choose @param {AbortSignal} signal */
export function askForClocks(now, choices, choose, signal) {
  /** @param {number} value @param {number} min @param {number} max */
  const field = (value, min, max) => h("input", { type: "number", inputmode: "numeric", value, min, max });
  const minutes = field(
    seconds(now.bank) / 60,
    Math.ceil(seconds(choices.minBank) / 60),
    seconds(choices.maxBank) / 60,
  );
  const limit = field(
    seconds(now.moveLimit ?? catalogue.moveLimit),
    seconds(choices.minMoveLimit),
    seconds(choices.maxMoveLimit),
  );
  minutes.required = true;
  if (now.moveLimit === now.bank) limit.value = "";

  const set = async () => {
    const bank = `${minutes.valueAsNumber * 60}s`;
    const moveLimit = limit.value ? `${limit.valueAsNumber}s` : bank;
    choose({ bank, moveLimit: moveLimit === catalogue.moveLimit ? undefined : moveLimit });
  };
  const fields = [
    h("label", {}, "Minutes for each player", minutes),
    h("label", {}, "Seconds for one move, or empty for no limit", limit),
  ];
  formDialog({ title: "Clocks", yes: "Set" }, fields, set, signal);
  minutes.select();
}
