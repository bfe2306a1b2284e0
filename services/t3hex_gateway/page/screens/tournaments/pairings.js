// The pairings of one round: the latest, unless the visitor has chosen another.

import { client, me } from "../../api/client.js";
import { classes, fill, h } from "../../sdk/dom.js";
import { SIDES } from "../../sdk/sides.js";
import { sideName } from "../../ui/words.js";

/** @import { View } from "./tournament.js" */

/** @param {import("../../sdk/value.js").Value<View>} shown @param {AbortSignal} signal */
export function pairings(shown, signal) {
  const { tournamentId, terms } = shown.now.tournament;
  /** The earlier round that is chosen, or 0. */
  let round = 0;
  const body = h("tbody");
  const list = (/** @type {Api.TournamentPairing[]} */ boards) =>
    fill(
      body,
      [...boards.filter(isOwn), ...boards.filter((board) => !isOwn(board))].map((board) => row(board, shown.now)),
    );
  const choose = async () => {
    const wanted = (round = +chooser.value < shown.now.tournament.round ? +chooser.value : 0);
    const view = round ? await client.call("TournamentService/GetTournament", { tournamentId, round }, signal) : null;
    if (round === wanted) list((view ?? shown.now).pairings);
  };
  /** @type {HTMLSelectElement} */
  const chooser = h("select", { "aria-label": "Round", onchange: choose });
  const [first, second] = SIDES.map((side) => sideName(terms.setup.variant, side));
  const head = [first, "Result", second].map((name) => h("th", { scope: "col" }, name));
  const section = h(
    "section",
    { class: "card pairings" },
    h("div", { class: "heading" }, h("h2", {}, "Pairings"), chooser),
    h("table", { "aria-label": "Pairings" }, h("thead", {}, h("tr", {}, head)), body),
  );
  shown.watch(({ tournament, pairings }) => {
    section.hidden = !tournament.round;
    while (chooser.length < tournament.round)
      chooser.append(h("option", { value: chooser.length + 1 }, `Round ${chooser.length + 1}`));
    if (round) return;
    chooser.value = String(tournament.round);
    list(pairings);
  }, signal);
  return section;
}

/** @param {Api.TournamentPairing} board */
const isOwn = (board) => [board.topBottomPlayerId, board.leftRightPlayerId].includes(me.now?.playerId ?? "none");

/** @param {Api.TournamentPairing} board @param {View} view */
function row(board, { nameOf }) {
  const player = (/** @type {string} */ id) =>
    h("td", { class: classes(id && id === board.winnerId && !board.voided && "winner") }, nameOf(id));
  const result = resultOf(board, isOwn(board));
  return h(
    "tr",
    { class: classes(isOwn(board) && "own") },
    player(board.topBottomPlayerId),
    h("td", {}, board.gameId ? h("a", { href: `/game/${board.gameId}` }, result) : result),
    player(board.leftRightPlayerId),
  );
}

/** @param {Api.TournamentPairing} board @param {boolean} own */
function resultOf({ ending, voided, winnerId, topBottomPlayerId, gameId }, own) {
  const score = winnerId === topBottomPlayerId ? "1–0" : "0–1";
  if (voided) return "voided";
  if (ending === "PAIRING_ENDING_UNSPECIFIED") return !gameId ? "starting" : own ? "Play" : "Watch";
  if (ending === "PAIRING_ENDING_FORFEIT") return `${score} forfeit`;
  return ending === "PAIRING_ENDING_PLAYED" ? score : ending === "PAIRING_ENDING_BYE" ? "bye" : "no result";
}
