// The card that shows a challenge to the player whom it names. It never comes over a game that they are playing.

import { loadCatalogue } from "../api/catalogue.js";
import { client, me } from "../api/client.js";
import { namesOf } from "../api/players.js";
import { seek, seeking } from "../api/seeking.js";
import { Refusal } from "../sdk/connect.js";
import { fill, h } from "../sdk/dom.js";
import { Value } from "../sdk/value.js";
import { path } from "../ui/router.js";
import { setupName } from "../ui/words.js";

/** The path of the game's screen, once the player is only watching there, or has finished. */
export const idleAt = new Value("");

export function incomingChallenges() {
  const card = h("div", { class: "incoming", role: "status" });
  let [listener, listening] = ["", new AbortController()];
  const update = () => {
    // A socket that is in use while its player signs out would make a new guest.
    const quiet = path.now === "/account" || (path.now.startsWith("/game/") && path.now !== idleAt.now);
    const playerId = quiet ? "" : (me.now?.playerId ?? "");
    if (playerId === listener) return;
    listening.abort();
    [listener, listening] = [playerId, new AbortController()];
    fill(card);
    if (playerId) listen(card, listening.signal).catch(unlessRefused);
  };
  me.onChange(update);
  idleAt.onChange(update);
  path.watch(update);
  return h("aside", { "aria-label": "Challenges" }, card);
}

/** @param {HTMLElement} card @param {AbortSignal} signal */
async function listen(card, signal) {
  let draw = () => {};
  seeking.onChange(() => draw(), signal);
  path.onChange(() => draw(), signal);
  await loadCatalogue(signal);
  for await (const { challenges } of client.subscribe("challenges", true, signal)) {
    // A rematch is offered on its game's screen.
    const [first, ...others] = challenges.filter(({ code }) => code);
    const name = first && (await namesOf([first.playerId], signal))(first.playerId);
    draw = () => {
      const shownElsewhere = seeking.now?.code === first?.code || path.now === `/challenge/${first?.code}`;
      if (!signal.aborted) fill(card, first && !shownElsewhere && offer(first, name, others.length));
    };
    draw();
  }
}

/** The next challenge takes this one's place, so a double click counts once. @param {Api.IncomingChallenge} challenge @param {string} name @param {number} more */
function offer({ code, setup }, name, more) {
  const once = (/** @type {() => unknown} */ act) => (/** @type {MouseEvent} */ event) => event.detail > 1 || act();
  const accept = once(() => seek({ kind: "acceptance", setup, code }));
  const decline = once(() => client.decline(code));
  return h(
    "div",
    { class: "card", "data-key": code },
    h("b", {}, `${name} challenges you`),
    h("small", {}, `${setupName(setup)} · unrated`, more > 0 && `. ${more} more waiting.`),
    h(
      "div",
      { class: "buttons" },
      h("button", { onclick: decline }, "Decline"),
      h("button", { class: "primary", onclick: accept }, "Accept"),
    ),
  );
}

/** The player did not ask for this list, so a refusal of it is not shown. @param {unknown} error */
function unlessRefused(error) {
  if (!(error instanceof Refusal)) throw error;
}
