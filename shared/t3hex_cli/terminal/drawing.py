"""A position as text. Colour only repeats what the letters and brackets already say."""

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
    """The last move is in (round) brackets, and the winning chain in [square] ones."""
    size, variant, chain = position.size, position.variant, position.chain
    letters = "   ".join(cell[0] for cell in position.board.cells[:size])
    rail = painted("=" * (4 * size + 1), variant, Side.TOP_BOTTOM)
    wall = painted("\\", variant, Side.LEFT_RIGHT)
    lines = [f"    {letters}", f"   {rail}"]
    for row in range(size):
        cells = " ".join(
            _cell(position, cell, chain) for cell in position.board.cells[row * size : (row + 1) * size]
        )
        lines.append(f"{'  ' * row}{row + 1:>2} {wall} {cells} {wall} {row + 1}")
    indent = "  " * size
    return [*lines, f"{indent}   {rail}", f"{indent}      {letters}"]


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


def _cell(position: Position, cell: str, chain: tuple[str, ...]) -> str:
    side = position.owner(cell)
    if side is None:
        return (
            " * " if cell == position.variant.guarded_cell(position.board) else click.style(" . ", dim=True)
        )
    letter = position.variant.side_names[side][0].upper()
    text = f"({letter})" if cell == position.last_cell else f"[{letter}]" if cell in chain else f" {letter} "
    return painted(text, position.variant, side, reverse=cell in chain)
