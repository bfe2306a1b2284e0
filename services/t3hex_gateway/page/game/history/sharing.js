// A game's link, its downloads, and the way to report it.

import { call } from "../../api/calls.js";
import { copyLink } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { reportButton } from "../../ui/report.js";

/** @import { GameModel } from "../model.js" */

const DOWNLOAD_MS = 60_000;

/** @param {GameModel} model */
export function sharing(model) {
  const { gameId } = model.game;
  /** @param {string} label @param {Api.ExportFormat} format */
  const download = (label, format) => {
    const onclick = async () => save(await call("GameService/ExportGame", { gameId, format }, model.signal));
    return h("button", { class: "quiet", "aria-label": `Download ${label}`, onclick }, icon("download"), label);
  };
  return h(
    "div",
    { class: "sharing" },
    h(
      "button",
      { class: "quiet", onclick: () => copyLink(`${location.origin}/game/${gameId}`) },
      icon("link"),
      "Copy link",
    ),
    download("SGF", "EXPORT_FORMAT_SGF"),
    download("Log", "EXPORT_FORMAT_LOG"),
    reportButton({ gameId }, model.signal),
  );
}

/** @param {Api.ExportGameResponse} file */
function save({ fileName, mediaType, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: mediaType }));
  h("a", { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}
