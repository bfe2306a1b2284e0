/* Generated from clients/typescript by 'make sdk'. Do not edit. */
// Makes a board a grid that pointers, keyboards and screen readers can all use.
import { SIDES, of } from "../sides.js";
import { Board } from "./board.js";
import { cellAt, columnAndRow } from "./geometry.js";
import { outlookName } from "./verdicts.js";
const ARROWS = {
    ArrowLeft: [-1, 0],
    ArrowRight: [1, 0],
    ArrowUp: [0, -1],
    ArrowDown: [0, 1],
};
export class Grid extends Board {
    /** Whether the arrow keys move about the board. Otherwise they are left to the replay. */
    steered = false;
    #cursor;
    /** The cursor's cell, unless the keys have spelt one that is off the board. */
    #named = "";
    /** Whether the last key was the "1" that may begin a row from 10 on. */
    #rowBegun = false;
    #choose;
    #complain;
    /** `choose` gets "" when the player takes a choice back. */
    constructor(setup, upright, choose, complain) {
        super(setup, { upright });
        this.#choose = choose;
        this.#complain = complain;
        this.#cursor = cellAt(setup.size >> 1, setup.size >> 1);
        this.element.setAttribute("role", "grid");
        this.element.setAttribute("aria-label", "Board");
        for (const row of this.rows)
            row.setAttribute("role", "row");
        for (const element of this.cells.flat()) {
            const cell = element.dataset.cell ?? "";
            element.setAttribute("role", "gridcell");
            element.addEventListener("click", () => {
                this.#rowBegun = false;
                this.focus(cell);
                choose(cell);
            });
        }
        this.element.addEventListener("keydown", (event) => this.#press(event));
        // The focus ring looks like a move, so only keyboard users see it. A Tab onto the board gives only a `keyup`.
        for (const type of ["keydown", "keyup"])
            this.element.addEventListener(type, () => this.element.classList.add("keyboard"), { once: true });
        this.#point(this.#cursor);
    }
    show(scene) {
        super.show(scene);
        for (const element of this.cells.flat()) {
            const cell = element.dataset.cell ?? "";
            const owner = SIDES.find((side) => of(scene, side).includes(cell));
            const outlook = scene.verdicts?.get(cell);
            const notes = [
                owner ? scene.sideNames && of(scene.sideNames, owner) : "empty",
                cell === scene.guarded && !owner && (scene.legal?.includes(cell) ? "open for a win" : "guarded"),
                cell === scene.last && "last move",
                scene.chain?.includes(cell) && "in the winning chain",
                outlook && outlookName(outlook),
                scene.connection?.cells.includes(cell) && "in the connection",
                cell === scene.mistake && "wrong move",
                scene.better?.includes(cell) && "suggested",
            ];
            element.setAttribute("aria-label", [cell, ...notes.filter(Boolean)].join(", "));
            element.setAttribute("aria-selected", String(cell === scene.picked));
            element.classList.toggle("legal", Boolean(scene.legal?.includes(cell)));
        }
    }
    focus(cell = this.#cursor) {
        this.#point(cell)?.focus({ preventScroll: true });
    }
    /** Only one cell is a tab stop. */
    #point(cell) {
        const [column, row] = columnAndRow(cell);
        const target = this.cells[row]?.[column];
        if (!target)
            return null;
        for (const element of this.cells.flat())
            element.setAttribute("tabindex", element === target ? "0" : "-1");
        this.moveCursor((this.#cursor = this.#named = cell));
        return target;
    }
    #press(event) {
        const { key } = event;
        if (event.ctrlKey || event.metaKey || event.altKey)
            return;
        const [column, row] = columnAndRow(this.#cursor);
        const step = this.steered && ARROWS[key];
        const tens = this.#rowBegun ? "1" : "";
        this.#rowBegun = key === "1" && !tens && this.cells.length >= 10;
        if (step)
            this.focus(cellAt(column + step[0], row + step[1]));
        else if (/^[a-z]$/i.test(key))
            this.#name(key.toLowerCase() + this.#named.slice(1));
        else if (/^[0-9]$/.test(key))
            this.#name(this.#named[0] + tens + key);
        else if (key === "Enter" || key === " ")
            event.repeat || this.#enter();
        else if (key === "Escape")
            this.#choose("");
        else
            return;
        event.preventDefault();
    }
    #name(cell) {
        this.#named = cell;
        this.focus(cell);
    }
    /** Rejects a mistyped cell name, whose first half may have moved the cursor. */
    #enter() {
        if (this.#named === this.#cursor)
            this.#choose(this.#cursor);
        else
            this.#complain("There is no such cell. Type its letter and its number again.");
    }
}
