// The lobby's list of the bots that are online.

import { client, me } from "../api/client.js";
import { fill, h } from "../sdk/dom.js";
import { boardName, spanName } from "../ui/words.js";
import { askToChallenge } from "./dialog.js";

/** Keeps the list up to date. @param {HTMLElement} into @param {() => Api.Setup} wanted @param {AbortSignal} signal */
export async function showBots(into, wanted, signal) {
  /** @type {Map<string, Api.Player>} */
  const players = new Map();
  for await (const { bots } of client.subscribe("bots", true, signal)) {
    const playerIds = bots.map(({ playerId }) => playerId).filter((playerId) => !players.has(playerId));
    if (playerIds.length)
      for (const player of (await client.call("AccountService/BatchGetPlayers", { playerIds }, signal)).players)
        players.set(player.playerId, player);
    const rows = bots.map(({ playerId, limits, busy }) => {
      const player = players.get(playerId);
      const challenge = () => askToChallenge({ player, limits, wanted: wanted() }, signal);
      return player && playerId !== me.now?.playerId && row(player, limits, busy, challenge);
    });
    fill(into, rows.some(Boolean) && [h("h2", {}, "Bots online"), h("ul", { "data-key": "bots" }, rows)]);
  }
}

/** @param {Api.Player} player @param {Api.BotLimits} limits @param {boolean} busy @param {() => unknown} onclick */
function row({ playerId, displayName }, limits, busy, onclick) {
  const banks = [...new Set([limits.minBank, limits.maxBank].map(spanName))].join(" to ");
  const label = busy ? "Busy" : "Challenge";
  return h(
    "li",
    { class: "card", "data-key": `${playerId} ${JSON.stringify(limits)}` },
    h("a", { href: `/player/${playerId}` }, displayName),
    h("small", {}, boards(limits.sizes).replaceAll(" × ", "\u00a0×\u00a0")),
    h("small", {}, `${banks} each`),
    h("button", { disabled: busy, "aria-label": `${label}: ${displayName}`, onclick }, label),
  );
}

/** Joins runs, as in "5 × 5 to 9 × 9, 11 × 11". @param {number[]} sizes */
function boards(sizes) {
  const firsts = sizes.filter((size) => !sizes.includes(size - 1));
  const lasts = sizes.filter((size) => !sizes.includes(size + 1));
  return firsts.map((first, index) => [...new Set([first, lasts[index]])].map(boardName).join(" to ")).join(", ");
}
