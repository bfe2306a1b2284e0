/* Generated from clients/typescript by 'make sdk'. Do not edit. */
// A value that tells its listeners when it is set.
export class Value {
    now;
    #listeners = new Set();
    constructor(now) {
        this.now = now;
    }
    set(value) {
        const before = this.now;
        this.now = value;
        for (const listener of [...this.#listeners])
            listener(value, before);
    }
    onChange(listener, until) {
        if (until?.aborted)
            return;
        this.#listeners.add(listener);
        until?.addEventListener("abort", () => this.#listeners.delete(listener));
    }
    /** Calls the listener at once as well. */
    watch(listener, until) {
        this.onChange(listener, until);
        listener(this.now);
    }
}
