// A game: to play, to watch or to replay.

import { follow } from "../api/follow.js";
import { pause } from "../api/pauses.js";
import { namesIn } from "../api/players.js";
import { me } from "../api/session.js";
import { sideOf } from "../api/sides.js";
import { afterwards, resignation } from "../game/actions.js";
import { keepServerTime } from "../game/clocks.js";
import { diceTray } from "../game/dice.js";
import { moveList } from "../game/moves.js";
import { narrate } from "../game/narrator.js";
import { replay } from "../game/replay.js";
import { reviewPanel } from "../game/review.js";
import { seats } from "../game/seats.js";
import { sharing } from "../game/sharing.js";
import { stage } from "../game/stage.js";
import { status } from "../game/status.js";
import { switches } from "../game/switches.js";
import { Table } from "../game/table.js";
import { classes, h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { entitle } from "../ui/router.js";
import { setupName } from "../ui/words.js";

// The player's clock is running, so the board waits no longer than this for the names and the server's time.
const DETAILS_MS = 700;

/** @type {import("../ui/router.js").Screen} */
export async function game(root, signal, gameId) {
  entitle("Game");
  const clockRead = keepServerTime(signal);
  /** @type {Table | undefined} */
  let table;
  for await (const updates of follow(gameId, signal)) {
    if (table) {
      for (const update of updates) table.take(update.game);
      if (updates.some(({ events }) => events.some((event) => event.credited)))
        notify("The time lost to an outage is given back.");
    } else {
      table = new Table(updates, sideOf(updates[0].game, me.now?.playerId), signal);
      const named = namesIn([table.game], signal).then((names) => table?.takeNames(names));
      await Promise.race([Promise.all([named, clockRead]), pause(DETAILS_MS, signal)]);
      lay(root, table);
    }
  }
}

/** @param {HTMLElement} root @param {Table} table */
function lay(root, table) {
  const { game, you } = table;
  const board = stage(table);
  const hasDice = game.rolls.length > 0;
  root.append(
    h(
      "div",
      { class: classes("game", `variant-${game.variant}`, hasDice && "with-dice") },
      h("div", { class: "arena" }, seats(table), hasDice && diceTray(table), board.element, replay(table)),
      h(
        "div",
        { class: "panel" },
        h("p", { class: "terms" }, `${setupName(game)} · ${game.rated ? "rated" : "unrated"}`),
        status(table, board.focus),
        you && afterwards(table, you),
        you && resignation(table, you),
        reviewPanel(table),
        moveList(table),
        switches(table),
        sharing(table),
      ),
    ),
  );
  narrate(table);
  if (table.playing) board.focus();
}
