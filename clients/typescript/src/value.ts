// A value that tells its listeners when it is set.

export class Value<T> {
  now: T;
  #listeners: Set<(now: T, before: T) => unknown> = new Set();

  constructor(now: T) {
    this.now = now;
  }

  set(value: T) {
    const before = this.now;
    this.now = value;
    for (const listener of [...this.#listeners]) listener(value, before);
  }

  onChange(listener: (now: T, before: T) => unknown, until?: AbortSignal) {
    if (until?.aborted) return;
    this.#listeners.add(listener);
    until?.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  /** Calls the listener at once as well. */
  watch(listener: (now: T) => unknown, until?: AbortSignal) {
    this.onChange(listener, until);
    listener(this.now);
  }
}
