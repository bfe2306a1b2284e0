// The buttons for playing on against Zen, and the switches for what it shows.

import { zenKnows } from "../../api/catalogue.js";
import { fill, h } from "../../sdk/dom.js";
import { icon } from "../../ui/icons.js";

/** @import { AnalysisModel } from "./model.js" */

/** @type {[keyof AnalysisModel["switches"], string][]} */
const SWITCHES = [
  ["verdicts", "Verdicts"],
  ["connections", "Connections"],
];

/** @param {AnalysisModel} model @param {() => unknown} focusBoard */
export function playingOn(model, focusBoard) {
  const element = h("div", { class: "actions" });
  const button = (/** @type {"calm" | "master"} */ level, /** @type {string} */ name) => {
    const onclick = () => {
      model.playZen(level === "calm");
      focusBoard();
    };
    return h("button", { "aria-label": `Play on against Zen ${name}`, onclick }, icon(level), name);
  };
  const stop = () => {
    model.stopPlaying();
    focusBoard();
  };
  model.watch(() =>
    fill(
      element,
      model.zen
        ? h("button", { onclick: stop }, icon("graph"), "Stop playing, and analyse")
        : model.mover &&
            zenKnows(model.start) && [
              h("span", {}, "Play on against Zen"),
              button("calm", "Calm"),
              button("master", "Master"),
            ],
    ),
  );
  return element;
}

/** @param {AnalysisModel} model */
export function switches(model) {
  const labels = SWITCHES.map(([name, label]) => {
    const onchange = () => model.switchTo({ [name]: box.checked });
    /** @type {HTMLInputElement} */
    const box = h("input", { type: "checkbox", role: "switch", checked: model.switches[name], onchange });
    return h("label", {}, box, label);
  });
  const element = h("div", { class: "switches" }, labels);
  model.watch(() => (element.hidden = Boolean(model.zen) || !zenKnows(model.start)));
  return element;
}
