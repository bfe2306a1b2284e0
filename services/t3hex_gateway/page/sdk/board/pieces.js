/* Generated from clients/typescript by 'make sdk'. Do not edit. */
// The pieces: a disc for the side that joins top and bottom, and a diamond for the other.
import { TOP_BOTTOM } from "../sides.js";
import { classes, svg } from "../dom.js";
/** The class that gives an element a side's colour. */
export const colourOf = (side) => (side === TOP_BOTTOM ? "top-bottom" : "left-right");
/** Drawn around the origin. */
export function piece(side, { kind, label } = {}) {
    const disc = side === TOP_BOTTOM;
    const body = disc
        ? svg("circle", { class: "body", r: 6.7 })
        : svg("rect", { class: "body", x: -6, y: -6, width: 12, height: 12, rx: 2.2, transform: "rotate(45)" });
    const emblem = svg("path", {
        class: "emblem",
        d: disc ? "M-2.8-.2 0-2.6 2.8-.2M-2.8 2.8 0 .4 2.8 2.8" : "M-3.6-.9l2 .9M3.6-.9l-2 .9M-1.3 2.7h2.6",
    });
    const face = label ? svg("text", { class: label > 99 && "long" }, label) : emblem;
    return svg("g", { class: classes("piece", colourOf(side), kind) }, body, face);
}
/** A piece to stand beside text. */
export const token = (side) => svg("svg", { class: "token", viewBox: "-8 -8 16 16", "aria-hidden": "true" }, piece(side));
