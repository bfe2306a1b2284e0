// The dialog in which a player or a bot is challenged by name.

import { catalogue, variantNamed } from "../api/catalogue.js";
import { client, me } from "../api/client.js";
import { seek } from "../api/seeking.js";
import { Refusal } from "../sdk/connect.js";
import { h } from "../sdk/dom.js";
import { milliseconds } from "../sdk/time.js";
import { formDialog } from "../ui/dialogs.js";
import { go } from "../ui/router.js";
import { boardName, spanName } from "../ui/words.js";

const USUAL_SIZE = 11;
const USUAL_BANK = "600s";
const BANKS = ["60s", "180s", "300s", USUAL_BANK, "900s", "1800s", "3600s", "7200s"];
const MOVE_LIMITS = ["10s", "30s", "60s", "120s", "300s", "600s"];

/**
 * With no `player`, it asks for a name. It starts from as much of `wanted` as the server and a bot's `limits` allow.
 * @param {{player?: Api.Player, limits?: Api.BotLimits, wanted?: Api.Setup}} subject @param {AbortSignal} signal
 */
export function askToChallenge({ player, limits, wanted }, signal) {
  const variant = wanted && !limits ? variantNamed(wanted.variant) : catalogue.variants[0];
  const { sizes, banks, moveLimits } = optionsFor(variant, limits, wanted);
  const typing = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  const name = h("input", { type: "text", required: true, maxlength: 60, autofocus: true, ...typing });
  const size = select(sizes, [wanted?.size, USUAL_SIZE], boardName);
  const bank = select(banks, [wanted?.bank, USUAL_BANK], spanName);
  const moveLimit = select(moveLimits, [wanted?.moveLimit, catalogue.moveLimit], spanName);

  const send = async () => {
    const opponent = player ?? (await client.call("AccountService/GetPlayer", { name: name.value }, signal)).player;
    if (opponent.playerId === me.now?.playerId) throw new Refusal("OWN_CHALLENGE", "You cannot challenge yourself.");
    const setup = {
      variant: variant.variant,
      size: Number(size.value),
      bank: bank.value,
      moveLimit: moveLimit.value === catalogue.moveLimit ? undefined : moveLimit.value,
    };
    seek({ kind: "challenge", setup, opponent });
    if (location.pathname !== "/") go("/");
  };
  const fields = [
    !player && h("label", {}, "Name", name),
    h("label", {}, "Board", size),
    h("div", { class: "buttons" }, h("label", {}, "Time each", bank), h("label", {}, "One move", moveLimit)),
    h("small", {}, `${variant.displayName}, unrated. The sides are drawn at random.`),
  ];
  formDialog({ title: `Challenge ${player?.displayName ?? "by name"}`, yes: "Challenge" }, fields, send, signal);
}

/** @param {Api.Variant} variant @param {Api.BotLimits} [limits] @param {Api.Setup} [wanted] */
function optionsFor({ choices, offers }, limits, wanted) {
  if (!choices) {
    const setups = offers.filter((offer) => offer.againstPerson).map(({ setup }) => setup);
    return {
      sizes: [...new Set(setups.map(({ size }) => size))],
      banks: [...new Set(setups.flatMap(({ bank }) => bank ?? []))],
      moveLimits: [catalogue.moveLimit],
    };
  }
  const { minBank, maxBank, minMoveLimit, maxMoveLimit } = limits ?? choices;
  const every = Array.from({ length: choices.maxSize - choices.minSize + 1 }, (_, index) => choices.minSize + index);
  return {
    sizes: limits?.sizes ?? every,
    banks: inOrder([...within([...BANKS, wanted?.bank], minBank, maxBank), maxBank]),
    moveLimits: inOrder([
      ...within([...MOVE_LIMITS, wanted?.moveLimit], minMoveLimit, maxMoveLimit),
      catalogue.moveLimit,
    ]),
  };
}

/** @param {(string | undefined)[]} spans @param {string} least @param {string} most */
const within = (spans, least, most) =>
  spans
    .flatMap((span) => span ?? [])
    .filter((span) => milliseconds(least) <= milliseconds(span) && milliseconds(span) <= milliseconds(most));

/** @param {string[]} spans */
const inOrder = (spans) => [...new Set(spans)].sort((one, other) => milliseconds(one) - milliseconds(other));

/** @template {string | number} T @param {T[]} values @param {(T | undefined)[]} preferred @param {(value: T) => string} label */
function select(values, preferred, label) {
  const chosen = preferred.find((value) => value !== undefined && values.includes(value));
  return h(
    "select",
    {},
    values.map((value) => h("option", { value, selected: value === chosen }, label(value))),
  );
}
