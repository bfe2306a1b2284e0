/* Generated from clients/typescript by 'make sdk'. Do not edit. */
// Commands on a client's one socket. The first opens it, and each is sent again until it is answered.
import { onWaking } from "./pauses.js";
import { Retries } from "./retries.js";
import { Socket } from "./socket.js";
export class Play {
    server;
    session;
    policy;
    clock;
    closed;
    /** The latest socket, which may be opening or may have ended. */
    #latest;
    /** Resolves once a socket is open. Null while none is wanted. */
    #connection = null;
    #reconnections;
    constructor(server, session, policy, clock, closed) {
        this.server = server;
        this.session = session;
        this.policy = policy;
        this.clock = clock;
        this.closed = closed;
        this.#reconnections = new Retries(policy);
        session.me.onChange((now, before) => now?.playerId === before?.playerId ? this.#renewToken() : this.#latest?.close());
        onWaking(() => this.#connection && clock.read(), closed);
        closed.addEventListener("abort", () => this.#latest?.close(closed.reason));
    }
    /**
     * Yields the command's answers, those that came together in one list. After a lost socket or a refusal that
     * will pass, `command` is called again for what to send.
     */
    async *answersTo(command, signal) {
        const retries = new Retries(this.policy);
        try {
            for (let refused = false;;) {
                signal.throwIfAborted();
                const socket = await unlessAborted((this.#connection ??= this.#connect()), signal);
                let token = socket.token;
                try {
                    if (refused)
                        socket.useToken((token = await this.session.accessToken()));
                    for await (const answers of socket.exchange(command(), signal)) {
                        retries.end();
                        yield answers;
                    }
                    return;
                }
                catch (error) {
                    if (error === socket.ended.now && this.policy.willPass(error, token))
                        continue; // `#connect` does the pausing.
                    await retries.after(error, token, signal);
                    refused = true;
                }
            }
        }
        finally {
            retries.end();
        }
    }
    /** `failure` is why the last socket ended. */
    async #connect(failure) {
        for (let token = this.#latest?.token ?? "";;) {
            try {
                if (failure)
                    await this.#reconnections.after(failure, token, this.closed);
            }
            catch (error) {
                this.#stopConnecting();
                throw error;
            }
            try {
                token = "";
                token = await this.session.accessToken();
                this.closed.throwIfAborted();
                const socket = (this.#latest = new Socket(this.server, token));
                await socket.opened;
                this.#keepOpen(socket);
                return socket;
            }
            catch (error) {
                failure = error;
            }
        }
    }
    #keepOpen(socket) {
        this.clock.read();
        socket.heard.onChange(() => {
            this.#reconnections.end();
            this.#renewToken();
        });
        // A socket that nothing uses is not replaced, or signing out would make a guest.
        socket.ended.onChange((why) => {
            if (!(socket.inUse && this.policy.willPass(why, socket.token)))
                return this.#stopConnecting();
            this.#connection = this.#connect(why);
            this.#connection.catch(() => { }); // Each command that still waits is told.
        });
    }
    #stopConnecting() {
        this.#connection = null;
        this.#reconnections.end();
    }
    /** Refreshes the token if it is due, and gives the socket the newest. No command waits for this. */
    async #renewToken() {
        const socket = this.#latest;
        if (!socket || socket.ended.now)
            return;
        socket.useToken(await this.session.accessToken().catch(() => socket.token)); // The next heartbeat tries again.
    }
}
function unlessAborted(promise, signal) {
    const settled = new AbortController();
    return new Promise((resolve, reject) => {
        signal.addEventListener("abort", () => reject(signal.reason), { signal: settled.signal });
        promise.then(resolve, reject).finally(() => settled.abort());
    });
}
