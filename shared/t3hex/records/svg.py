"""Draws a position as a diagram with numbered moves."""

from collections.abc import Iterable, Iterator
from html import escape
from math import cos, radians, sin, sqrt
from textwrap import wrap
from typing import TypeAlias

from t3hex.log.events import EndReason
from t3hex.records.record import Record, plain
from t3hex.refusals import Reason, Refusal
from t3hex.rules import SWAP, Position
from t3hex.rules.sides import SIDES

Point: TypeAlias = tuple[float, float]

_COLOURS = {"soldiers": "#7238b8", "t3rminators": "#17804a", "red": "#cc3333", "blue": "#2563c9"}
_PAPER, _CELL, _GRID, _INK, _FAINT, _GOLD = "#fcfaf5", "#f1e9d6", "#b9ad92", "#2b2833", "#6f6a78", "#f5b81c"
_RADIUS = 26
_STEP = _RADIUS * sqrt(3)
_PIECE = 17.5
_MARGIN = 24
_BOARD_TOP = 134
_MIN_WIDTH = 380
_NAME_LENGTH = 24


def draw_svg(record: Record, ply: int | None = None) -> str:
    """The board after `ply` moves, or at the end."""
    last = len(record.position.moves)
    if ply is not None and not 0 <= ply <= last:
        raise Refusal(Reason.BAD_REQUEST, f"This game has plies 0 to {last}, not {ply}.")
    position = record.position if ply is None else record.positions()[ply]
    size = position.size
    span = 1.5 * _STEP * (size - 1)
    width = max(span + 2 * (_MARGIN + _STEP), _MIN_WIDTH)
    bottom = _BOARD_TOP + 1.5 * _RADIUS * (size - 1) + _RADIUS + 40
    caption = _caption(record, position)
    lines = [line for sentence in caption for line in wrap(sentence, int((width - 2 * _MARGIN) / 7.5))]
    height = bottom + 20 * len(lines) + 4
    title = f"{position.variant.display_name}, {size} × {size}. {' '.join(caption)}"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="0 0 {width:.0f} {height:.0f}" role="img" text-anchor="middle" '
        'font-family="Helvetica, Arial, DejaVu Sans, sans-serif" '
        'stroke-linejoin="round" stroke-linecap="round">',
        f"<title>{escape(title)}</title>",
        f'<rect width="100%" height="100%" rx="12" fill="{_PAPER}"/>',
        *_players(record),
        f'<g transform="translate({(width - span) / 2:.1f} {_BOARD_TOP})">',
        *_edges(position),
        *_board(position),
        *_pieces(position),
        "</g>",
        *(_text((_MARGIN, bottom + 20 * row), line, 13, _INK, "start") for row, line in enumerate(lines)),
        "</svg>\n",
    ]
    return "\n".join(parts)


def _caption(record: Record, position: Position) -> list[str]:
    names, ply, total = position.variant.side_names, len(position.moves), len(record.position.moves)
    outcome = record.outcome
    if position.winner is not None:
        state = f"{names[position.winner].capitalize()} won with a chain{f' on move {ply}' if ply else ''}."
    elif ply == total and outcome and outcome.reason is not EndReason.CHAIN:
        state = outcome.describe(position.variant)
    else:
        turn = (
            "A roll is due" if position.to_move is None else f"{names[position.to_move].capitalize()} to move"
        )
        state = f"After move {ply} of {total}. {turn}." if ply else f"{turn}."
    if any(position.initial.pieces):
        return [state, "The stones with no number were set up."]
    if SWAP not in position.moves:
        return [state]
    opening, mirrored = position.moves[0], position.board.mirrored(position.moves[0])
    moved = "" if mirrored == opening else f" for {mirrored}"
    return [state, f"Move 2 swapped the opening at {opening}{moved}."]


def _players(record: Record) -> Iterator[str]:
    for side in SIDES:
        role, name = record.position.variant.side_names[side], plain(record.names[side])
        name = name if len(name) <= _NAME_LENGTH else name[: _NAME_LENGTH - 1] + "…"
        y = 30 + 24 * side
        yield _circle((_MARGIN + 7, y), 7, f'fill="{_COLOURS[role]}"')
        yield _text((_MARGIN + 22, y), role.capitalize() + (f": {name}" if name else ""), 15, _INK, "start")


