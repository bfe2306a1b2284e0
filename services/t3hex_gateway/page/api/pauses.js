// Waiting, cut short when the device wakes up or finds its network again.

/** @param {() => unknown} listener @param {AbortSignal} [signal] */
export function onWaking(listener, signal) {
  addEventListener("online", listener, { signal });
  document.addEventListener("visibilitychange", () => document.hidden || listener(), { signal });
}

/** @param {number} ms @param {AbortSignal} [signal] */
export async function pause(ms, signal) {
  signal?.throwIfAborted();
  const over = new AbortController();
  await new Promise((resolve) => {
    setTimeout(resolve, ms);
    onWaking(() => resolve(null), over.signal);
    signal?.addEventListener("abort", resolve, { signal: over.signal });
  });
  over.abort();
  signal?.throwIfAborted();
}

/** Does it now, and again after each pause while the tab is in view. @param {number} ms @param {AbortSignal} signal @param {() => Promise<unknown>} work */
export async function repeat(ms, signal, work) {
  for (;;) {
    await work();
    do await pause(ms, signal);
    while (document.hidden);
  }
}
