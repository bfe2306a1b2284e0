// The tournaments: the player's own, those that are open or running, and those that have finished.

import { client, me } from "../../api/client.js";
import { noteEntry } from "../../api/entries.js";
import { h, oneAtATime } from "../../sdk/dom.js";
import { setTitle } from "../../ui/router.js";
import { counted } from "../../ui/words.js";
import { stageName, termsName } from "./words.js";

/** @type {import("../../ui/router.js").Screen} */
export async function tournaments(root, signal) {
  setTitle("Tournaments");
  await client.player();
  const sections = await Promise.all([
    section("Open and running", "TOURNAMENT_FILTER_UNSPECIFIED", signal, "There are none just now. You can hold one."),
    section("Yours", "TOURNAMENT_FILTER_OWN", signal),
    section("Finished", "TOURNAMENT_FILTER_FINISHED", signal),
  ]);
  const create = h("a", { class: "button primary", href: "/new-tournament" }, "Hold one");
  root.append(h("div", { class: "heading" }, h("h1", {}, "Tournaments"), create), ...sections.flat());
}

/** An empty list is left out, unless it has words for that. @param {string} title @param {Api.TournamentFilter} filter @param {AbortSignal} signal */
async function section(title, filter, signal, ifEmpty = "") {
  const list = h("ul", { class: "tiles", "aria-label": title });
  let pageToken = "";
  const showMore = async () => {
    const page = await client.call("TournamentService/ListTournaments", { filter, pageToken, pageSize: 12 }, signal);
    list.append(...page.tournaments.map(card));
    more.hidden = !(pageToken = page.nextPageToken);
    // The player may have joined on another device.
    if (filter === "TOURNAMENT_FILTER_OWN" && page.tournaments.some(({ endTime }) => !endTime)) noteEntry();
  };
  const more = h("button", { class: "more", onclick: oneAtATime(showMore) }, "Show more");
  await showMore();
  if (list.childElementCount) return [h("h2", {}, title), list, more];
  return ifEmpty ? [h("h2", {}, title), h("p", { class: "card nothing" }, ifEmpty)] : [];
}

/** @param {Api.Tournament} tournament */
function card(tournament) {
  const { tournamentId, terms, organiserId, playerCount } = tournament;
  const tag = !organiserId ? "Official" : organiserId === me.now?.playerId && "You organise";
  return h(
    "li",
    {},
    h(
      "a",
      { class: "card event", href: `/tournament/${tournamentId}` },
      h("b", {}, terms.name),
      h("small", {}, termsName(tournament)),
      h(
        "span",
        {},
        `${stageName(tournament)} · ${counted(playerCount, "player")}`,
        tag && h("small", { class: "tag" }, tag),
      ),
    ),
  );
}