def _edges(position: Position) -> Iterator[str]:
    cells, size = position.board.cells, position.size
    colours = [_COLOURS[name] for name in position.variant.side_names]
    top, bottom, left, right = cells[:size], cells[-size:], cells[::size], cells[size - 1 :: size]
    edges = [
        [_corner(cell, angle) for cell in row for angle in angles]
        for row, angles in (
            (top, (210, 270, 330)),
            (bottom, (150, 90, 30)),
            (left, (210, 150, 90)),
            (right, (270, 330, 30)),
        )
    ]
    # Two edges share each blunt corner's cell, and meet halfway along one of its sides.
    edges[0][-1] = edges[3][0] = _midway(edges[0][-1], edges[3][0])
    edges[1][0] = edges[2][-1] = _midway(edges[1][0], edges[2][-1])
    for index, edge in enumerate(edges):
        yield _line(
            edge, f'class="edge" stroke="{colours[index // 2]}" stroke-width="14" stroke-linecap="butt"'
        )
    for side in SIDES:
        for cell, angle in ((cells[0], 210), (cells[-1], 30)):
            x, y = _corner(cell, angle)
            outward = radians(angle + (-30 if side else 30))
            mitre = [(x, y), _corner(cell, angle, _RADIUS + 8), (x + 7 * cos(outward), y + 7 * sin(outward))]
            yield f'<polygon points="{_points(mitre)}" fill="{colours[side]}"/>'


def _board(position: Position) -> Iterator[str]:
    cells, size, chain = position.board.cells, position.size, position.chain
    for cell in cells:
        points = _points(_corner(cell, angle) for angle in range(30, 390, 60))
        yield f'<polygon points="{points}" fill="{"#ffe9a3" if cell in chain else _CELL}" stroke="{_GRID}"/>'
    for column, row in zip(cells[:size], cells[::size], strict=True):
        (x, _), (row_x, y) = _centre(column), _centre(row)
        yield _text((x, -_RADIUS - 20), column[0], 14, _FAINT)
        yield _text((row_x - _STEP / 2 - 22, y), row[1:], 14, _FAINT)
    if position.variant.has_dice:
        centre = cells[len(cells) // 2]
        guard = _points(_corner(centre, angle, _RADIUS - 4) for angle in range(30, 390, 60))
        yield f'<polygon class="guarded" points="{guard}" fill="#ddd0b0" stroke="{_FAINT}"/>'
        star = _points(_corner(centre, 270 + 36 * tip, 5 if tip % 2 else 12) for tip in range(10))
        yield f'<polygon points="{star}" fill="{_FAINT}"/>'


def _pieces(position: Position) -> Iterator[str]:
    moves = position.moves
    colours = [_COLOURS[name] for name in position.variant.side_names]
    if chain := position.chain:
        yield _line(map(_centre, chain), f'class="chain" stroke="{_GOLD}" stroke-width="12"')
    for side, cells in zip(SIDES, position.initial.stones, strict=True):
        for cell in cells:
            yield from _piece(cell, colours[side], cell in chain)
    for number, (side, move) in enumerate(zip(position.movers, moves, strict=True), 1):
        cell = position.board.mirrored(moves[0]) if move == SWAP else move
        x, y = point = _centre(cell)
        if number == 1 and SWAP in moves:
            if position.owner(cell) is None:
                yield _circle(
                    point, _PIECE - 1, f'fill="none" stroke="{colours[side]}" stroke-dasharray="3 4"'
                )
                yield _text(point, "1", 14, colours[side])
            continue
        marks = []
        if number == len(moves):
            marks.append(_circle(point, _PIECE - 3.5, 'fill="none" stroke="#fff" stroke-width="1.2"'))
        if move == SWAP:
            marks.append(_text((x, y - 5), "2", 13, "#fff") + _text((x, y + 5), SWAP, 8.5, "#fff"))
        else:
            marks.append(_text(point, str(number), 15 if number < 100 else 12, "#fff"))
        yield from _piece(cell, colours[side], cell in chain, *marks)


def _piece(cell: str, colour: str, in_chain: bool, *marks: str) -> list[str]:
    ring = f' stroke="{_GOLD}" stroke-width="3"' if in_chain else ""
    disc = _circle(_centre(cell), _PIECE, f'fill="{colour}"{ring}')
    return [f'<g class="piece" data-cell="{cell}">', disc, *marks, "</g>"]


def _centre(cell: str) -> Point:
    column, row = ord(cell[0]) - ord("a"), int(cell[1:]) - 1
    return _STEP * (column + row / 2), 1.5 * _RADIUS * row


def _corner(cell: str, degrees: int, radius: float = _RADIUS) -> Point:
    x, y = _centre(cell)
    return x + radius * cos(radians(degrees)), y + radius * sin(radians(degrees))


def _midway(one: Point, other: Point) -> Point:
    return (one[0] + other[0]) / 2, (one[1] + other[1]) / 2


def _points(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _line(points: Iterable[Point], style: str) -> str:
    return f'<polyline points="{_points(points)}" fill="none" {style}/>'


def _circle(point: Point, radius: float, style: str) -> str:
    return f'<circle cx="{point[0]:.1f}" cy="{point[1]:.1f}" r="{radius}" {style}/>'


def _text(point: Point, text: str, size: float, colour: str, anchor: str = "middle") -> str:
    # Not every renderer knows dominant-baseline, so the text is centred by its size.
    place = f'x="{point[0]:.1f}" y="{point[1] + 0.35 * size:.1f}" text-anchor="{anchor}"'
    return f'<text {place} font-size="{size}" fill="{colour}">{escape(text)}</text>'
