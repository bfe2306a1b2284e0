// A game: to play, to watch or to replay.

import { client, me } from "../api/client.js";
import { atABoard } from "../api/entries.js";
import { namesIn } from "../api/players.js";
import { cancelSeek, seeking } from "../api/seeking.js";
import { idleAt } from "../challenges/incoming.js";
import { keepInAddress, linkedPly } from "../game/history/address.js";
import { moveList } from "../game/history/moves.js";
import { replay } from "../game/history/replay.js";
import { sharing } from "../game/history/sharing.js";
import { GameModel } from "../game/model.js";
import { afterwards, resignation } from "../game/play/actions.js";
import { boardView } from "../game/play/board-view.js";
import { diceTray } from "../game/play/dice.js";
import { narrate } from "../game/play/narrator.js";
import { seats } from "../game/play/seats.js";
import { status, swapNote } from "../game/play/status.js";
import { badge } from "../game/proof/badge.js";
import { reviewPanel } from "../game/review/panel.js";
import { switches } from "../game/switches.js";
import { terms } from "../game/terms.js";
import { classes, h } from "../sdk/dom.js";
import { pause } from "../sdk/pauses.js";
import { sideOf } from "../sdk/sides.js";
import { notify } from "../ui/notifications.js";
import { setTitle } from "../ui/router.js";

// The player's clock is running, so the board waits no longer than this for the names and the server's time.
const DETAILS_MS = 700;

/** @type {import("../ui/router.js").Screen} */
export async function game(root, signal, gameId) {
  setTitle("Game");
  /** @type {GameModel | undefined} */
  let model;
  let opened = Infinity;
  const ply = linkedPly();
  for await (const updates of client.updates(gameId, 1, signal)) {
    if (model) {
      for (const update of updates) model.update(update.game);
      if (updates.some(({ events }) => events.some((event) => event.credited)))
        notify("The time lost to an outage is given back.");
      // A long game's past may come in several parts.
      if (ply !== undefined && Date.parse(updates[0].events[0].time) < opened) model.show(ply);
    } else {
      model = new GameModel(updates, sideOf(updates[0].game, me.now?.playerId), signal);
      // A player who is back in a game must not be pulled out of it into another.
      if (model.playing && ["pool", "acceptance"].includes(seeking.now?.kind ?? "")) cancelSeek();
      const named = namesIn([model.game], signal).then((names) => model?.setNames(names));
      await Promise.race([Promise.all([named, client.clock.ready()]), pause(DETAILS_MS, signal)]);
      opened = client.clock.now();
      model.show(ply ?? Infinity);
      render(root, model);
    }
  }
}

/** @param {HTMLElement} root @param {GameModel} model */
function render(root, model) {
  const { game, you } = model;
  const board = boardView(model);
  const hasDice = game.rolls.length > 0;
  root.append(
    h(
      "div",
      { class: classes("game", `variant-${game.variant}`, hasDice && "with-dice") },
      h("div", { class: "arena" }, seats(model), hasDice && diceTray(model), board.element, replay(model)),
      h(
        "div",
        { class: "panel" },
        terms(model),
        status(model, board.focus, board.isZoomed),
        swapNote(model),
        you && afterwards(model, you),
        you && resignation(model, you),
        reviewPanel(model),
        moveList(model),
        switches(model),
        badge(model),
        sharing(model),
      ),
    ),
  );
  model.watch(() => atABoard.set(model.playing));
  model.signal.addEventListener("abort", () => atABoard.set(false));
  narrate(model);
  keepInAddress(model);
  model.watch(() => model.playing || idleAt.set(`/game/${game.gameId}`));
  if (model.playing) board.focus();
}
