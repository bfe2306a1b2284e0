// The sound effects, synthesized with Web Audio.

import { preferences } from "./preferences.js";

const NOTES = { move: [330], start: [440, 660], hurry: [880, 880], end: [523, 392, 523] };
const NOTE_SECONDS = 0.11;

/** @type {AudioContext | undefined} */
let audio;

/** A browser plays nothing until the page has been touched. @param {keyof typeof NOTES} name */
export function sound(name) {
  if (!preferences.now.sound || !navigator.userActivation?.hasBeenActive) return;
  const context = (audio ??= new AudioContext());
  NOTES[name].forEach((frequency, index) => {
    const start = context.currentTime + index * NOTE_SECONDS;
    const tone = new OscillatorNode(context, { frequency, type: "triangle" });
    const volume = new GainNode(context);
    volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, start + NOTE_SECONDS);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(start + NOTE_SECONDS);
  });
}
