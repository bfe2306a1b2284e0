// One side's bank and the move's countdown, by the server's time.

import { client } from "../../api/client.js";
import { fill, h } from "../../sdk/dom.js";
import { clockFace, countdownFace, milliseconds, secondsLeft } from "../../sdk/time.js";
import { announce } from "../../ui/notifications.js";
import { sound } from "../../ui/sounds.js";
import { counted } from "../../ui/words.js";

/** @import { Side } from "../../sdk/sides.js" */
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
    const shown = game.deadline ? game : { ...model.position, toMove: game.toMove };
    const { bank: banked, move: left } = secondsLeft(shown, side, client.clock.now());
    const hurry = running && left <= HURRY_SECONDS;
    fill(bank, clockFace(banked));
    bank.classList.toggle("long", banked >= 100 * 60);
    fill(countdown, running && countdownFace({ bank: banked, move: left }));
    // By whole seconds, so that most ticks change nothing and the screen can rest.
    timeBar.style.scale = `${left / Math.ceil(Math.min(...[game.moveLimit, game.bank ?? game.moveLimit].map(milliseconds)) / 1000)} 1`;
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

/** @param {number} ms @param {AbortSignal} signal @param {() => unknown} work */
function every(ms, signal, work) {
  const timer = setInterval(work, ms);
  signal.addEventListener("abort", () => clearInterval(timer));
}
