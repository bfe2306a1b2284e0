// Warns a player who comes to the account screen in the middle of a game.

import { client, me } from "../../api/client.js";
import { h } from "../../sdk/dom.js";
import { pause } from "../../sdk/pauses.js";
import { confirmed } from "../../ui/dialogs.js";

// Signing in must work while the game service is down.
const PATIENCE_MS = 4000;

/** @param {AbortSignal} signal */
async function gameInPlay(signal) {
  if (!me.now) return;
  const over = new AbortController();
  const until = AbortSignal.any([signal, over.signal]);
  const asked = client.call("GameService/ListLiveGames", { playerId: me.now.playerId, pageSize: 1 }, until);
  const answer = await Promise.race([asked, pause(PATIENCE_MS, until)]).catch(() => signal.throwIfAborted());
  over.abort();
  return answer?.games[0];
}

/** @param {AbortSignal} signal */
export async function warning(signal) {
  const game = await gameInPlay(signal);
  if (!game) return "";
  const kept = me.now?.guest ? "Registering keeps it. Signing in to another account" : "Signing out";
  return h(
    "div",
    { class: "card warning", role: "alert" },
    h("p", {}, h("b", {}, "You have a game in play, and its clock does not stop. "), `${kept} leaves it behind.`),
    h("a", { class: "button primary", href: `/game/${game.gameId}` }, "Back to the game"),
  );
}

/** Asks first, if a change of player would leave a game behind. @param {string} yes @param {AbortSignal} signal */
export async function mayLeave(yes, signal) {
  const text = "You will not be able to move in it, and may lose it on time.";
  return (
    !(await gameInPlay(signal)) || confirmed({ title: "Leave your game in play?", text, yes, no: "Not now" }, signal)
  );
}
