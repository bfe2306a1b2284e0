// The cards on which a game is set up.

import { catalogue, sameSetup } from "../../api/catalogue.js";
import { token } from "../../sdk/board/pieces.js";
import { h } from "../../sdk/dom.js";
import { SIDES } from "../../sdk/sides.js";
import { icon } from "../../ui/icons.js";
import { boardName, minutes, sideName } from "../../ui/words.js";
import { PLAYER } from "./choices.js";

/** @import { Choices, Settled } from "./choices.js" */
/** @typedef {{value: string | number, label: string, picture?: Element, note?: string | false, off?: boolean}} Option */

/** @type {Option[]} */
const OPPONENTS = [
  { value: PLAYER, label: "Player" },
  { value: "zen-calm", label: "Zen Calm" },
  { value: "zen-master", label: "Zen Master" },
];
/** @type {import("../../ui/icons.js").Icon[]} */
const OPPONENT_ICONS = ["person", "calm", "master"];

/** @param {Settled} settled @param {Api.Pool[]} pools @param {(change: Partial<Choices>) => unknown} choose */
export function cards({ variant, sizes, opponents, opponent, side, offers, offer }, pools, choose) {
  /** @param {keyof Choices} name @param {string} title @param {string | number} chosen @param {Option[]} options */
  const card = (name, title, chosen, options) =>
    h(
      "fieldset",
      { class: `card choice-${name}`, "data-key": name },
      h("legend", {}, title),
      options.map(({ value, label, picture, note, off }) => {
        const attributes = { type: "radio", name, id: `${name}-${value}`, checked: value === chosen, disabled: off };
        const radio = h("input", { ...attributes, onchange: () => choose({ [name]: value }) });
        return h(
          "label",
          { "data-key": attributes.id },
          radio,
          picture,
          h("span", {}, label),
          note && h("small", {}, note),
        );
      }),
    );
  const banks = [...new Set(variant.offers.map(({ setup }) => setup.bank ?? ""))];
  const timeOption = (/** @type {string} */ bank) => {
    const setup = offers.find((each) => (each.setup.bank ?? "") === bank)?.setup;
    const waiting = opponent === PLAYER && setup && pools.find((pool) => sameSetup(pool.setup, setup))?.seekCount;
    return {
      value: bank,
      label: bank ? `${minutes(bank)} min` : "No bank",
      note: waiting ? `${waiting} waiting` : "",
      off: !setup,
    };
  };
  const games = catalogue.variants.map((each) => ({
    value: each.variant,
    label: each.displayName,
    picture: h("span", { class: `pair variant-${each.variant}` }, SIDES.map(token)),
  }));
  return [
    card("variant", "Game", variant.variant, games),
    card(
      "size",
      "Board",
      offer.setup.size,
      sizes.map((size) => ({ value: size, label: boardName(size) })),
    ),
    card(
      "opponent",
      "Opponent",
      opponent,
      OPPONENTS.map((each, index) => ({
        ...each,
        picture: icon(OPPONENT_ICONS[index]),
        off: !opponents.includes(String(each.value)),
      })),
    ),
    card("side", "Your side", side, [
      ...SIDES.map((each) => ({
        value: each,
        label: sideName(variant.variant, each),
        picture: token(each),
        off: opponent === PLAYER,
      })),
      { value: "SIDE_UNSPECIFIED", label: "Random", picture: icon("shuffle") },
    ]),
    card("bank", "Time each", offer.setup.bank ?? "", banks.map(timeOption)),
  ];
}
