// Line icons, each one path on a grid of 24.

import { svg } from "../sdk/dom.js";

const PATHS = {
  play: "M12 2.5l8.2 4.75v9.5L12 21.5l-8.2-4.75v-9.5zM9 12a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
  watch: "M2 12q10-13 20 0q-10 13-20 0zM9.5 12a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0",
  leaders: "M3 20v-8h6v8M9 20V5h6v15M15 10h6v10H3",
  cup: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3.5q0 5 3.5 5M17 6h3.5q0 5-3.5 5M12 15v5M8 20h8",
  games: "M4 6h1M9 6h11M4 12h1M9 12h11M4 18h1M9 18h11",
  rules: "M12 6q-4-3-9-1v14q5-2 9 1q4-3 9-1V5q-5-2-9 1v14",
  person: "M8 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0M4.5 21q.5-6 7.5-6t7.5 6",
  theme: "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M12 3v18M12 8l4.5-3.5M12 13l7.5-6M12 18l9-7",
  calm: "M5 19q-2-14 15-15q1 16-12 14M4 21q4-8 10-11",
  master: "M5 19L3 7l5.5 4.5L12 4l3.5 7.5L21 7l-2 12z",
  dice: "M7 4h10q3 0 3 3v10q0 3-3 3H7q-3 0-3-3V7q0-3 3-3M8.5 8.5h.1M12 12h.1M15.5 15.5h.1",
  shuffle: "M3 7h4l8 10h6M3 17h4l8-10h6M18 4l3 3l-3 3M18 14l3 3l-3 3",
  swap: "M4 8h15M15 4l4 4l-4 4M20 16H5M9 12l-4 4l4 4",
  flag: "M5 21V4h14l-3 4.5l3 4.5H5",
  again: "M20 12a8 8 0 1 1-3-6.2M18 2v5h-5",
  link: "M9 15l6-6M11 6.5l1.5-1.5a4.5 4.5 0 0 1 6.5 6.5L17.5 13M13 17.5L11.5 19A4.5 4.5 0 0 1 5 12.5L6.5 11",
  download: "M12 4v11M7.5 11l4.5 4.5l4.5-4.5M5 20h14",
  graph: "M3 4v16h18M7 15l4-6l4 4l5-7",
  check: "M4 12.5l5.5 5.5L20 6.5",
  cross: "M6 6l12 12M18 6L6 18",
  hint: "M9 17v-2a6.5 6.5 0 1 1 6 0v2zM10 21h4",
  edit: "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
  open: "M3 19V5h6l2 3h10v11z",
  promote: "M12 20V5M6 11l6-6l6 6",
  first: "M6 6v12M17 6l-6 6l6 6",
  back: "M15 6l-6 6l6 6",
  next: "M9 6l6 6l-6 6",
  last: "M18 6v12M7 6l6 6l-6 6",
};

/** @typedef {keyof typeof PATHS} Icon */

/** @param {Icon} name */
export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
