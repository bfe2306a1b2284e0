// A value that tells its listeners when it is set.

/** @template T */
export class Value {
  /** @type {Set<(now: T, before: T) => unknown>} */
  #listeners = new Set();

  /** @param {T} now */
  constructor(now) {
    this.now = now;
  }

  /** @param {T} value */
  set(value) {
    const before = this.now;
    this.now = value;
    for (const listener of [...this.#listeners]) listener(value, before);
  }

  /** @param {(now: T, before: T) => unknown} listener @param {AbortSignal} [until] */
  onChange(listener, until) {
    if (until?.aborted) return;
    this.#listeners.add(listener);
    until?.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  /** Calls the listener at once as well. @param {(now: T) => unknown} listener @param {AbortSignal} [until] */
  watch(listener, until) {
    this.onChange(listener, until);
    listener(this.now);
  }
}
