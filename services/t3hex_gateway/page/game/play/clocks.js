// One side's bank and the move's countdown, by the server's time.

import { of } from "../../api/sides.js";
import { milliseconds, serverNow } from "../../api/time.js";
import { fill, h } from "../../ui/dom.js";
import { announce } from "../../ui/notifications.js";
import { sound } from "../../ui/sounds.js";
import { clockFace, counted } from "../../ui/words.js";

/** @import { Side } from "../../api/sides.js" */
/** @import { GameModel } from "../model.js" */

const TICK_MS = 200;
const HURRY_SECONDS = 10;

/** A replay shows the banks as they stood. While the game is on they are always live. @param {GameModel} model @param {Side} side */
export function clocks(model, side) {
  const bank = h("span", { class: "bank", role: "timer", "aria-label": "Time bank" });
  const countdown = h("span", { class: "countdown", role: "timer", "aria-label": "Time for this move" });
  const timeBar = h("span", { class: "time-bar" });
  const element = h("div", { class: "clocks" }, countdown, model.game.bank && bank, timeBar);
  let warnedAt = 0;

  const draw = () => {
    const { game } = model;
    const running = game.toMove === side;
    const [start, deadline] = [game.moveStartTime, game.deadline].map((time) => Date.parse(time ?? ""));
    const now = Math.min(Math.max(serverNow(), start), deadline);
    const { bankLeft = "0s" } = of(game.deadline ? game : model.position, side);
    const left = running ? seconds(deadline - now) : 0;
    const hurry = running && left <= HURRY_SECONDS;
    fill(bank, clockFace(seconds(milliseconds(bankLeft) - (running ? now - start : 0))));
    fill(countdown, running && `${left}s`);
    // By whole seconds, so that most ticks change nothing and the screen can rest.
    timeBar.style.scale = `${left / seconds(milliseconds(game.moveLimit))} 1`;
    element.classList.toggle("hurry", hurry);
    if (hurry && model.yourTurn && warnedAt !== game.nextPly) {
      warnedAt = game.nextPly;
      announce(`${counted(left, "second")} left.`);
      sound("hurry");
    }
  };
  model.watch(draw);
  every(TICK_MS, model.signal, () => model.game.toMove === side && draw());
  return element;
}

/** @param {number} ms */
const seconds = (ms) => Math.max(0, Math.ceil(ms / 1000));

/** @param {number} ms @param {AbortSignal} signal @param {() => unknown} work */
function every(ms, signal, work) {
  const timer = setInterval(work, ms);
  signal.addEventListener("abort", () => clearInterval(timer));
}
