// The banners for a lost connection and for a seek that is still open.

import { client } from "../api/client.js";
import { cancelSeek, seeking } from "../api/seeking.js";
import { fill, h } from "../sdk/dom.js";
import { path } from "./router.js";

export function banners() {
  const connection = h("div", { class: "connection", role: "status" });
  const drawConnection = () => {
    const text = navigator.onLine ? troubleText() : "You are offline. Waiting for a network…";
    fill(connection, text && h("p", {}, h("span", { class: "spinner" }), text));
  };
  addEventListener("online", drawConnection);
  addEventListener("offline", drawConnection);
  client.trouble.watch(drawConnection);

  const seek = h("div");
  const drawSeek = () => {
    const hidden = !seeking.now || seeking.now.kind === "rematch" || path.now === "/";
    const link = h("a", { href: "/" }, "Still waiting for an opponent");
    const cancel = h("button", { onclick: cancelSeek }, "Cancel");
    fill(seek, !hidden && h("p", { class: "still-seeking" }, h("span", { class: "spinner" }), link, cancel));
  };
  path.onChange(drawSeek);
  seeking.watch(drawSeek);
  return h("aside", { "aria-label": "Connection" }, connection, seek);
}

function troubleText() {
  if (!client.trouble.now) return "";
  if (["UNREACHABLE", "SILENT"].includes(client.trouble.now.reason)) return "The connection is lost. Reconnecting…";
  return `${client.trouble.now.message.split(". ")[0].replace(/\.$/, "")}. Trying again…`;
}
