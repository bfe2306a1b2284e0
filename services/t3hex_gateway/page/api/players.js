// The names behind player ids.

import { client } from "./client.js";

/** @typedef {(playerId: string) => string} Names */

/** @type {Record<string, Api.ZenLevel | undefined>} */
export const ZEN_LEVELS = { "zen-calm": "ZEN_LEVEL_CALM", "zen-master": "ZEN_LEVEL_MASTER" };

/** @param {string[]} playerIds @param {AbortSignal} signal @returns {Promise<Names>} */
export async function namesOf(playerIds, signal) {
  const { players } = await client.call(
    "AccountService/BatchGetPlayers",
    { playerIds: [...new Set(playerIds)] },
    signal,
  );
  return (playerId) => players.find((player) => player.playerId === playerId)?.displayName ?? "Unknown player";
}

/** @param {Api.Game[]} games @param {AbortSignal} signal */
export const namesIn = (games, signal) =>
  namesOf(
    games.flatMap((game) => [game.topBottom.playerId, game.leftRight.playerId]),
    signal,
  );
