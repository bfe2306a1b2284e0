// The two sides of a game.

/** @typedef {"SIDE_TOP_BOTTOM" | "SIDE_LEFT_RIGHT"} Side */

export const TOP_BOTTOM = "SIDE_TOP_BOTTOM";
export const LEFT_RIGHT = "SIDE_LEFT_RIGHT";
/** @type {Side[]} */
export const SIDES = [TOP_BOTTOM, LEFT_RIGHT];

/** @param {Api.Side | undefined} side */
export const asSide = (side) => SIDES.find((each) => each === side);

/** @param {Side} side */
export const otherSide = (side) => (side === TOP_BOTTOM ? LEFT_RIGHT : TOP_BOTTOM);

/** A side's part of a game, a throw or a drawing. @template T @param {{topBottom: T, leftRight: T}} both @param {Side} side */
export const of = (both, side) => (side === TOP_BOTTOM ? both.topBottom : both.leftRight);

/** @param {Api.Game} game @param {string | undefined} playerId */
export const sideOf = (game, playerId) => SIDES.find((side) => of(game, side).playerId === playerId);
