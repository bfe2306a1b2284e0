/* Generated from clients/typescript by 'make sdk'. Do not edit. */
import { type RetryPolicy } from "./retries.js";
import type { Session } from "./session.js";
import { type Command } from "./socket.js";
import type { ServerClock } from "./time.js";
export declare class Play {
    #private;
    private server;
    private session;
    private policy;
    private clock;
    private closed;
    constructor(server: string, session: Session, policy: RetryPolicy, clock: ServerClock, closed: AbortSignal);
    /**
     * Yields the command's answers, those that came together in one list. After a lost socket or a refusal that
     * will pass, `command` is called again for what to send.
     */
    answersTo(command: () => Command, signal: AbortSignal): AsyncGenerator<import("./api.js").PlayAnswer[], void, unknown>;
}
