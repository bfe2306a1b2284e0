// Where the player was on a screen. Each entry of the history keeps that, so Back returns to it.

const SETTLED_MS = 300;

/** The position that is being returned to, until the screen is tall enough for it. @type {{top: number, height: number} | null} */
let returningTo = null;

history.scrollRestoration = "manual";

/** Adds to what this entry of the history keeps. @param {object} state @param {string} [address] */
export const remember = (state, address) => history.replaceState({ ...history.state, ...state }, "", address);

export function notePlace() {
  if (!returningTo) remember({ place: { top: scrollY, height: document.body.scrollHeight } });
}

/** Safari limits how often the history may be changed, so the work waits for a pause. @param {() => unknown} work @param {AbortSignal} signal */
export function onceSettled(work, signal) {
  let timer = 0;
  signal.addEventListener("abort", () => clearTimeout(timer));
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, SETTLED_MS);
  };
}

/** A screen fills in as its answers come, so the place is sought until it is there or the player acts. @param {HTMLElement} root @param {AbortSignal} signal */
export function keepPlace(root, signal) {
  returningTo = history.state?.place ?? null;
  const resizes = new ResizeObserver(() => {
    if (returningTo) scrollTo(0, returningTo.top);
    if (!returningTo || document.body.scrollHeight >= returningTo.height) stop();
  });
  const stop = () => {
    resizes.disconnect();
    returningTo = null;
  };
  resizes.observe(root);
  signal.addEventListener("abort", stop);
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, stop, { signal, passive: true });
  addEventListener("scroll", onceSettled(notePlace, signal), { signal });
}
