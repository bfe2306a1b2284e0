// Shows the screen for the address, and changes it without loading the page again.

import { loadCatalogue } from "../api/catalogue.js";
import { Refusal } from "../sdk/connect.js";
import { h } from "../sdk/dom.js";
import { Value } from "../sdk/value.js";
import { keepPlace, notePlace } from "./places.js";

/**
 * A screen fills `root`, and works until `signal` says that it has been left. `id` is the path's `*`.
 * @typedef {(root: HTMLElement, signal: AbortSignal, id: string) => Promise<void> | void} Screen
 */

export const path = new Value(location.pathname);

export const redraw = () => path.set(location.pathname);

/** The new entry of the history keeps the address that led to it, as `from`. @param {string} address @param {{replace?: boolean}} [options] */
export function go(address, { replace = false } = {}) {
  const staying = new URL(address, location.href).pathname === location.pathname;
  const from = staying || replace ? history.state?.from : location.pathname + location.search + location.hash;
  notePlace();
  history[replace || address === location.pathname ? "replaceState" : "pushState"]({ from }, "", address);
  scrollTo(0, 0);
  redraw();
}

/** @param {string} title */
export function setTitle(title) {
  document.title = `${title} · t3hex`;
}

/** @param {HTMLElement} main @param {(root: HTMLElement, why: Refusal) => unknown} failure @param {Record<string, Screen>} screens */
export function route(main, failure, screens) {
  let showing = new AbortController();
  addEventListener("popstate", redraw);
  addEventListener("click", followLink);
  path.onChange(() => main.focus({ preventScroll: true }));
  path.watch(async (pathname) => {
    showing.abort();
    const { signal } = (showing = new AbortController());
    const [, name, ...rest] = pathname.replace(/(.)\/$/, "$1").split("/");
    const screen = screens[`/${name}${"/*".repeat(rest.length)}`];
    const root = h("div", { class: "screen" });
    main.replaceChildren(root);
    keepPlace(root, signal);
    try {
      if (!screen) throw new Refusal("NO_SUCH_SCREEN", "There is nothing at this address.");
      await loadCatalogue(signal);
      await screen(root, signal, rest[0] ?? "");
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (signal.aborted) return;
      if (error.reason === "LOG_REWOUND") return location.reload();
      showing.abort();
      failure(root, error);
    }
  });
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element && event.target.closest("a[href^='/']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(link.getAttribute("href") ?? "/");
}
