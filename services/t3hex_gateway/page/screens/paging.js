// A list that the API gives a page at a time. It only grows, and Back finds it as it was left.

import { h, oneAtATime } from "../sdk/dom.js";
import { remember } from "../ui/places.js";

// Less than the life of a leaderboard's page token.
const REMEMBERED_MS = 30 * 60_000;
const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
// A reload asks for the list as it is now.
if (navigation?.type === "reload") remember({ lists: null });

/**
 * Shows the first page, or all that was shown before. `more` is the button that shows each next page.
 * @template T
 * @param {string} name Tells the list from others that the same address may show.
 * @param {(pageToken: string) => Promise<{items: T[], nextPageToken: string}>} load The items must be plain data.
 * @param {(items: T[]) => unknown} append
 * @param {AbortSignal} signal
 */
export async function paged(name, load, append, signal) {
  /** @type {{items: T[], nextPageToken: string, time: number}} */
  let shown = { items: [], nextPageToken: "", time: Date.now() };
  /** @param {T[]} items @param {string} [nextPageToken] */
  const add = (items, nextPageToken = shown.nextPageToken) => {
    signal.throwIfAborted();
    shown = { ...shown, items: [...shown.items, ...items], nextPageToken };
    remember({ lists: { ...history.state?.lists, [name]: shown } });
    more.hidden = !nextPageToken;
    append(items);
  };
  const showMore = async () => {
    more.setAttribute("aria-disabled", "true");
    const { items, nextPageToken } = await load(shown.nextPageToken).finally(() =>
      more.removeAttribute("aria-disabled"),
    );
    add(items, nextPageToken);
  };
  const more = h("button", { class: "more", onclick: oneAtATime(showMore) }, "Show more");

  const before = history.state?.lists?.[name];
  if (before && Date.now() - before.time < REMEMBERED_MS) {
    shown.time = before.time;
    add(before.items, before.nextPageToken);
  } else {
    await showMore();
  }
  return { more, add };
}
