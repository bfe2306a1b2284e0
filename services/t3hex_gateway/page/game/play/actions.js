// What a player can do besides moving: resign, and afterwards play again.

import { client } from "../../api/client.js";
import { ZEN_LEVELS } from "../../api/players.js";
import { cancelSeek, seek, seeking } from "../../api/seeking.js";
import { newRequestId } from "../../sdk/connect.js";
import { fill, focusOn, h, oneAtATime } from "../../sdk/dom.js";
import { of, otherSide } from "../../sdk/sides.js";
import { Value } from "../../sdk/value.js";
import { confirmed } from "../../ui/dialogs.js";
import { icon } from "../../ui/icons.js";
import { announce } from "../../ui/notifications.js";
import { go } from "../../ui/router.js";

/** @import { Side } from "../../sdk/sides.js" */
/** @import { GameModel } from "../model.js" */

const OFFERS_EXPECTED_MS = 15 * 60_000;

/** @param {GameModel} model @param {Side} you */
export function resignation(model, you) {
  const element = h("div", { class: "resignation" });
  const ask = async () => {
    const words = model.movers.slice(0, model.game.moves.length).includes(you)
      ? { title: "Resign this game?", text: `${model.nameOf(otherSide(you))} will win.`, yes: "Resign" }
      : { title: "Leave this game?", text: "You have not moved yet, so nobody will win.", yes: "Abort" };
    const over = new AbortController();
    model.watch(() => model.playing || over.abort());
    if (await confirmed({ ...words, no: "Keep playing" }, AbortSignal.any([model.signal, over.signal])))
      await model.resign();
  };
  model.watch(() => fill(element, model.playing && h("button", { onclick: ask }, icon("flag"), "Resign")));
  return element;
}

/** @param {GameModel} model @param {Side} you */
export function afterwards(model, you) {
  const { gameId, variant, size, bank, rated } = model.game;
  const setup = { variant, size, bank };
  const opponent = () => model.nameOf(otherSide(you));
  const level = ZEN_LEVELS[of(model.game, otherSide(you)).playerId];
  const offered = new Value(false);
  const asked = () => seeking.now?.gameId === gameId;
  const element = h("div", { class: "afterwards" });

  const rematch = oneAtATime(async () => {
    if (asked()) return cancelSeek();
    if (!level) return seek({ kind: "rematch", setup, gameId });
    const request = { requestId: newRequestId(), setup, level, side: you };
    go(`/game/${(await client.call("GameService/StartZenGame", request, model.signal)).game.gameId}`);
  });
  const newOpponent = () => {
    seek({ kind: "pool", setup });
    go("/");
  };
  const draw = () => {
    if (model.playing) return;
    const [label, news] = asked()
      ? ["Cancel rematch", `Waiting for ${opponent()}…`]
      : offered.now
        ? ["Accept rematch", `${opponent()} wants a rematch.`]
        : ["Rematch", ""];
    fill(
      element,
      h("button", { id: "rematch", class: !asked() && "primary", onclick: rematch }, icon("again"), label),
      rated
        ? h("button", { onclick: newOpponent }, "New opponent")
        : h("a", { class: "button", href: "/" }, "New game"),
      news && h("p", {}, news, rated && " It will not be rated."),
    );
  };
  model.watch(draw);
  // The Resign button may have had the focus when the end of the game took it away.
  if (model.playing) model.ended().then(() => document.activeElement === document.body && focusOn("rematch"));
  seeking.onChange(draw, model.signal);
  offered.onChange(draw, model.signal);
  offered.onChange((now, before) => now && !before && announce(`${opponent()} wants a rematch.`));
  model.signal.addEventListener("abort", () => asked() && cancelSeek());
  if (!level) listenForOffer(model, offered);
  return element;
}

/** @param {GameModel} model @param {Value<boolean>} offered */
async function listenForOffer(model, offered) {
  await model.ended();
  const { gameId, endTime = "" } = model.game;
  const left = Math.round(Date.parse(endTime) + OFFERS_EXPECTED_MS - client.clock.now());
  if (left <= 0) return;
  const late = AbortSignal.timeout(left);
  try {
    const signal = AbortSignal.any([model.signal, late]);
    for await (const { rematchOffer } of client.changes({ watchRematchOffer: { gameId } }, signal))
      offered.set(Boolean(rematchOffer?.playerId));
  } catch (error) {
    if (!late.aborted) throw error;
    offered.set(false);
  }
}
