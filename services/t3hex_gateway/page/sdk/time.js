/* Generated from clients/typescript by 'make sdk'. Do not edit. */
// The API's durations, the server's time, and what a game's clocks show.
import { callOnce } from "./connect.js";
import { of } from "./sides.js";
const GOOD_ENOUGH_MS = 150;
const TRIES = 3;
/** Reads a duration such as "1.5s". */
export const milliseconds = (duration) => parseFloat(duration) * 1000;
export const clockFace = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
/** The time for a move, in a few characters. It is empty if it is long and would only repeat the bank. */
export function countdownFace({ bank, move }, beforeUnit = "") {
    if (move < 100)
        return `${move}${beforeUnit}s`;
    if (move === bank)
        return "";
    return move < 600 ? clockFace(move) : `${Math.floor(move / 60)}${beforeUnit}m`;
}
/** A side's whole seconds at the server's time `now`: in its bank, and for this move, which is 0 off turn. */
export function secondsLeft(game, side, now) {
    const seconds = (ms) => Math.max(0, Math.ceil(ms / 1000));
    const bank = milliseconds(of(game, side).bankLeft ?? "0s");
    if (game.toMove !== side)
        return { bank: seconds(bank), move: 0 };
    const [start, deadline] = [game.moveStartTime, game.deadline].map((time) => Date.parse(time ?? ""));
    const shown = Math.min(Math.max(now, start), deadline);
    return { bank: seconds(bank - (shown - start)), move: seconds(deadline - shown) };
}
export class ServerClock {
    #offset = 0;
    /** Resolves to whether the latest reading got an answer. */
    #reading = Promise.resolve(false);
    #server;
    constructor(server) {
        this.#server = server;
    }
    /** In milliseconds since 1970. */
    now() {
        return Date.now() + this.#offset;
    }
    read() {
        return (this.#reading = this.#measureOffset());
    }
    /** Waits for the latest reading, and takes another only if that got no answer. */
    async ready() {
        return (await this.#reading) || this.read();
    }
    /** The quickest answer says most about the server's clock. With no answer, the last reading stands. */
    async #measureOffset() {
        let quickest = Infinity;
        for (let tries = 0; tries < TRIES && quickest > GOOD_ENOUGH_MS; tries++) {
            const asked = Date.now();
            const answer = await callOnce(this.#server, "ClockService/GetServerTime", {}).catch(() => null);
            const took = Date.now() - asked;
            if (!answer)
                break;
            if (took < quickest)
                [quickest, this.#offset] = [took, Date.parse(answer.time) - asked - took / 2];
        }
        return quickest < Infinity;
    }
}
