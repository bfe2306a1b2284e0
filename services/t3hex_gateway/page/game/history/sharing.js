// A game's link, its downloads, and the way to report it.

import { client } from "../../api/client.js";
import { h } from "../../sdk/dom.js";
import { copyLink, save } from "../../ui/dialogs.js";
import { icon } from "../../ui/icons.js";
import { reportButton } from "../../ui/report.js";
import { addressOf } from "./address.js";

/** @import { GameModel } from "../model.js" */

/** @param {GameModel} model */
export function sharing(model) {
  const { gameId } = model.game;
  /** @param {string} label @param {Api.ExportFormat} format */
  const download = (label, format) => {
    const onclick = async () => save(await client.call("GameService/ExportGame", { gameId, format }, model.signal));
    return h("button", { class: "quiet", "aria-label": `Download ${label}`, onclick }, icon("download"), label);
  };
  return h(
    "div",
    { class: "sharing" },
    h(
      "button",
      { class: "quiet", onclick: () => copyLink(location.origin + addressOf(model)) },
      icon("link"),
      "Copy link",
    ),
    download("SGF", "EXPORT_FORMAT_SGF"),
    download("Log", "EXPORT_FORMAT_LOG"),
    reportButton({ gameId }, model.signal),
  );
}
