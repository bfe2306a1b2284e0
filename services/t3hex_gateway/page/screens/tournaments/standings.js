// A tournament's standings, with the tie-breaks that its format uses.

import { client, me } from "../../api/client.js";
import { classes, fill, h } from "../../sdk/dom.js";
import { confirmed } from "../../ui/dialogs.js";

/** @import { View } from "./tournament.js" */
/** @typedef {"buchholz" | "sonnebornBerger" | "directEncounter" | "wins"} Measure */

/** The heading, and what it stands for. @type {Record<Measure, [string, string]>} */
const MEASURES = {
  buchholz: ["Bh", "Buchholz, the sum of the opponents' points"],
  sonnebornBerger: ["SB", "Sonneborn-Berger, the sum of the beaten opponents' points"],
  directEncounter: ["DE", "direct encounter, the wins among those who are level"],
  wins: ["W", "the games won by playing"],
};
/** @type {Partial<Record<Api.TournamentFormat, Measure[]>>} */
const TIE_BREAKS = {
  TOURNAMENT_FORMAT_SWISS: ["buchholz", "sonnebornBerger", "directEncounter", "wins"],
  TOURNAMENT_FORMAT_ROUND_ROBIN: ["directEncounter", "sonnebornBerger", "wins"],
};
/** @type {Partial<Record<Api.EntryStatus, string>>} */
const ABSENCES = {
  ENTRY_STATUS_WITHDRAWN: "withdrawn",
  ENTRY_STATUS_NO_SHOW: "no-show",
  ENTRY_STATUS_REMOVED: "removed",
  ENTRY_STATUS_ELIMINATED: "out",
};

/** The first two, and any later one that decides a rank. @param {Measure[]} measures @param {Api.TournamentStanding[]} rows */
function worthShowing(measures, rows) {
  const deciding = rows
    .slice(1)
    .map((row, above) => row.points === rows[above].points && measures.find((each) => row[each] !== rows[above][each]));
  return measures.filter((measure, place) => place < 2 || deciding.includes(measure));
}

/** @param {import("../../sdk/value.js").Value<View>} shown @param {AbortSignal} signal */
export function standings(shown, signal) {
  const [title, head, body, key] = [h("h2"), h("tr"), h("tbody"), h("small")];
  const table = h("table", { class: "standings", "aria-label": "Standings" }, h("thead", {}, head), body);
  const nobody = h("p", { class: "nothing" }, "Nobody has joined yet.");
  const remove = async (/** @type {string} */ playerId) => {
    const { tournament, nameOf } = shown.now;
    const text = "They will not be paired again, and cannot rejoin.";
    if (await confirmed({ title: `Remove ${nameOf(playerId)}?`, text, yes: "Remove", no: "Keep them" }, signal))
      await client.call("TournamentService/WithdrawFromTournament", {
        tournamentId: tournament.tournamentId,
        playerId,
      });
  };

  shown.watch(({ tournament, standings, own, nameOf }) => {
    const begun = tournament.round > 0;
    const tieBreaks = worthShowing((begun && TIE_BREAKS[tournament.terms.format]) || [], standings);
    const organiser = tournament.organiserId === me.now?.playerId && !tournament.endTime;
    const row = (/** @type {Api.TournamentStanding} */ standing) => {
      const { playerId, rank, seed, status, points } = standing;
      const medal = tournament.status === "TOURNAMENT_STATUS_FINISHED" && rank <= 3 && `rank-${rank}`;
      const removal = { class: "quiet", "aria-label": `Remove ${nameOf(playerId)}`, onclick: () => remove(playerId) };
      return h(
        "tr",
        { class: classes(standing === own && "own"), "data-key": playerId },
        h("td", {}, h("span", { class: classes("rank", medal) }, begun ? rank : seed)),
        h(
          "th",
          { scope: "row" },
          h("a", { href: `/player/${playerId}` }, nameOf(playerId)),
          ABSENCES[status] && [" ", h("small", {}, ABSENCES[status])],
        ),
        begun && h("td", {}, h("b", {}, points)),
        tieBreaks.map((measure) => h("td", {}, standing[measure])),
        organiser && h("td", {}, standing !== own && status !== "ENTRY_STATUS_REMOVED" && h("button", removal, "×")),
      );
    };
    const headings = [begun ? "#" : "Seed", "Player", ...(begun ? ["Pts"] : [])];
    fill(title, begun ? "Standings" : `Players: ${standings.length}`);
    fill(
      head,
      [...headings, ...tieBreaks.map((measure) => MEASURES[measure][0])].map((name) => h("th", { scope: "col" }, name)),
      organiser && h("td"),
    );
    fill(body, standings.map(row));
    fill(key, tieBreaks.map((measure) => `${MEASURES[measure].join(" is ")}.`).join(" "));
    [table.hidden, nobody.hidden] = [!standings.length, standings.length > 0];
  }, signal);
  return h("section", { class: "card crosstable" }, title, table, nobody, key);
}
