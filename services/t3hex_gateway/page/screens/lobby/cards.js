// The cards on which a game is set up.

import { boardSizes, catalogue, sameSetup } from "../../api/catalogue.js";
import { token } from "../../sdk/board/pieces.js";
import { classes, h } from "../../sdk/dom.js";
import { SIDES } from "../../sdk/sides.js";
import { icon } from "../../ui/icons.js";
import { boardName, sideName, spanName } from "../../ui/words.js";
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

/** @param {Settled} settled @param {Api.Pool[]} pools @param {(change: Partial<Choices>) => unknown} choose @param {() => unknown} askForClocks */
export function cards({ variant, opponents, opponent, side, offers, offer, choices }, pools, choose, askForClocks) {
  /** @param {keyof Choices} name @param {string} title @param {string | number | null} chosen @param {Option[]} options @param {Element} [other] */
  const card = (name, title, chosen, options, other) =>
    h(
      "fieldset",
      { class: `card choice-${name}`, "data-key": name },
      h("legend", {}, title),
      options.map(({ value, label, picture, note, off }) => {
        const attributes = { type: "radio", name, id: `${name}-${value}`, checked: value === chosen, disabled: off };
        const onchange = () => choose({ [name]: value, ...(name === "bank" && { clocks: null }) });
        const radio = h("input", { ...attributes, onchange });
        return h(
          "label",
          { "data-key": attributes.id },
          radio,
          picture,
          h("span", {}, label),
          note && h("small", {}, note),
        );
      }),
      other,
    );
  const sizes = [...new Set(variant.offers.map(({ setup }) => setup.size))];
  const timed = choices ? offers : variant.offers.filter((each) => each.againstZen);
  const banks = [...new Set(timed.map(({ setup }) => setup.bank ?? ""))];
  const ownClocks = !offers.includes(offer);
  const timeOption = (/** @type {string} */ bank) => {
    const setup = offers.find((each) => (each.setup.bank ?? "") === bank)?.setup;
    const waiting = opponent === PLAYER && setup && pools.find((pool) => sameSetup(pool.setup, setup))?.seekCount;
    return {
      value: bank,
      label: bank ? spanName(bank) : "No bank",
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
      variant.choices && otherSizes(variant, sizes, offer.setup.size, choose),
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
    card(
      "bank",
      "Time each",
      ownClocks ? null : (offer.setup.bank ?? ""),
      banks.map(timeOption),
      choices && otherClocks(ownClocks && offer.setup, askForClocks),
    ),
  ];
}

/** @param {Api.Variant} variant @param {number[]} shown @param {number} chosen @param {(change: Partial<Choices>) => unknown} choose */
function otherSizes(variant, shown, chosen, choose) {
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => choose({ size: Number(target.value) });
  const among = shown.includes(chosen);
  return h(
    "select",
    { id: "other-size", class: classes("other", !among && "chosen"), "aria-label": "Other boards", onchange },
    among && h("option", { selected: true, disabled: true }, "Other"),
    boardSizes(variant)
      .filter((size) => !shown.includes(size))
      .map((size) => h("option", { value: size, selected: size === chosen }, boardName(size))),
  );
}

/** @param {Api.Setup | false} own @param {() => unknown} onclick */
const otherClocks = (own, onclick) =>
  h(
    "button",
    { id: "other-clocks", "data-key": "other-clocks", class: classes("other", own && "chosen"), onclick },
    h("span", { class: "unseen" }, "Other clocks"),
    h("span", { "aria-hidden": !own && "true" }, own ? spanName(own.bank ?? "") : "Other"),
  );
