// Puts the page together: the frame, and which screen each address shows.

import { Refusal } from "./api/connect.js";
import { matched, resumeSeek } from "./api/seeking.js";
import { me, signInEnded } from "./api/session.js";
import { account } from "./screens/account.js";
import { failure } from "./screens/failure.js";
import { game } from "./screens/game.js";
import { leaders } from "./screens/leaders.js";
import { live } from "./screens/live.js";
import { challenge } from "./screens/lobby/challenge.js";
import { lobby } from "./screens/lobby/lobby.js";
import { player } from "./screens/player/player.js";
import { rules } from "./screens/rules.js";
import { banners } from "./ui/banners.js";
import { h } from "./ui/dom.js";
import { header } from "./ui/header.js";
import { notificationArea, notify } from "./ui/notifications.js";
import { go, redraw, route } from "./ui/router.js";

// A refusal that no screen expects is shown as it is: the server words them for players.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) notify(event.reason.message);
  if (event.reason instanceof Refusal || event.reason?.name === "AbortError") event.preventDefault();
});

const main = h("main", { tabindex: -1 });
document.body.append(header(), banners(), main, notificationArea);

route(main, failure, {
  "/": lobby,
  "/account": account,
  "/challenge/*": challenge,
  "/game/*": game,
  "/games": player,
  "/leaders": leaders,
  "/live": live,
  "/player/*": player,
  "/rules": rules,
});

me.onChange((now, before) => before && now?.playerId !== before.playerId && redraw());
signInEnded.onChange((why) => notify(why));
matched.onChange((gameId) => go(`/game/${gameId}`));
resumeSeek();
