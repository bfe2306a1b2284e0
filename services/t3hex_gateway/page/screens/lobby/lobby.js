// The first screen: set a game up beside its board, and start it or wait for an opponent.

import { catalogue } from "../../api/catalogue.js";
import { client } from "../../api/client.js";
import { ZEN_LEVELS } from "../../api/players.js";
import { seek, seeking } from "../../api/seeking.js";
import { showBots } from "../../challenges/bots.js";
import { askToChallenge } from "../../challenges/dialog.js";
import { newRequestId } from "../../sdk/connect.js";
import { fill, h, oneAtATime } from "../../sdk/dom.js";
import { Stored } from "../../sdk/storage.js";
import { milliseconds } from "../../sdk/time.js";
import { icon } from "../../ui/icons.js";
import { go, setTitle } from "../../ui/router.js";
import { cards } from "./cards.js";
import { FIRST_CHOICES, PLAYER, settle } from "./choices.js";
import { askForClocks } from "./clocks.js";
import { preview } from "./preview.js";
import { showUnfinishedGames } from "./unfinished.js";
import { waiting } from "./waiting.js";

/** @type {Stored<import("./choices.js").Choices>} */
const stored = new Stored("localStorage", "choices");

/** An acceptance and a rematch are shown on their own screens. */
const standing = () => (seeking.now && ["pool", "challenge"].includes(seeking.now.kind) ? seeking.now : null);

/** @type {import("../../ui/router.js").Screen} */
export async function lobby(root, signal) {
  let choices = { ...FIRST_CHOICES, ...stored.read() };
  /** @type {Api.Pool[]} */
  let pools = [];
  let wasSeeking = Boolean(standing());
  const [unfinished, board, panel, layout] = [
    h("div", { class: "unfinished" }),
    h("div", { class: "preview" }),
    h("div", { class: "setup" }),
    h("div"),
  ];

  const choose = (/** @type {object} */ change) => {
    stored.write((choices = { ...choices, ...change }));
    draw();
  };
  const play = oneAtATime(async () => {
    const {
      offer: { setup },
      opponent,
      side,
    } = settle(choices);
    if (opponent === PLAYER) return seek({ kind: "pool", setup });
    const request = { requestId: newRequestId(), setup, level: ZEN_LEVELS[opponent], side };
    go(`/game/${(await client.call("GameService/StartZenGame", request, signal)).game.gameId}`);
  });
  const challenge = () => seek({ kind: "challenge", setup: settle(choices).offer.setup });
  const chooseClocks = () => {
    const { offer, choices: allowed } = settle(choices);
    if (allowed) askForClocks(offer.setup, allowed, (clocks) => choose({ clocks }), signal);
  };
  const wanted = () => settle(choices).offer.setup;
  const byName = () => askToChallenge({ wanted: wanted() }, signal);
  const bots = h("section", { class: "bots" });

  function draw() {
    const [settled, own] = [settle(choices), standing()];
    const setup = own?.setup ?? settled.offer.setup;
    setTitle(own ? "Waiting for an opponent" : "Play Hex");
    layout.className = `lobby variant-${setup.variant}`;
    fill(board, preview(setup));
    fill(
      panel,
      own
        ? waiting(own, pools)
        : [...cards(settled, pools, choose, chooseClocks), start(settled, play, challenge, byName)],
    );
    if (wasSeeking !== Boolean(standing())) document.getElementById(own ? "waiting" : "play")?.focus();
    wasSeeking = Boolean(standing());
  }
  layout.append(board, panel);
  root.append(h("h1", { class: "unseen" }, "Play Hex"), unfinished, layout, bots);
  seeking.watch(draw, signal);

  const showPools = async () => {
    for await ({ pools } of client.subscribe("pools", true, signal)) draw();
  };
  await Promise.all([showPools(), showUnfinishedGames(unfinished, signal), showBots(bots, wanted, signal)]);
}

/** @param {import("./choices.js").Settled} settled @param {(event: Event) => unknown} play @param {() => unknown} challenge @param {() => unknown} byName */
function start({ opponent, offer }, play, challenge, byName) {
  const person = opponent === PLAYER;
  const unpooled = person && !offer.againstPerson;
  const rated = unpooled
    ? "By challenge only, unrated"
    : person && offer.rated
      ? "Rated, except against a friend"
      : "Unrated";
  const { bank, moveLimit = catalogue.moveLimit } = offer.setup;
  const limit =
    bank === offer.setup.moveLimit && bank
      ? "No limit for a move"
      : `Up to ${milliseconds(moveLimit) / 1000} seconds a move`;
  return h(
    "div",
    { class: "start" },
    !unpooled && h("button", { id: "play", class: "primary", onclick: play }, person ? "Find an opponent" : "Play"),
    person &&
      h(
        "button",
        { ...(unpooled && { id: "play", class: "primary" }), onclick: challenge },
        icon("link"),
        "Challenge a friend",
      ),
    person && h("button", { "aria-label": "Challenge by name", onclick: byName }, "By name"),
    h("p", {}, `${rated}. ${limit}.`),
  );
}
