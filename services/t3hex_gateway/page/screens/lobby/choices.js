// The lobby's choices, each narrowed by those before it to what the server allows.

import { boardSizes, catalogue, sameSetup } from "../../api/catalogue.js";
import { ZEN_LEVELS } from "../../api/players.js";
import { TOP_BOTTOM } from "../../sdk/sides.js";

/**
 * `opponent` is "player" or a Zen's id. A `bank` of "" is none. `clocks` are the player's own, in place of `bank`.
 * @typedef {object} Choices
 * @property {string} variant
 * @property {number} size
 * @property {string} opponent
 * @property {Api.Side} side
 * @property {string} bank
 * @property {import("./clocks.js").Clocks | null} clocks
 */

export const PLAYER = "player";

/** @type {Choices} */
export const FIRST_CHOICES = { variant: "", size: 0, opponent: "zen-calm", side: TOP_BOTTOM, bank: "", clocks: null };

/**
 * Replaces each choice that the server does not allow with one that it does. Between people, an offer that is not
 * `againstPerson` has no pool, and is played only by challenge.
 * @param {Choices} wanted
 */
export function settle(wanted) {
  const variant = catalogue.variants.find((each) => each.variant === wanted.variant) ?? catalogue.variants[0];
  const size = boardSizes(variant).includes(wanted.size) ? wanted.size : variant.defaultSize;
  const offersAgainst = (/** @type {string} */ opponent) =>
    opponent === PLAYER
      ? betweenPeople(variant, size)
      : variant.offers.filter((offer) => offer.setup.size === size && offer.againstZen);
  const opponents = [PLAYER, ...Object.keys(ZEN_LEVELS)].filter((each) => offersAgainst(each).length);
  const opponent = opponents.includes(wanted.opponent) ? wanted.opponent : opponents[0];
  const offers = offersAgainst(opponent);
  const choices = opponent === PLAYER ? variant.choices : undefined;
  const own = choices && wanted.clocks && { variant: variant.variant, size, ...wanted.clocks };
  const offer = own
    ? (offers.find(({ setup }) => sameSetup(setup, own) && setup.moveLimit === own.moveLimit) ?? byChallenge(own))
    : (offers.find(({ setup }) => (setup.bank ?? "") === wanted.bank) ?? offers[0]);
  const side = opponent === PLAYER ? "SIDE_UNSPECIFIED" : wanted.side;
  return { variant, opponents, opponent, side, offers, offer, choices };
}

/** @typedef {ReturnType<typeof settle>} Settled */

/** A board's pools. One that has none gets the default board's banks. @param {Api.Variant} variant @param {number} size */
function betweenPeople({ offers, choices, defaultSize }, size) {
  const poolsOn = (/** @type {number} */ width) =>
    offers.filter((offer) => offer.againstPerson && offer.setup.size === width);
  if (poolsOn(size).length || !choices || size < choices.minSize) return poolsOn(size);
  return poolsOn(defaultSize).map(({ setup }) => byChallenge({ ...setup, size }));
}

/** @param {Api.Setup} setup @returns {Api.Offer} */
const byChallenge = (setup) => ({ setup, againstPerson: false, againstZen: false, rated: false, guardedCell: "" });
