// Says "Verified" of a finished game, once this browser has itself checked the server's proof.

import { client } from "../../api/client.js";
import { fill, h } from "../../sdk/dom.js";
import { pause } from "../../sdk/pauses.js";
import { fromBase64 } from "./bytes.js";
import { fault } from "./checks.js";

/** @import { GameModel } from "../model.js" */

const LEDGER_MS = 5000;

/** @param {GameModel} model */
export function badge(model) {
  const element = h("p", { class: "note proof" });
  if (crypto.subtle) check(model, element); // A page that is not on HTTPS or localhost has none.
  return element;
}

/** @param {GameModel} model @param {HTMLElement} into */
async function check(model, into) {
  await model.ended();
  const { game, signal } = model;
  const { keys } = await client.call("GameService/ListLogKeys", {}, signal);
  for (;;) {
    const { text } = await client.call(
      "GameService/ExportGame",
      { gameId: game.gameId, format: "EXPORT_FORMAT_LOG" },
      signal,
    );
    let found;
    try {
      found = await fault(
        game,
        text,
        keys.map((key) => fromBase64(key.publicKey)),
      );
    } catch (error) {
      if (error instanceof DOMException && error.name === "NotSupportedError") return; // It has no Ed25519.
      found = "its log cannot be read";
    }
    if (found) return fill(into, h("b", { class: "loss" }, "This game fails its check"), `: ${found}.`);
    if (found === "")
      return fill(into, h("b", { class: "gain" }, "Verified"), " in this browser: log, seal and ledger.");
    await pause(LEDGER_MS, signal);
  }
}
