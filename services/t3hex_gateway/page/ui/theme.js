// Light or dark: the device's choice, until the player makes one. It runs before the page is first drawn.

import { prefer, preferences } from "./preferences.js";

preferences.watch(({ theme }) => (document.documentElement.dataset.theme = theme));

export function switchTheme() {
  const device = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const wanted = (preferences.now.theme || device) === "dark" ? "light" : "dark";
  prefer({ theme: wanted === device ? "" : wanted });
}
