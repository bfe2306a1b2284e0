// A tournament in words.

import { setupName } from "../../ui/words.js";

/** @type {Partial<Record<Api.TournamentFormat, string>>} */
export const FORMATS = {
  TOURNAMENT_FORMAT_SWISS: "Swiss",
  TOURNAMENT_FORMAT_ROUND_ROBIN: "Round robin",
  TOURNAMENT_FORMAT_KNOCKOUT: "Knockout",
};

/** @param {Api.Tournament} tournament */
export const termsName = ({ terms }) =>
  `${FORMATS[terms.format]} · ${setupName(terms.setup)} · ${terms.rated ? "rated" : "unrated"}`;

/** @param {Api.Tournament} tournament */
export function stageName({ status, terms, round, nextRoundTime }) {
  if (status === "TOURNAMENT_STATUS_FINISHED") return "Finished";
  if (status === "TOURNAMENT_STATUS_CANCELLED") return "Cancelled";
  if (status === "TOURNAMENT_STATUS_RUNNING")
    return nextRoundTime
      ? `Round ${round + 1} of ${terms.roundCount} is next`
      : `Round ${round} of ${terms.roundCount}`;
  if (!terms.startTime) return "Open for entries";
  return `Starts ${new Date(terms.startTime).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" })}`;
}
