// A list that the API gives a page at a time.

import { h, oneAtATime } from "../sdk/dom.js";

/**
 * Shows the first page, and gives the button that shows each next one.
 * @param {(pageToken: string) => Promise<string>} showPage Resolves to the next page's token.
 */
export async function paged(showPage) {
  let token = "";
  const more = async () => {
    token = await showPage(token);
    button.hidden = !token;
  };
  const button = h("button", { class: "more", onclick: oneAtATime(more) }, "Show more");
  await more();
  return button;
}
