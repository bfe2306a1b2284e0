// Waiting: for a time, which ends early when the device wakes up or finds its network, or for the tab to be in view.

export function onWaking(listener: () => unknown, signal?: AbortSignal) {
  if (!globalThis.document) return;
  addEventListener("online", listener, { signal });
  document.addEventListener("visibilitychange", () => document.hidden || listener(), { signal });
}

export async function pause(ms: number, signal?: AbortSignal) {
  signal?.throwIfAborted();
  const over = new AbortController();
  await new Promise((resolve) => {
    const timer = ms < Infinity ? setTimeout(resolve, ms) : undefined;
    over.signal.addEventListener("abort", () => clearTimeout(timer));
    onWaking(() => resolve(null), over.signal);
    signal?.addEventListener("abort", resolve, { signal: over.signal });
  });
  over.abort();
  signal?.throwIfAborted();
}

/** Yields from `open`, which is called whenever the tab comes into view, and stopped when it is hidden. */
export async function* whileInView<T>(open: (inView: AbortSignal) => AsyncIterable<T>, signal: AbortSignal) {
  if (!globalThis.document) return yield* open(signal);
  for (;;) {
    while (document.hidden) await pause(Infinity, signal);
    const hidden = new AbortController();
    const inView = AbortSignal.any([signal, hidden.signal]);
    document.addEventListener("visibilitychange", () => document.hidden && hidden.abort(), { signal: inView });
    try {
      return yield* open(inView);
    } catch (error) {
      if (signal.aborted || !hidden.signal.aborted) throw error;
    } finally {
      hidden.abort();
    }
  }
}
