/* Generated from clients/typescript by 'make sdk'. Do not edit. */
import type * as Api from "./api.js";
import { Refusal } from "./connect.js";
import { Value } from "./value.js";
export type Command = Api.Request<Omit<Api.PlayRequest, "tag" | "traceparent">>;
/** Node before 22 has no WebSocket, so the package's entry for Node supplies one. */
export declare const platform: {
    WebSocket: {
        new (url: string | URL, protocols?: string | string[]): WebSocket;
        prototype: WebSocket;
        readonly CONNECTING: 0;
        readonly OPEN: 1;
        readonly CLOSING: 2;
        readonly CLOSED: 3;
    };
};
export declare class Socket {
    #private;
    /** Set after each frame but the server's last. */
    heard: Value<null>;
    /** Why the socket has ended, once it has. */
    ended: Value<Refusal | null>;
    token: string;
    readonly opened: Promise<void>;
    constructor(server: string, token: string);
    get inUse(): boolean;
    /** `token`: The same player's. */
    useToken(token: string): void;
    /** Sends the command, and yields its answers, those that came together in one list. Throws its refusal, or why the socket has ended. A watch, seek or subscription that is left early is stopped. */
    exchange(command: Command, signal: AbortSignal): AsyncGenerator<Api.PlayAnswer[]>;
    /** Does not wait for the closing handshake, which a silent server would never answer. */
    close(why?: Refusal): void;
}
