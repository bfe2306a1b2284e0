// Shares the connections between tabs. A browser opens six to a host over HTTP/1.1, and a stream keeps one.

// That leaves one for a seek, one for a review and one for plain calls.
const WATCH_SLOTS = 3;

/**
 * Resolves to the function that gives the slot back, or to null if none is free. Plain HTTP has no
 * locks, except on loopback, and so no slots.
 * @returns {Promise<(() => void) | null>}
 */
export async function takeWatchSlot() {
  for (let slot = 0; navigator.locks && slot < WATCH_SLOTS; slot++) {
    const release = await new Promise((taken) => {
      navigator.locks
        .request(`t3hex.watch-${slot}`, { ifAvailable: true }, (lock) => (lock ? new Promise(taken) : taken(null)))
        .catch(() => taken(null));
    });
    if (release) return release;
  }
  return null;
}

/** Does the work when no other tab is doing work of that name. @template T @param {string} name @param {() => Promise<T>} work @returns {Promise<T>} */
export async function inTurn(name, work) {
  const allowed = await navigator.locks?.query().catch(() => null); // Blocking a site's data blocks its locks.
  return allowed ? navigator.locks.request(`t3hex.${name}`, work) : work();
}
