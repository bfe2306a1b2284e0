// What the lobby shows while a seek or a challenge stands.

import { offerFor, sameSetup, variantNamed } from "../../api/catalogue.js";
import { seek, seeking } from "../../api/seeking.js";
import { classes, h } from "../../sdk/dom.js";
import { cancelButton } from "../../ui/banners.js";
import { copyLink } from "../../ui/dialogs.js";
import { icon } from "../../ui/icons.js";
import { boardName, minutes, setupName } from "../../ui/words.js";

/** @param {import("../../api/seeking.js").Seek} standing @param {Api.Pool[]} pools */
export function waiting({ kind, setup, code, opponent }, pools) {
  const rated = kind === "pool" && offerFor(setup)?.rated;
  return [
    h(
      "div",
      { class: "card waiting" },
      h("span", { class: "spinner" }),
      h(
        "h2",
        { id: "waiting", tabindex: -1 },
        kind === "pool" ? "Looking for an opponent" : `Waiting for ${opponent?.displayName ?? "your friend"}`,
      ),
      h("p", {}, `${setupName(setup)} · ${rated ? "rated" : "unrated"}`),
    ),
    kind === "challenge" ? !opponent?.bot && invitation(code, Boolean(opponent)) : poolTable(setup, pools),
    h("div", { class: "start" }, cancelButton()),
  ];
}

/** @param {string | undefined} code @param {boolean} named */
function invitation(code, named) {
  const link = code ? `${location.origin}/challenge/${code}` : "";
  const select = (/** @type {{target: HTMLInputElement}} */ { target }) => target.select();
  return h(
    "div",
    { class: "card invitation" },
    h(
      "label",
      {},
      named
        ? "They see your challenge if they have this site open. If not, send them this link."
        : "Send this link. If you leave to send it, your friend can accept and wait for you.",
      h("input", { readonly: true, value: link, onfocus: select }),
    ),
    h("button", { class: "primary", disabled: !link, onclick: () => copyLink(link) }, icon("link"), "Copy link"),
  );
}

/** A row for each board and a column for each bank. @param {Api.Setup} own @param {Api.Pool[]} pools */
function poolTable(own, pools) {
  const boardOf = (/** @type {Api.Pool} */ { setup }) =>
    `${variantNamed(setup.variant).displayName} ${boardName(setup.size)}`;
  const banks = [...new Set(pools.map(({ setup }) => setup.bank ?? ""))].sort(
    (one, other) => minutes(one) - minutes(other),
  );
  const cell = (/** @type {Api.Pool | undefined} */ pool) => {
    if (!pool) return h("td");
    const joined = sameSetup(pool.setup, own);
    const count = Math.max(pool.seekCount, Number(joined));
    const id = `pool-${Object.values(pool.setup).join("-")}`;
    const attributes = {
      id,
      "data-key": id,
      class: classes(count > 0 && "occupied"),
      "aria-label": `${count} waiting for ${setupName(pool.setup)}`,
      "aria-pressed": String(joined),
      onclick: () =>
        (seeking.now && sameSetup(pool.setup, seeking.now.setup)) || seek({ kind: "pool", setup: pool.setup }),
    };
    return h("td", { "data-key": id }, h("button", attributes, count));
  };
  const row = (/** @type {string} */ board) =>
    h(
      "tr",
      { "data-key": board },
      h("th", { scope: "row" }, board),
      banks.map((bank) => cell(pools.find((pool) => boardOf(pool) === board && pool.setup.bank === bank))),
    );
  return h(
    "div",
    { class: "card pool-card", "data-key": "pools" },
    h(
      "table",
      { class: "pools", "data-key": "pools" },
      h("caption", {}, h("p", {}, "Players waiting, you included. Choose a pool to move to it.")),
      h(
        "tr",
        {},
        h("th", { scope: "col" }, "Minutes"),
        banks.map((bank) => h("th", { scope: "col" }, minutes(bank))),
      ),
      [...new Set(pools.map(boardOf))].map(row),
    ),
  );
}
