// The form that opens a tournament.

import { catalogue, variantNamed } from "../../api/catalogue.js";
import { client } from "../../api/client.js";
import { Refusal } from "../../sdk/connect.js";
import { fill, h, oneAtATime } from "../../sdk/dom.js";
import { refusalInWords } from "../../sdk/words.js";
import { go, setTitle } from "../../ui/router.js";
import { boardName, spanName } from "../../ui/words.js";
import { FORMATS } from "./words.js";

/** @typedef {[string | number, string | number]} Option */

const SWISS = "TOURNAMENT_FORMAT_SWISS";
const MOST_ROUNDS = 15;
const BANKS = ["60s", "180s", "300s", "600s", "900s", "1800s", "3600s"];
const MOVE_LIMITS = ["15s", "30s", "120s", "300s", "600s"];
const PAUSES = ["5s", "30s", "120s", "300s", "900s"];

/** @param {number} first @param {number} last */
const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

/** @param {string} span @returns {Option} */
const spanOption = (span) => [span, spanName(span)];

/** Keeps the choice if it is still on offer. @param {HTMLSelectElement} select @param {Option[]} options @param {string | number} [usual] */
function offer(select, options, usual = options[0][0]) {
  const chosen = options.some(([value]) => String(value) === select.value) ? select.value : String(usual);
  fill(
    select,
    options.map(([value, label]) => h("option", { value }, label)),
  );
  select.value = chosen;
}

/** @type {import("../../ui/router.js").Screen} */
export function newTournament(root, signal) {
  setTitle("Hold a tournament");
  const name = h("input", { type: "text", required: true, maxlength: 60, autocomplete: "off" });
  const [start, unlisted] = [h("input", { type: "datetime-local" }), h("input", { type: "checkbox" })];
  const [format, rounds, variant, size, bank, moveLimit, pause] = range(1, 7).map(() => h("select"));
  const problem = h("p", { class: "problem", role: "alert" });

  const narrow = () => {
    const { choices, offers, defaultSize } = variantNamed(variant.value);
    const setups = offers.filter(({ againstPerson }) => againstPerson).map(({ setup }) => setup);
    const sizes = choices ? range(choices.minSize, choices.maxSize) : [...new Set(setups.map(({ size }) => size))];
    const limits = choices ? MOVE_LIMITS.filter((each) => each !== catalogue.moveLimit).map(spanOption) : [];
    offer(
      size,
      sizes.map((each) => [each, boardName(each)]),
      defaultSize,
    );
    offer(bank, (choices ? BANKS : setups.map((setup) => setup.bank ?? "")).map(spanOption), setups[0].bank);
    offer(moveLimit, [["", spanName(catalogue.moveLimit)], ...limits]);
    rounds.disabled = format.value !== SWISS;
    if (rounds.disabled) rounds.value = "0";
  };
  const create = oneAtATime(async () => {
    const terms = {
      name: name.value,
      format: /** @type {Api.TournamentFormat} */ (format.value),
      setup: { variant: variant.value, size: +size.value, bank: bank.value, moveLimit: moveLimit.value || undefined },
      roundCount: +rounds.value,
      startTime: start.value ? new Date(start.value).toISOString() : undefined,
      pause: pause.value,
      unlisted: unlisted.checked,
    };
    try {
      const { tournament } = await client.call("TournamentService/CreateTournament", { terms }, signal);
      go(`/tournament/${tournament.tournamentId}`, { replace: true });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problem.textContent = refusalInWords(error);
    }
  });
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    return create(event);
  };

  offer(format, Object.entries(FORMATS));
  offer(rounds, [[0, "Automatic"], ...range(1, MOST_ROUNDS).map((each) => /** @type {Option} */ ([each, each]))]);
  offer(
    variant,
    catalogue.variants.map((each) => [each.variant, each.displayName]),
  );
  offer(pause, PAUSES.map(spanOption), "30s");
  narrow();
  const pairs = { Format: format, Rounds: rounds, Game: variant, Board: size, "Time each": bank };
  const fields = Object.entries({ ...pairs, "Move limit": moveLimit, "Round break": pause });
  root.append(
    h(
      "form",
      { class: "card form organising", "aria-labelledby": "purpose", onsubmit, onchange: narrow },
      h("h1", { id: "purpose" }, "Hold a tournament"),
      h("p", {}, "You get a link to share. Its games are unrated."),
      h("label", {}, "Name", name),
      h(
        "div",
        {},
        fields.map(([label, select]) => h("label", {}, label, select)),
      ),
      h("label", {}, "Start", start, h("small", {}, "Leave it empty to start it yourself.")),
      h("label", { class: "tick" }, unlisted, "Keep it off the public list"),
      problem,
      h("button", { class: "primary" }, "Create"),
    ),
  );
}
