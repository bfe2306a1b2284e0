// JSON kept by the browser, or in memory where the browser keeps nothing.

/** @template T */
export class Stored {
  /** @type {T | null} */
  #fallback = null;

  /** @param {"localStorage" | "sessionStorage"} area @param {string} name */
  constructor(area, name) {
    this.area = area;
    this.key = `t3hex.${name}`;
  }

  /** @returns {T | null} */
  read() {
    try {
      return this.#fallback ?? JSON.parse(window[this.area].getItem(this.key) ?? "null");
    } catch {
      return null;
    }
  }

  /** @param {T | null} value */
  write(value) {
    try {
      window[this.area].setItem(this.key, JSON.stringify(value));
      this.#fallback = null;
    } catch {
      this.#fallback = value;
    }
  }

  /** @param {() => unknown} listener */
  onChangeElsewhere(listener) {
    addEventListener("storage", ({ key }) => (key === this.key || key === null) && listener());
  }
}
