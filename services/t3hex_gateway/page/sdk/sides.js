/* Generated from clients/typescript by 'make sdk'. Do not edit. */
// The two sides of a game.
export const TOP_BOTTOM = "SIDE_TOP_BOTTOM";
export const LEFT_RIGHT = "SIDE_LEFT_RIGHT";
export const SIDES = [TOP_BOTTOM, LEFT_RIGHT];
export const asSide = (side) => SIDES.find((each) => each === side);
export const otherSide = (side) => (side === TOP_BOTTOM ? LEFT_RIGHT : TOP_BOTTOM);
/** A side's part of a game, a throw or a drawing. */
export const of = (both, side) => side === TOP_BOTTOM ? both.topBottom : both.leftRight;
export const sideOf = (game, playerId) => SIDES.find((side) => of(game, side).playerId === playerId);
/** Such as "Soldiers". */
export const nameOfSide = (game, side) => of(game, side).sideName.replace(/^./, (first) => first.toUpperCase());
export const inPlay = (game) => game.status === "GAME_STATUS_PLAYING";
/** A swap removes the first mover's only piece. */
export const hasMoved = (game, side) => of(game, side).cells.length > 0 || game.moves.includes("swap");
