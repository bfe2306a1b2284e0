/* Generated from clients/typescript by 'make sdk'. Do not edit. */
// Finds bridges to ring: two empty cells that both touch two pieces of one side, or a piece and its edge.
import { SIDES, TOP_BOTTOM, of } from "../sides.js";
import { cellAt, columnAndRow } from "./geometry.js";
/** The steps to the hexagons around one, in order. */
const AROUND = [
    [1, 0],
    [0, 1],
    [-1, 1],
    [-1, 0],
    [0, -1],
    [1, -1],
];
/** Each bridge as its side and its two empty cells. */
export function bridgesIn(scene) {
    const closed = new Set([...scene.topBottom, ...scene.leftRight, scene.guarded]);
    const inside = (line) => line >= 0 && line < scene.size;
    const empty = (place) => place.every(inside) && !closed.has(cellAt(...place));
    return SIDES.flatMap((side) => of(scene, side).flatMap((cell) => {
        const [column, row] = columnAndRow(cell);
        return AROUND.flatMap((one, index) => {
            const other = AROUND[(index + 1) % 6];
            const gap = [one, other].map((step) => [column + step[0], row + step[1]]);
            const [farColumn, farRow] = [column + one[0] + other[0], row + one[1] + other[1]];
            if (!gap.every(empty))
                return [];
            const toEdge = !inside(side === TOP_BOTTOM ? farRow : farColumn);
            // Half of the directions are enough between pieces, since the far piece has the other half.
            const toPiece = index < 3 && of(scene, side).includes(cellAt(farColumn, farRow));
            return toEdge || toPiece ? [{ side, gap: gap.map((place) => cellAt(...place)) }] : [];
        });
    }));
}
