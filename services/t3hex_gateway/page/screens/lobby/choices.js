// The lobby's five choices, each narrowed by those before it to what the server offers.

import { catalogue } from "../../api/catalogue.js";
import { ZEN_LEVELS } from "../../api/players.js";
import { TOP_BOTTOM } from "../../sdk/sides.js";

/**
 * `opponent` is "player" or a Zen's id. A `bank` of "" is none.
 * @typedef {{variant: string, size: number, opponent: string, side: Api.Side, bank: string}} Choices
 */

export const PLAYER = "player";

/** @type {Choices} */
export const FIRST_CHOICES = { variant: "", size: 0, opponent: "zen-calm", side: TOP_BOTTOM, bank: "" };

/** Replaces each choice that the server does not offer with one that it does. @param {Choices} wanted */
export function settle(wanted) {
  const variant = catalogue.variants.find((each) => each.variant === wanted.variant) ?? catalogue.variants[0];
  const sizes = [...new Set(variant.offers.map(({ setup }) => setup.size))];
  const size = sizes.includes(wanted.size) ? wanted.size : variant.defaultSize;
  const offersAgainst = (/** @type {string} */ opponent) =>
    variant.offers.filter(
      (offer) => offer.setup.size === size && (opponent === PLAYER ? offer.againstPerson : offer.againstZen),
    );
  const opponents = [PLAYER, ...Object.keys(ZEN_LEVELS)].filter((each) => offersAgainst(each).length);
  const opponent = opponents.includes(wanted.opponent) ? wanted.opponent : opponents[0];
  const offers = offersAgainst(opponent);
  const offer = offers.find(({ setup }) => (setup.bank ?? "") === wanted.bank) ?? offers[0];
  const side = opponent === PLAYER ? "SIDE_UNSPECIFIED" : wanted.side;
  return { variant, sizes, opponents, opponent, side, offers, offer };
}

/** @typedef {ReturnType<typeof settle>} Settled */
