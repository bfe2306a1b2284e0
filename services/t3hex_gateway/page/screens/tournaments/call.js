// Takes a player to their tournament game. One who is playing another game gets a link to it instead.

import { atABoard, calledTo } from "../../api/entries.js";
import { fill, h } from "../../sdk/dom.js";
import { announce } from "../../ui/notifications.js";
import { go, path } from "../../ui/router.js";

export function callToGame() {
  const banner = h("aside", { "aria-label": "Tournament" });
  const draw = () => {
    const game = calledTo.now;
    const href = `/game/${game?.gameId}`;
    if (game && path.now === href) return calledTo.set(null);
    const link = h("a", { href }, `Your game in round ${game?.tournament?.round} has begun. Play it now.`);
    fill(banner, game && h("p", { class: "still-seeking", role: "alert" }, link));
  };
  path.onChange(draw);
  calledTo.onChange((game) => {
    if (!game || atABoard.now || path.now === `/game/${game.gameId}`) return draw();
    announce(`Round ${game.tournament?.round} has begun.`);
    go(`/game/${game.gameId}`);
  });
  return banner;
}
