// The API's durations, and the server's time.

import { callOnce } from "./connect.js";

const GOOD_ENOUGH_MS = 150;
const TRIES = 3;

let offset = 0;

/** @param {string} duration Such as "1.5s". */
export const milliseconds = (duration) => parseFloat(duration) * 1000;

export const serverNow = () => Date.now() + offset;

/** The quickest answer says most about the server's clock. With no answer, the last reading stands. */
export async function readServerClock() {
  for (let tries = 0, quickest = Infinity; tries < TRIES && quickest > GOOD_ENOUGH_MS; tries++) {
    const asked = Date.now();
    const answer = await callOnce("ClockService/GetServerTime", {}).catch(() => null);
    const took = Date.now() - asked;
    if (!answer) return;
    if (took < quickest) [quickest, offset] = [took, Date.parse(answer.time) - asked - took / 2];
  }
}
