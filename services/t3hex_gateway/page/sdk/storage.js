/* Generated from clients/typescript by 'make sdk'. Do not edit. */
// JSON kept by the browser, or in memory where the browser keeps nothing.
export class Stored {
    area;
    key;
    #fallback = null;
    /** With no `area`, it is kept in memory. */
    constructor(area, name) {
        this.area = area;
        this.key = `t3hex.${name}`;
    }
    read() {
        try {
            return this.#fallback ?? JSON.parse(this.#storage().getItem(this.key) ?? "null");
        }
        catch {
            return null;
        }
    }
    write(value) {
        try {
            this.#storage().setItem(this.key, JSON.stringify(value));
            this.#fallback = null;
        }
        catch {
            this.#fallback = value;
        }
    }
    onChangeElsewhere(listener) {
        if (this.area)
            globalThis.addEventListener?.("storage", ({ key }) => (key === this.key || key === null) && listener());
    }
    #storage() {
        if (!this.area)
            throw new Error("It is kept in memory.");
        return globalThis[this.area];
    }
}
