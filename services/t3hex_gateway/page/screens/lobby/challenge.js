// A friend's challenge, reached by its link.

import { client, me } from "../../api/client.js";
import { namesOf } from "../../api/players.js";
import { fill, h, oneAtATime } from "../../sdk/dom.js";
import { go, setTitle } from "../../ui/router.js";
import { setupName } from "../../ui/words.js";
import { preview } from "./preview.js";

/** A challenger's phone may sleep while the link is on its way, so this keeps looking. @type {import("../../ui/router.js").Screen} */
export async function challenge(root, signal, code) {
  setTitle("Challenge");
  const card = h("div", { "aria-live": "polite" });
  root.append(card);
  const accept = oneAtATime(async () => {
    const { game } = await client.call("MatchmakerService/AcceptChallenge", { code }, signal);
    go(`/game/${game.gameId}`, { replace: true });
  });

  for await (const { playerId, setup } of client.subscribe("challengeCode", code, signal)) {
    if (playerId) {
      const names = await namesOf([playerId], signal);
      const own = playerId === me.now?.playerId;
      card.className = `card alone variant-${setup.variant}`;
      fill(
        card,
        h("h1", {}, own ? "This is your own challenge" : `${names(playerId)} challenges you`),
        h("p", {}, `${setupName(setup)} · unrated`),
        preview(setup),
        own ? h("p", {}, "Send the link to a friend.") : h("button", { class: "primary", onclick: accept }, "Accept"),
      );
    } else {
      card.className = "card alone";
      fill(
        card,
        h("h1", {}, "Nobody is waiting here"),
        h(
          "p",
          {},
          "The challenge is taken or withdrawn, or your friend has left the page. If they come back, it will appear here.",
        ),
        h("a", { class: "button", href: "/" }, "Set up a game"),
      );
    }
  }
}
