// Shown in place of a screen that the server has refused.

import { h } from "../sdk/dom.js";
import { refusalInWords } from "../sdk/words.js";
import { setTitle } from "../ui/router.js";

/** @param {HTMLElement} root @param {import("../sdk/connect.js").Refusal} why */
export function failure(root, why) {
  const { reason } = why;
  const signIn = ["GUESTS_DISABLED", "OPEN_ID_REFUSED"].includes(reason);
  const missing = /NOT_FOUND|BAD_ID|NO_SUCH/.test(reason);
  const title = signIn ? "Sign in to play" : missing ? "Not found" : "That did not work";
  const way = signIn ? ["/account", "Sign in"] : ["/", "Set up a game"];
  setTitle(title);
  root.replaceChildren(
    h(
      "div",
      { class: "card alone" },
      h("h1", {}, title),
      h("p", {}, refusalInWords(why)),
      h("a", { class: "button primary", href: way[0] }, way[1]),
    ),
  );
}
