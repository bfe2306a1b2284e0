"""A position as text. Colour only repeats what the letters and brackets already say."""

import shutil
from collections.abc import Sequence
from itertools import pairwise

import click

from t3hex.rules import Position, Side, Variant
from t3hex.rules.dice import leader

_COLOURS = {
    "soldiers": "bright_magenta",
    "t3rminators": "bright_green",
    "red": "bright_red",
    "blue": "bright_blue",
}
_JOINS = {Side.TOP_BOTTOM: "top == bottom", Side.LEFT_RIGHT: "left \\\\ right"}


def painted(text: str, variant: Variant, side: Side, *, reverse: bool = False) -> str:
    return click.style(text, fg=_COLOURS.get(variant.side_names[side]), bold=True, reverse=reverse or None)


def side_label(variant: Variant, side: Side, *, short: bool = False) -> str:
    """The side's letter, its name and the edges that it joins, in a width that both sides share."""
    name = variant.side_names[side].capitalize()
    width = max(map(len, variant.side_names))
    return painted(name[0] if short else f"{name[0]} {name:<{width}}  {_JOINS[side]}", variant, side)


def board_lines(position: Position) -> list[str]:
    """The last move is in (round) brackets, and the winning chain in [square] ones.

    A board that would not fit the terminal is drawn at half the width.
    """
    size, variant, chain = position.size, position.variant, position.chain
    wide = 6 * size + 7 <= shutil.get_terminal_size().columns
    step, draw_row = (4, _wide_row) if wide else (2, _narrow_row)
    letters = (" " * (step - 1)).join(cell[0] for cell in position.board.cells[:size])
    rail = painted("=" * (step * size + 1), variant, Side.TOP_BOTTOM)
    wall = painted("\\", variant, Side.LEFT_RIGHT)
    lines = [f"    {letters}", f"   {rail}"]
    for row in range(size):
        cells = draw_row(position, position.board.cells[row * size : (row + 1) * size], chain)
        lines.append(f"{' ' * (step // 2 * row)}{row + 1:>2} {wall}{cells}{wall} {row + 1}")
    indent = " " * (step // 2 * size)
    return [*lines, f"{indent}   {rail}", f"{indent}    {' ' * (step // 2)}{letters}"]


def dice_line(position: Position) -> str | None:
    """The roll that ordered the turn in play."""
    if not position.rolls:
        return None
    names = [name.capitalize() for name in position.variant.side_names]
    roll = position.rolls[-1]
    throws = [
        ", ".join(
            painted(f"{names[side]} [{throw[side][0]}][{throw[side][1]}]", position.variant, side)
            for side in Side
        )
        for throw in roll
    ]
    return (
        f"Turn {len(position.rolls)}: {'; a tie, then '.join(throws)}. {names[leader(roll[-1]) or 0]} first."
    )


def _wide_row(position: Position, cells: Sequence[str], chain: Sequence[str]) -> str:
    def shape(cell: str) -> str:
        return "({})" if cell == position.last_cell else "[{}]" if cell in chain else " {} "

    return f" {' '.join(_cell(position, cell, chain, shape(cell)) for cell in cells)} "


def _narrow_row(position: Position, cells: Sequence[str], chain: Sequence[str]) -> str:
    """Neighbours share the gap between them, so one pair of brackets holds each run of the chain."""

    def gap(left: str, right: str) -> str:
        if position.last_cell in (left, right):
            return "(" if right == position.last_cell else ")"
        return " " if (left in chain) == (right in chain) else "[" if right in chain else "]"

    return "".join(
        gap(left, right) + (right and _cell(position, right, chain, "{}"))
        for left, right in pairwise(["", *cells, ""])
    )


def _cell(position: Position, cell: str, chain: Sequence[str], shape: str) -> str:
    variant, side = position.variant, position.owner(cell)
    if side is None:
        guarded = cell == variant.guarded_cell(position.board)
        return shape.format("*") if guarded else click.style(shape.format("."), dim=True)
    return painted(shape.format(variant.side_names[side][0].upper()), variant, side, reverse=cell in chain)
