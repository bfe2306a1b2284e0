// One tournament, kept up to date: what is happening, the standings and the pairings.

import { client, me } from "../../api/client.js";
import { noteEntry } from "../../api/entries.js";
import { namesOf } from "../../api/players.js";
import { fill, h } from "../../sdk/dom.js";
import { Value } from "../../sdk/value.js";
import { setTitle } from "../../ui/router.js";
import { pairings } from "./pairings.js";
import { situation } from "./situation.js";
import { standings } from "./standings.js";
import { termsName } from "./words.js";

/** @typedef {Api.GetTournamentResponse & {own?: Api.TournamentStanding, nameOf: (playerId: string) => string}} View */

const NAMES_AT_ONCE = 500;

/** @type {import("../../ui/router.js").Screen} */
export async function tournament(root, signal, tournamentId) {
  setTitle("Tournament");
  /** @type {Map<string, string>} */
  const names = new Map();
  /** @type {Value<View> | undefined} */
  let shown;
  for await (const latest of client.subscribe("tournamentId", tournamentId, signal)) {
    const ids = [latest.tournament.organiserId, ...latest.standings.map(({ playerId }) => playerId)];
    const unknown = ids.filter((id) => id && !names.has(id));
    while (unknown.length) {
      const batch = unknown.splice(0, NAMES_AT_ONCE);
      const nameOf = await namesOf(batch, signal);
      for (const id of batch) names.set(id, nameOf(id));
    }
    const own = latest.standings.find(({ playerId }) => playerId === me.now?.playerId);
    // The player may have joined on another device.
    const entered = own?.status === "ENTRY_STATUS_ACTIVE" && !latest.tournament.endTime;
    if (entered && own.status !== shown?.now.own?.status) noteEntry();
    const view = { ...latest, own, nameOf: (/** @type {string} */ id) => names.get(id) ?? "" };
    if (shown) shown.set(view);
    else render(root, (shown = new Value(/** @type {View} */ (view))), signal);
  }
}

/** @param {HTMLElement} root @param {Value<View>} shown @param {AbortSignal} signal */
function render(root, shown, signal) {
  const { tournament, nameOf } = shown.now;
  const { terms, organiserId } = tournament;
  const lead = h("p", { class: "lead" });
  setTitle(terms.name);
  fill(
    lead,
    `${termsName(tournament)} · `,
    organiserId ? ["held by ", h("a", { href: `/player/${organiserId}` }, nameOf(organiserId))] : "official",
  );
  root.append(
    h("h1", {}, terms.name),
    lead,
    situation(shown, signal),
    h("div", { class: "columns" }, standings(shown, signal), pairings(shown, signal)),
  );
}
