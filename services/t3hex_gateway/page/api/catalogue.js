// What the server offers. The page knows no board, bank or side of its own.

import { client } from "./client.js";

/** @type {Api.ListVariantsResponse} */
export let catalogue = { variants: [], moveLimit: "0s" };

/** @param {AbortSignal} signal */
export async function loadCatalogue(signal) {
  if (!catalogue.variants.length) catalogue = await client.call("GameService/ListVariants", {}, signal);
}

/** @param {string} name */
export const variantNamed = (name) =>
  /** @type {Api.Variant} */ (catalogue.variants.find(({ variant }) => variant === name));

/** @param {Api.Setup} one @param {Api.Setup} other */
export const sameSetup = (one, other) =>
  one.variant === other.variant && one.size === other.size && one.bank === other.bank;

/** @param {Api.Setup} setup */
export const offerFor = (setup) => variantNamed(setup.variant).offers.find((offer) => sameSetup(offer.setup, setup));

export const ratedSizes = () => catalogue.variants.flatMap((variant) => variant.ratedSizes);

/** Every board that a variant is played on, smallest first. @param {Api.Variant} variant */
export function boardSizes({ offers, choices }) {
  const sizes = new Set(offers.map(({ setup }) => setup.size));
  if (choices) for (let size = choices.minSize; size <= choices.maxSize; size++) sizes.add(size);
  return [...sizes].sort((one, other) => one - other);
}

/** Whether Zen can analyse and review a board. @param {{variant: string, size: number}} board */
export const zenKnows = ({ variant, size }) => variantNamed(variant).analysedSizes.includes(size);
