// The filters of a player's games. They are kept in the address.

import { boardSizes, catalogue } from "../../api/catalogue.js";
import { ZEN_LEVELS } from "../../api/players.js";
import { h } from "../../sdk/dom.js";
import { SIDES, asSide, inPlay, of, sideOf } from "../../sdk/sides.js";
import { remember } from "../../ui/places.js";
import { boardName } from "../../ui/words.js";

/** @typedef {{value: string, label: string, matches: (game: Api.Game) => boolean}} Option */

/** @param {string} playerId @returns {{name: string, label: string, options: Option[]}[]} */
function filtersFor(playerId) {
  const won = (/** @type {Api.Game} */ game) => game.outcome?.winner === sideOf(game, playerId);
  const withZen = (/** @type {Api.Game} */ game) => SIDES.some((side) => ZEN_LEVELS[of(game, side).playerId]);
  const boards = catalogue.variants.flatMap((each) =>
    boardSizes(each).map((size) => ({
      value: `${each.variant}-${size}`,
      label: `${each.displayName} ${boardName(size)}`,
      matches: (/** @type {Api.Game} */ game) => game.variant === each.variant && game.size === size,
    })),
  );
  return [
    {
      name: "result",
      label: "Result",
      options: [
        { value: "won", label: "Won", matches: won },
        { value: "lost", label: "Lost", matches: (game) => Boolean(asSide(game.outcome?.winner)) && !won(game) },
        { value: "aborted", label: "Aborted", matches: (game) => game.status === "GAME_STATUS_ABORTED" },
        { value: "playing", label: "In play", matches: inPlay },
      ],
    },
    {
      name: "kind",
      label: "Kind",
      options: [
        { value: "rated", label: "Rated", matches: (game) => game.rated },
        { value: "people", label: "People", matches: (game) => !withZen(game) },
        { value: "zen", label: "Zen", matches: withZen },
      ],
    },
    { name: "board", label: "Board", options: boards },
  ];
}

/** `chosen` gives the options in force. @param {string} playerId @param {() => unknown} onChange */
export function filters(playerId, onChange) {
  const all = filtersFor(playerId);
  const query = new URLSearchParams(location.search);
  const menus = all.map(({ name, label, options }) => {
    const onchange = (/** @type {{target: HTMLSelectElement}} */ { target: { value } }) => {
      if (value) query.set(name, value);
      else query.delete(name);
      remember({ lists: null }, `${location.pathname}${query.size ? "?" : ""}${query}`);
      onChange();
    };
    const choices = options.map(({ value, label }) =>
      h("option", { value, selected: value === query.get(name) }, label),
    );
    return h("label", {}, label, h("select", { name, onchange }, h("option", { value: "" }, "All"), choices));
  });
  return {
    element: h("div", { class: "filters", role: "group", "aria-label": "Filters" }, menus),
    chosen: () => all.flatMap(({ name, options }) => options.filter(({ value }) => value === query.get(name))),
  };
}
