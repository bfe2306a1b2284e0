// The banners for a lost connection, and for a seek that is still open or is being cancelled.

import { client } from "../api/client.js";
import { cancelSeek, cancelling, seeking } from "../api/seeking.js";
import { connectionLost } from "../sdk/connect.js";
import { fill, h } from "../sdk/dom.js";
import { sentences } from "../sdk/words.js";
import { path } from "./router.js";

export function banners() {
  const connection = h("div", { class: "connection", role: "status" });
  const drawConnection = () => {
    const trouble = client.trouble.now && troubleInWords(client.trouble.now);
    const text = sentences(
      cancelling.now.length > 0 && !seeking.now && "Cancelling…",
      navigator.onLine ? trouble : "You are offline. Waiting for a network…",
    );
    fill(connection, text && h("p", {}, h("span", { class: "spinner" }), text));
  };
  addEventListener("online", drawConnection);
  addEventListener("offline", drawConnection);
  cancelling.onChange(drawConnection);
  seeking.onChange(drawConnection);
  client.trouble.watch(drawConnection);

  const seek = h("div");
  const drawSeek = () => {
    const href = seeking.now?.kind === "acceptance" ? `/challenge/${seeking.now.code}` : "/";
    const hidden = !seeking.now || seeking.now.kind === "rematch" || path.now === href;
    const link = h("a", { href }, "Still waiting for an opponent");
    fill(seek, !hidden && h("p", { class: "still-seeking" }, h("span", { class: "spinner" }), link, cancelButton()));
  };
  path.onChange(drawSeek);
  seeking.watch(drawSeek);
  return h("aside", { "aria-label": "Connection" }, connection, seek);
}

/** @param {import("../sdk/connect.js").Refusal} trouble */
const troubleInWords = (trouble) =>
  connectionLost(trouble)
    ? "The connection is lost. Reconnecting…"
    : `${trouble.message.split(". ")[0].replace(/\.$/, "")}. Trying again…`;

/** It appears where the button that began the seek was, so it ignores the second half of a double click. */
export function cancelButton(label = "Cancel", id = "") {
  const onclick = (/** @type {MouseEvent} */ { detail }) => detail > 1 || seeking.now?.sent || cancelSeek();
  return h("button", { id: id || null, "aria-disabled": Boolean(seeking.now?.sent) && "true", onclick }, label);
}
