// A friend's challenge, reached by its link.

import { client, me } from "../../api/client.js";
import { namesOf } from "../../api/players.js";
import { seek, seeking } from "../../api/seeking.js";
import { fill, h } from "../../sdk/dom.js";
import { cancelButton } from "../../ui/banners.js";
import { setTitle } from "../../ui/router.js";
import { setupName } from "../../ui/words.js";
import { preview } from "./preview.js";

/** @type {import("../../ui/router.js").Screen} */
export async function challenge(root, signal, typed) {
  const code = typed.toLowerCase();
  setTitle("Challenge");
  const card = h("div", { "aria-live": "polite" });
  let [draw, maker] = [() => {}, ""];
  seeking.onChange(() => draw(), signal);

  for await (const { playerId, status } of client.subscribe("challengeCode", code, signal)) {
    const { makerId, state, setup } = status;
    maker ||= makerId && (await namesOf([makerId], signal))(makerId);
    const own = makerId === me.now?.playerId;
    const standing = setup && (state === "CHALLENGE_STATE_OPEN" || state === "CHALLENGE_STATE_AWAY");
    card.className = standing ? `card alone variant-${setup.variant}` : "card alone";
    draw = () =>
      fill(
        card,
        standing
          ? [
              h("h1", {}, own ? "This is your own challenge" : `${maker} challenges you`),
              h("p", {}, `${setupName(setup)} · unrated`),
              h("div", { class: "preview" }, preview(setup)),
              own ? h("p", {}, "Send the link to a friend.") : acceptance(code, setup, maker, !playerId),
              !own &&
                status.opponentId &&
                seeking.now?.code !== code &&
                h("button", { onclick: () => client.decline(code) }, "Decline"),
            ]
          : ending(status, maker, own || Boolean(playerId)),
      );
    draw();
    if (!card.isConnected) root.append(card);
    if (!standing) break;
  }
}

/** @param {string} code @param {Api.Setup} setup @param {string} maker @param {boolean} away */
function acceptance(code, setup, maker, away) {
  if (seeking.now?.code !== code) {
    const onclick = () => seek({ kind: "acceptance", setup, code });
    const note = away && h("p", {}, `${maker} is away. If you accept, the game will begin when they are back.`);
    return h(
      "div",
      { class: "acceptance", "data-key": code },
      h("button", { class: "primary", onclick }, "Accept"),
      note,
    );
  }
  const news = away ? `Waiting for ${maker} to come back. Keep this page open.` : "Starting the game…";
  return h(
    "div",
    { class: "acceptance", "data-key": code },
    away ? cancelButton() : h("button", { "aria-disabled": "true" }, "Accepted"),
    h("p", {}, news),
  );
}

/** @param {Api.ChallengeStatus} status @param {string} maker @param {boolean} playing Whether the viewer is in its game. */
function ending({ state, gameId }, maker, playing) {
  const [title, text] = gameId
    ? ["This challenge has been used", playing ? "It has led to a game of yours." : "Someone else has accepted it."]
    : state === "CHALLENGE_STATE_WITHDRAWN"
      ? ["This challenge was withdrawn", playing ? "You can make a new one." : `Ask ${maker} for a new link.`]
      : state === "CHALLENGE_STATE_DECLINED"
        ? ["This challenge was declined", "No game came of it."]
        : ["There is no such challenge", "Check that the link is whole and rightly typed. A link lasts for a day."];
  return [
    h("h1", {}, title),
    h("p", {}, text),
    gameId &&
      h("a", { class: "button primary", href: `/game/${gameId}` }, playing ? "Go to your game" : "Watch the game"),
    h("a", { class: "button", href: "/" }, "Set up a game"),
  ];
}
