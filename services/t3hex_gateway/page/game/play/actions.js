// What a player can do besides moving: resign, and afterwards play again.

import { offerFor } from "../../api/catalogue.js";
import { client, outbox } from "../../api/client.js";
import { ZEN_LEVELS } from "../../api/players.js";
import { cancelSeek, seek, seeking } from "../../api/seeking.js";
import { newRequestId } from "../../sdk/connect.js";
import { fill, focusOn, h, oneAtATime } from "../../sdk/dom.js";
import { of, otherSide } from "../../sdk/sides.js";
import { Value } from "../../sdk/value.js";
import { cancelButton } from "../../ui/banners.js";
import { confirmed } from "../../ui/dialogs.js";
import { icon } from "../../ui/icons.js";
import { announce, notify } from "../../ui/notifications.js";
import { go } from "../../ui/router.js";

/** @import { Side } from "../../sdk/sides.js" */
/** @import { GameModel } from "../model.js" */

/** @param {GameModel} model @param {Side} you */
export function resignation(model, you) {
  const element = h("div", { class: "resignation" });
  const moved = () => model.movers.slice(0, model.game.moves.length).includes(you);
  const ask = async () => {
    const kind = moved() || model.sending ? "resign" : "abort";
    const words =
      kind === "resign"
        ? { title: "Resign this game?", text: `${model.nameOf(otherSide(you))} will win.`, yes: "Resign" }
        : model.tournament
          ? {
              title: "Forfeit this game?",
              text: "You forfeit the point, and stay in the tournament unless it is a knockout.",
              yes: "Forfeit",
            }
          : { title: "Leave this game?", text: "You have not moved yet, so nobody will win.", yes: "Abort" };
    const over = new AbortController();
    model.watch(() => {
      if (over.signal.aborted || (model.playing && !(kind === "abort" && moved()))) return;
      if (model.playing) notify("You have moved, so the game can no longer be aborted.");
      over.abort();
    });
    const agreed = await confirmed({ ...words, no: "Keep playing" }, AbortSignal.any([model.signal, over.signal]));
    over.abort();
    if (agreed) outbox.giveUp(model.game, kind);
  };
  model.watch(() => {
    const attributes = {
      "data-key": "resign",
      "aria-disabled": model.givingUp && "true",
      onclick: () => model.givingUp || ask(),
    };
    fill(element, model.playing && h("button", attributes, icon("flag"), "Resign"));
  });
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
    if (asked()) return;
    if (!level) return seek({ kind: "rematch", setup, gameId });
    const request = { requestId: newRequestId(), setup, level, side: otherSide(you) };
    go(`/game/${(await client.call("GameService/StartZenGame", request, model.signal)).game.gameId}`);
  });
  const newOpponent = () => {
    seek({ kind: "pool", setup });
    go("/");
  };
  const draw = () => {
    if (model.playing) return;
    if (model.tournament) {
      const href = `/tournament/${model.tournament.tournamentId}`;
      return fill(element, h("a", { id: "rematch", class: "button primary", href }, "Back to the tournament"));
    }
    const news = offered.now
      ? asked()
        ? "Starting the rematch…"
        : `${opponent()} wants a rematch.`
      : asked() && `Waiting for ${opponent()}…`;
    fill(
      element,
      // An accepted offer has no Cancel, which a second press would hit.
      asked() && !offered.now
        ? cancelButton("Cancel rematch", "rematch")
        : h(
            "button",
            { id: "rematch", class: "primary", "aria-disabled": asked() && "true", onclick: rematch },
            icon("again"),
            offered.now ? "Accept rematch" : "Rematch",
          ),
      rated && offerFor(setup)?.againstPerson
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
  const { gameId } = model.game;
  for await (const { rematchOffer } of client.changes({ watchRematchOffer: { gameId } }, model.signal))
    offered.set(Boolean(rematchOffer?.playerId));
}
