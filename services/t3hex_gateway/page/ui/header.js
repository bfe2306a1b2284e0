// The bar at the top of every screen.

import { me } from "../api/client.js";
import { fill, h } from "../sdk/dom.js";
import { icon } from "./icons.js";
import { path } from "./router.js";
import { switchTheme } from "./theme.js";

/** @type {[string, import("./icons.js").Icon, string][]} */
const PLACES = [
  ["/", "play", "Play"],
  ["/live", "watch", "Watch"],
  ["/tournaments", "cup", "Events"],
  ["/leaders", "leaders", "Leaders"],
  ["/games", "games", "Games"],
  ["/study", "rules", "Study"],
];
/** The other screens that belong to a place. @type {Record<string, RegExp | undefined>} */
const WITHIN = { "/study": /^\/(analysis|lesson|puzzles|rules)\b/, "/tournaments": /^\/(new-)?tournament\b/ };

/** @param {string} href */
const current = (href) => (href === path.now ? "page" : WITHIN[href]?.test(path.now) && "true");

export function header() {
  const nav = h("nav", { "aria-label": "Main" });
  const draw = () => {
    const name = me.now && !me.now.guest ? me.now.displayName : "Sign in";
    const links = [...PLACES, /** @type {const} */ (["/account", "person", name])].map(([href, picture, label]) =>
      h("a", { href, "aria-current": current(href) }, icon(picture), h("span", {}, label)),
    );
    links.at(-1)?.classList.toggle("own-name", me.now?.guest === false);
    fill(nav, links);
  };
  me.onChange(draw);
  path.watch(draw);
  const theme = "Switch between light and dark";
  return h(
    "header",
    { class: "top" },
    h("a", { class: "brand", href: "/" }, h("img", { src: "/icon.svg", alt: "", width: 28, height: 28 }), "t3hex"),
    nav,
    h("button", { class: "quiet", "aria-label": theme, title: theme, onclick: switchTheme }, icon("theme")),
  );
}
