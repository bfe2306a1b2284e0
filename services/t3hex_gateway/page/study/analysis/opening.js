// The dialog that opens a saved file, a link or a list of moves. The server reads them all.

import { client } from "../../api/client.js";
import { Refusal } from "../../sdk/connect.js";
import { fill, h } from "../../sdk/dom.js";
import { refusalInWords } from "../../sdk/words.js";
import { go } from "../../ui/router.js";
import { boardName, counted } from "../../ui/words.js";
import { linkTo } from "./links.js";

/** A request may take 64 KiB. */
const MOST_BYTES = 63 * 1024;

/** `size` is for a record that states none. @param {number} size @param {AbortSignal} signal */
export function openDialog(size, signal) {
  const found = h("div", { class: "found" });
  const text = h("textarea", { rows: 3, spellcheck: "false", autocapitalize: "none" });
  const fallback = h("input", { type: "number", min: 2, max: 19, value: size, required: true });
  /** @type {HTMLInputElement} */
  const file = h("input", { type: "file", onchange: () => file.files?.[0] && open(file.files[0]) });

  /** @param {Blob} blob */
  async function open(blob) {
    if (!fallback.reportValidity()) return;
    fill(found, h("p", {}, "Reading…"));
    try {
      const { games } = await client.call(
        "BotService/ReadRecords",
        { data: await base64(blob), size: fallback.valueAsNumber },
        signal,
      );
      const [{ record, problem }] = games;
      if (!dialog.open) return;
      if (games.length > 1)
        fill(found, h("p", {}, `Choose one of ${games.length} games.`), h("ol", {}, games.map(entry)));
      else if (record) go(linkTo(record));
      else throw new Refusal("BAD_RECORD", problem);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fill(found, h("p", { class: "problem", role: "alert" }, refusalInWords(error)));
    } finally {
      file.value = ""; // Choosing the same file again is then a change.
    }
  }
  function openText() {
    const typed = text.value.trim();
    const gameId = typed.startsWith(location.origin) && typed.match(/\/game\/(\w+)/)?.[1];
    // An analysis is all in its address, so one from any server opens here.
    const address = gameId ? `/analysis/${gameId}` : typed.match(/^\S*(\/analysis#\S*)$/)?.[1];
    return address ? go(address) : open(new Blob([text.value]));
  }

  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "opening", "aria-labelledby": "opening", onclose: () => dialog.remove() },
    h("h2", { id: "opening" }, "Open a game"),
    h("label", {}, "A saved file, such as SGF", file),
    h("label", {}, "Or a link, or a list of moves", text),
    h("label", { class: "beside" }, "Board size, if it states none", fallback),
    found,
    h(
      "div",
      { class: "buttons" },
      h("button", { onclick: () => dialog.close() }, "Cancel"),
      h("button", { class: "primary", onclick: openText }, "Open"),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  signal.addEventListener("abort", () => dialog.close());
}

/** @param {Api.SavedGame} game */
function entry({ record, problem, topBottomName, leftRightName, result }) {
  if (!record) return h("li", { class: "problem" }, problem);
  const players = (topBottomName || leftRightName) && `${topBottomName || "?"} against ${leftRightName || "?"}`;
  const details = [boardName(record.size), counted(record.moves.length, "move"), result].filter(Boolean).join(" · ");
  return h("li", {}, h("a", { href: linkTo(record) }, players || "Unnamed players", h("small", {}, details)));
}

/** @param {Blob} blob */
async function base64(blob) {
  if (blob.size > MOST_BYTES)
    throw new Refusal(
      "MESSAGE_TOO_LARGE",
      `That is over ${MOST_BYTES / 1024} KiB. Save the one game that you want, and open that.`,
    );
  return btoa(Array.from(new Uint8Array(await blob.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
}
