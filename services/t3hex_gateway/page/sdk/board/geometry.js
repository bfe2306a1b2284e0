/* Generated from clients/typescript by 'make sdk'. Do not edit. */
// Where things lie on a drawn board. A cell has a radius of 10.
const RADIUS = 10;
export const STEP = RADIUS * Math.sqrt(3);
/** How far the frame reaches beyond the outer cells' centres, in cells. */
const FRAME = 1.22;
const LETTERS = "abcdefghijklmnopqrstuvwxyz";
export const cellAt = (column, row) => `${LETTERS[column]}${row + 1}`;
export const columnAndRow = (cell) => [LETTERS.indexOf(cell[0]), Number(cell.slice(1)) - 1];
export const between = (from, to, share) => [
    from[0] + (to[0] - from[0]) * share,
    from[1] + (to[1] - from[1]) * share,
];
export const points = (...list) => list.map((point) => point.map((each) => each.toFixed(2)).join(",")).join(" ");
export class Geometry {
    size;
    turn;
    /** An upright board is turned by 30°, which suits a phone. */
    constructor(size, upright) {
        this.size = size;
        this.turn = upright ? Math.PI / 6 : 0;
    }
    /** Columns and rows need not be whole, or on the board. */
    point(column, row) {
        const down = this.turn + Math.PI / 3;
        return [
            STEP * (column * Math.cos(this.turn) + row * Math.cos(down)),
            STEP * (column * Math.sin(this.turn) + row * Math.sin(down)),
        ];
    }
    centre(cell) {
        return this.point(...columnAndRow(cell));
    }
    /** The transform that puts a drawing on a cell. */
    on(cell) {
        return `translate(${points(this.centre(cell))})`;
    }
    /** A hexagon around the origin. */
    hexagon(scale) {
        const angles = [0, 1, 2, 3, 4, 5].map((corner) => this.turn + ((corner + 0.5) * Math.PI) / 3);
        return points(...angles.map((angle) => [Math.cos(angle) * RADIUS * scale, Math.sin(angle) * RADIUS * scale]));
    }
    /** The frame's four parts as paths, clockwise from the top, and the box around them. */
    frame() {
        const [near, far] = [-FRAME, this.size - 1 + FRAME];
        const tips = [this.point(near, near), this.point(far, near), this.point(far, far), this.point(near, far)];
        const corners = tips.map((tip, index) => {
            const rounding = (index % 2 ? 0.7 : 1.7) / (far - near);
            const [start, end] = [3, 1].map((step) => between(tip, tips[(index + step) % 4], rounding));
            const [before, after] = [between(start, tip, 0.5), between(tip, end, 0.5)];
            return { start, before, middle: between(before, after, 0.5), after, end };
        });
        const centre = between(tips[0], tips[2], 0.5);
        const paths = corners.map((from, index) => {
            const to = corners[(index + 1) % 4];
            return `M${points(centre, from.middle)}Q${points(from.after, from.end)}L${points(to.start)}Q${points(to.before, to.middle)}Z`;
        });
        const outline = corners.flatMap(({ before, after }) => [before, after]);
        const [left, top] = [0, 1].map((axis) => Math.min(...outline.map((point) => point[axis])));
        return { paths, viewBox: [left, top, 2 * (centre[0] - left), 2 * (centre[1] - top)].join(" ") };
    }
}
