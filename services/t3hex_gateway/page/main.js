// Puts the page together: the frame, and which screen each address shows.

import { client, me, outbox } from "./api/client.js";
import { watchForGames } from "./api/entries.js";
import { matched, resumeSeek } from "./api/seeking.js";
import { incomingChallenges } from "./challenges/incoming.js";
import { account } from "./screens/account/account.js";
import { failure } from "./screens/failure.js";
import { game } from "./screens/game.js";
import { leaders } from "./screens/leaders.js";
import { live } from "./screens/live.js";
import { challenge } from "./screens/lobby/challenge.js";
import { lobby } from "./screens/lobby/lobby.js";
import { player } from "./screens/player/player.js";
import { rules } from "./screens/rules.js";
import { analysis } from "./screens/study/analysis.js";
import { lesson } from "./screens/study/lesson.js";
import { overview } from "./screens/study/overview.js";
import { puzzles } from "./screens/study/puzzles.js";
import { callToGame } from "./screens/tournaments/call.js";
import { newTournament } from "./screens/tournaments/create.js";
import { tournaments } from "./screens/tournaments/list.js";
import { tournament } from "./screens/tournaments/tournament.js";
import { Refusal } from "./sdk/connect.js";
import { h } from "./sdk/dom.js";
import { banners } from "./ui/banners.js";
import { header } from "./ui/header.js";
import { notificationArea, notify, notifyOfRefusal } from "./ui/notifications.js";
import { go, redraw, route } from "./ui/router.js";

// A refusal that no screen expects is shown as it is: the server words them for players.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) notifyOfRefusal(event.reason);
  if (event.reason instanceof Refusal || event.reason?.name === "AbortError") event.preventDefault();
});

const main = h("main", { tabindex: -1 });
document.body.append(header(), banners(), callToGame(), incomingChallenges(), main, notificationArea);

route(main, failure, {
  "/": lobby,
  "/account": account,
  "/analysis": analysis,
  "/analysis/*": analysis,
  "/challenge/*": challenge,
  "/game/*": game,
  "/games": player,
  "/leaders": leaders,
  "/lesson": lesson,
  "/lesson/*": lesson,
  "/live": live,
  "/new-tournament": newTournament,
  "/player/*": player,
  "/puzzles": puzzles,
  "/puzzles/*": puzzles,
  "/rules": rules,
  "/study": overview,
  "/tournament/*": tournament,
  "/tournaments": tournaments,
});

me.onChange((now, before) => before && now?.playerId !== before.playerId && redraw());
client.signInEnded.onChange((why) =>
  notify(why?.reason === "BANNED" ? why.message : "Your sign-in has ended, so you are a new guest."),
);
outbox.refused.onChange((refused) => refused && notifyOfRefusal(refused.refusal));
matched.onChange((gameId) => go(`/game/${gameId}`, { replace: location.pathname.startsWith("/challenge/") }));
resumeSeek();
watchForGames();
