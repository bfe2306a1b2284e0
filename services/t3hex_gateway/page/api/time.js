// The API's durations, and the server's time.

import { callOnce } from "./connect.js";

const GOOD_ENOUGH_MS = 150;
const TRIES = 3;

let offset = 0;
/** Resolves to whether the latest reading got an answer. */
let reading = Promise.resolve(false);

/** @param {string} duration Such as "1.5s". */
export const milliseconds = (duration) => parseFloat(duration) * 1000;

export const serverNow = () => Date.now() + offset;

export const readServerClock = () => (reading = measureOffset());

/** Waits for the latest reading, and takes another only if that got no answer. */
export const serverClockRead = async () => (await reading) || readServerClock();

/** The quickest answer says most about the server's clock. With no answer, the last reading stands. */
async function measureOffset() {
  let quickest = Infinity;
  for (let tries = 0; tries < TRIES && quickest > GOOD_ENOUGH_MS; tries++) {
    const asked = Date.now();
    const answer = await callOnce("ClockService/GetServerTime", {}).catch(() => null);
    const took = Date.now() - asked;
    if (!answer) break;
    if (took < quickest) [quickest, offset] = [took, Date.parse(answer.time) - asked - took / 2];
  }
  return quickest < Infinity;
}
