// The analysis board. Its address holds the whole analysis, so a reload or a link shows the same.

import { client } from "../../api/client.js";
import { replay } from "../../game/history/replay.js";
import { Refusal } from "../../sdk/connect.js";
import { focusOn, h } from "../../sdk/dom.js";
import { inPlay } from "../../sdk/sides.js";
import { boardView } from "../../study/analysis/board-view.js";
import { playingOn, switches } from "../../study/analysis/controls.js";
import { linkTo, studyAt } from "../../study/analysis/links.js";
import { AnalysisModel } from "../../study/analysis/model.js";
import { openDialog } from "../../study/analysis/opening.js";
import { settingUp } from "../../study/analysis/setting-up.js";
import { variations } from "../../study/analysis/variations.js";
import { bestMoves, status } from "../../study/analysis/verdicts.js";
import { sceneAfter } from "../../study/stage.js";
import { copyLink } from "../../ui/dialogs.js";
import { icon } from "../../ui/icons.js";
import { go, setTitle } from "../../ui/router.js";

/** Browsers refuse to change the address more than a few times a second. */
const ADDRESS_MS = 350;

/** @type {import("../../ui/router.js").Screen} */
export async function analysis(root, signal, gameId) {
  setTitle("Analysis");
  if (gameId) {
    const { game } = await client.call("GameService/GetGame", { gameId }, signal);
    if (inPlay(game))
      throw new Refusal("GAME_NOT_OVER", "That game is still being played. Analyse it when it is over.");
    return go(linkTo(game), { replace: true });
  }
  const model = await AnalysisModel.open(studyAt(location.hash), signal);
  keepAddress(model);
  const board = boardView(model);

  function setUp() {
    const steps = model.at.path.flatMap(({ step }) => step ?? []);
    /** @param {string} [address] */
    const finish = (address) => {
      if (address) return go(address);
      root.replaceChildren(view);
      focusOn("set-up");
    };
    root.replaceChildren(settingUp(sceneAfter(model.start, steps), finish, signal));
    root.querySelector("h1")?.focus();
  }
  const view = h(
    "div",
    { class: `game study analysis variant-${model.start.variant}` },
    h("div", { class: "arena" }, board.element, replay(model)),
    h(
      "div",
      { class: "panel" },
      status(model),
      bestMoves(model),
      playingOn(model, board.focus),
      variations(model),
      switches(model),
      h(
        "div",
        { class: "sharing" },
        h("button", { class: "quiet", id: "set-up", onclick: setUp }, icon("edit"), "Set up"),
        h("button", { class: "quiet", onclick: () => openDialog(model.start.size, signal) }, icon("open"), "Open"),
        h(
          "button",
          { class: "quiet", onclick: () => copyLink(location.origin + model.address) },
          icon("link"),
          "Copy link",
        ),
      ),
    ),
  );
  root.append(view);
}

/** Writes a change at once, and then at most one more in each pause. @param {AnalysisModel} model */
function keepAddress(model) {
  let [written, pausing] = ["", false];
  function write() {
    if (pausing || model.signal.aborted || written === model.address) return;
    history.replaceState(history.state, "", (written = model.address));
    pausing = true;
    setTimeout(() => ((pausing = false), write()), ADDRESS_MS);
  }
  model.watch(write);
}
