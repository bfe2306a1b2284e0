// Says what is happening in a tournament, and offers what the player and the organiser can do next.

import { client, me } from "../../api/client.js";
import { noteEntry } from "../../api/entries.js";
import { fill, h, oneAtATime } from "../../sdk/dom.js";
import { confirmed, copyLink } from "../../ui/dialogs.js";
import { icon } from "../../ui/icons.js";
import { counted } from "../../ui/words.js";
import { stageName } from "./words.js";

/** @import { View } from "./tournament.js" */

const ACTIVE = "ENTRY_STATUS_ACTIVE";
const COUNTED_DOWN_SECONDS = 3600;
/** @type {Partial<Record<Api.EntryStatus, string>>} */
const ADVICE = {
  ENTRY_STATUS_ACTIVE: "You are in. Keep this site open, and you will be taken to each of your games.",
  ENTRY_STATUS_WITHDRAWN: "You have withdrawn, so you are not being paired.",
  ENTRY_STATUS_NO_SHOW: "You missed a first move, so you are not being paired. Rejoin when you are ready.",
  ENTRY_STATUS_REMOVED: "You have been removed from this tournament.",
  ENTRY_STATUS_ELIMINATED: "You have been knocked out.",
};

/** @param {import("../../sdk/value.js").Value<View>} shown @param {AbortSignal} signal */
export function situation(shown, signal) {
  const { tournamentId } = shown.now.tournament;
  const [headline, advice, buttons] = [h("span"), h("p"), h("div", { class: "actions" })];
  const countdown = h("span", { role: "timer" });

  /** One takes another's place, so each ignores the second half of a double click. @param {string} label @param {() => Promise<unknown>} act */
  const button = (label, act, kind = "") => {
    const onclick = oneAtATime(async (/** @type {MouseEvent} */ { detail }) => detail > 1 || act());
    return h("button", { id: label.replace(" ", "-"), class: kind, "data-key": label, onclick }, label);
  };
  const join = () => client.call("TournamentService/JoinTournament", { tournamentId }).then(noteEntry);
  const start = () => client.call("TournamentService/StartTournament", { tournamentId });
  const withdraw = async () => {
    const text = "You will miss the rounds that are paired while you are out. A game in play goes on.";
    const words = { title: "Withdraw from this tournament?", text, yes: "Withdraw", no: "Stay in" };
    if (shown.now.tournament.status === "TOURNAMENT_STATUS_OPEN" || (await confirmed(words, signal)))
      await client.call("TournamentService/WithdrawFromTournament", { tournamentId });
  };
  const cancel = async () => {
    const text = "No more rounds will be paired, and this cannot be undone.";
    if (await confirmed({ title: "Cancel this tournament?", text, yes: "Cancel it", no: "Keep it" }, signal))
      await client.call("TournamentService/CancelTournament", { tournamentId });
  };

  const tick = () => {
    const { status, terms, nextRoundTime } = shown.now.tournament;
    const time = status === "TOURNAMENT_STATUS_OPEN" ? terms.startTime : nextRoundTime;
    const seconds = Math.ceil((Date.parse(time ?? "") - client.clock.now()) / 1000);
    const left = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    fill(countdown, seconds > 0 && seconds < COUNTED_DOWN_SECONDS && `, in ${left}`);
  };
  const timer = setInterval(tick, 500);
  signal.addEventListener("abort", () => clearInterval(timer));

  shown.watch((view) => {
    const { tournament, own } = view;
    const [open, over] = [tournament.status === "TOURNAMENT_STATUS_OPEN", Boolean(tournament.endTime)];
    const organiser = tournament.organiserId === me.now?.playerId && !over;
    const game = view.pairings.find(
      (each) =>
        each.ending === "PAIRING_ENDING_UNSPECIFIED" &&
        [each.topBottomPlayerId, each.leftRightPlayerId].includes(own?.playerId ?? "none"),
    )?.gameId;
    const mayRejoin = !over && ["ENTRY_STATUS_WITHDRAWN", "ENTRY_STATUS_NO_SHOW"].includes(own?.status ?? "");
    fill(headline, stageName(tournament));
    const place = own && tournament.round > 0 && ` Your rank is ${own.rank}, with ${counted(own.points, "point")}.`;
    fill(advice, over ? result(view) : game ? "Your game is in play." : adviceOn(view, organiser), place);
    fill(
      buttons,
      game && h("a", { class: "button primary", href: `/game/${game}` }, "Go to your game"),
      !own && tournament.takesEntries && button("Join", join, "primary"),
      mayRejoin && button("Rejoin", join, "primary"),
      own?.status === ACTIVE && !over && button("Withdraw", withdraw),
      organiser && open && tournament.playerCount > 1 && button("Start now", start, "primary"),
      h("button", { onclick: () => copyLink(location.href) }, icon("link"), "Copy link"),
      organiser && button("Cancel tournament", cancel, "quiet"),
    );
    tick();
  }, signal);
  headline.role = "status";
  return h("section", { class: "card situation" }, h("div", {}, h("h2", {}, headline, countdown), advice), buttons);
}

/** @param {View} view @param {boolean} organiser */
function adviceOn({ tournament: { status, terms, takesEntries, playerCount }, own }, organiser) {
  if (own) return ADVICE[own.status];
  if (status !== "TOURNAMENT_STATUS_OPEN")
    return takesEntries ? "You can still join, from the next round." : "Entries are closed.";
  if (!takesEntries) return `It is full, with ${counted(playerCount, "player")}.`;
  if (organiser) return "Share the link with your players. Join if you are playing too.";
  return terms.startTime ? "Join, and be here when it starts." : "It begins when its organiser starts it.";
}

/** @param {View} view */
function result({ tournament, standings, nameOf }) {
  const winners = standings.filter(({ rank }) => rank === 1).map(({ playerId }) => nameOf(playerId));
  if (tournament.cancelReason) return tournament.cancelReason;
  if (winners.length > 3) return `${winners.length} players share first place.`;
  return `${new Intl.ListFormat("en").format(winners)} ${winners.length > 1 ? "share first place" : "won"}.`;
}
