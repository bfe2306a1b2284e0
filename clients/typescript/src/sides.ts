// The two sides of a game.

import type * as Api from "./api.js";

export type Side = "SIDE_TOP_BOTTOM" | "SIDE_LEFT_RIGHT";

export const TOP_BOTTOM = "SIDE_TOP_BOTTOM";
export const LEFT_RIGHT = "SIDE_LEFT_RIGHT";
export const SIDES: Side[] = [TOP_BOTTOM, LEFT_RIGHT];

export const asSide = (side: Api.Side | undefined) => SIDES.find((each) => each === side);

export const otherSide = (side: Side) => (side === TOP_BOTTOM ? LEFT_RIGHT : TOP_BOTTOM);

/** A side's part of a game, a throw or a drawing. */
export const of = <T>(both: { topBottom: T; leftRight: T }, side: Side) =>
  side === TOP_BOTTOM ? both.topBottom : both.leftRight;

export const sideOf = (game: Api.Game, playerId: string | undefined) =>
  SIDES.find((side) => of(game, side).playerId === playerId);

/** Such as "Soldiers". */
export const nameOfSide = (game: Api.Game, side: Side) =>
  of(game, side).sideName.replace(/^./, (first) => first.toUpperCase());

export const inPlay = (game: Api.Game) => game.status === "GAME_STATUS_PLAYING";

/** A swap removes the first mover's only piece. */
export const hasMoved = (game: Api.Game, side: Side) => of(game, side).cells.length > 0 || game.moves.includes("swap");
