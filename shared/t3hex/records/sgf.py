"""Reads the Hex dialects of SGF, and writes standard SGF."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from string import ascii_lowercase

from t3hex.log.events import EndReason
from t3hex.records.limits import at, bad_record
from t3hex.records.record import Record, plain
from t3hex.records.referee import COLOURS, OTHER_GAMES, SWAP_PIECES, SWAP_SIDES, SWAPS, Referee
from t3hex.records.results import Players, declare_results
from t3hex.records.rolls import read_throw, write_roll
from t3hex.records.sgf_syntax import Property, main_lines
from t3hex.refusals import Refusal, quoted
from t3hex.rules import DICE, SWAP, T3, Board, Position, Side

_APP = "t3hex"
_ROLL = "DR"
_MOVES = {"B": Side.TOP_BOTTOM, "W": Side.LEFT_RIGHT}
_STONES = {"AB": Side.TOP_BOTTOM, "AW": Side.LEFT_RIGHT, "AE": None}
_TURN = "PL"
_TURNS = COLOURS | {"1": Side.TOP_BOTTOM, "2": Side.LEFT_RIGHT}
_STEPS = (*_MOVES, *_STONES, _TURN, _ROLL)
_SIZE = re.compile(r"([0-9]{1,4})(?:\s*+:\s*+([0-9]{1,4}))?")
_LETTER_PAIR = re.compile(r"[a-z]{2}")
_OTHER_GOLEM_GAME = re.compile(r"(?:go|gomoku|havannah|twixt|reversi|connect)[0-9]*+\.", re.IGNORECASE)


def read_sgf(text: str, size: int | None) -> Iterator[Record | Refusal]:
    for game in main_lines(text):
        try:
            yield game if isinstance(game, Refusal) else _read_game(game, size)
        except Refusal as refusal:
            yield refusal


def _read_game(properties: list[Property], size: int | None) -> Record:
    header = {name: value.strip() for name, value, _ in reversed(properties)}
    if len({value.strip() for name, value, _ in properties if name == "SZ"}) > 1:
        raise bad_record("The record states two board sizes.")
    steps = [each._replace(value=each.value.strip().lower()) for each in properties if each.name in _STEPS]
    steps = [step for step in steps if step.value or step.name not in _STONES]
    if is_golem := _is_little_golem(header, steps):
        steps = [step._replace(name="W" if step.name == "B" else "B") for step in steps]
    # Older programs write swap-sides under other names. White moving twice in a row reveals it.
    for index, (step, following) in enumerate(pairwise(steps)):
        if step.value in SWAPS and following.name == step.name:
            steps[index] = step._replace(value=SWAP_SIDES)

    referee = _referee(header, size)
    for is_edit, group in groupby(steps, lambda step: step.name in (*_STONES, _TURN)):
        try:
            (_edit if is_edit else _play)(referee, group)
        except Refusal as refusal:
            place = f"The set-up before {referee.place}" if is_edit else referee.place.capitalize()
            raise at(place, refusal) from None

    names, is_ours = (
        (plain(header.get("PB", "")), plain(header.get("PW", ""))),
        header.get("AP", "").startswith(_APP),
    )
    results = [value for name, value, _ in properties if name == "RE"]
    # Little Golem and t3hex write down every resignation, so a bare result of theirs is not one.
    cause = None if is_golem or is_ours else EndReason.RESIGN
    declare_results(referee, results, Players(names), notation_means=cause)
    return referee.record()._replace(names=names, game_id=plain(header.get("GN", "")) if is_ours else "")


def _play(referee: Referee, steps: Iterable[Property]) -> None:
    for name, value, _ in steps:
        if name == _ROLL:
            for throw in value.split():
                referee.throw(read_throw(throw))
        else:
            referee.play(_cell(value), _MOVES[name])


def _edit(referee: Referee, steps: Iterable[Property]) -> None:
    """Applies a run of edits at once, so that a turn that is toggled twice changes nothing."""
    placed: dict[str, Property] = {}
    turn = None
    for step in steps:
        if step.name != _TURN:
            for cell in _cells(referee.position.board, step.value):
                earlier, placed[cell] = placed.get(cell, step), step
                if earlier.node == step.node and earlier.name != step.name:
                    raise bad_record(f"{cell} is in both {earlier.name} and {step.name}.")
        elif (turn := _TURNS.get(step.value)) is None:
            raise bad_record(f"PL names the side to move, B or W, not {quoted(step.value)}.")
    referee.edit({cell: _STONES[step.name] for cell, step in placed.items()}, turn)


def _cells(board: Board, value: str) -> list[str]:
    """One cell, or every cell between two corners, as in `a1:c2`."""
    corners = list(board.named(board.read_cells(_cell(corner.strip()) for corner in value.split(":", 1))))
    columns, rows = sorted(ord(cell[0]) for cell in corners), sorted(int(cell[1:]) for cell in corners)
    return [f"{chr(c)}{r}" for r in range(rows[0], rows[-1] + 1) for c in range(columns[0], columns[-1] + 1)]


def _is_little_golem(header: dict[str, str], steps: list[Property]) -> bool:
    """Whether the first player's moves are tagged W. Refuses a game that is not Hex."""
    if header.get("GM", "11") != "11":
        raise bad_record(f"This is another game: its GM is {quoted(header['GM'])}, and that of Hex is 11.")
    if OTHER_GAMES.search(header.get("RU", "")):
        raise bad_record(f"This is another game than Hex: its RU is {quoted(header['RU'])}.")
    from_site = "littlegolem" in header.get("SO", "").lower()
    if from_site and _OTHER_GOLEM_GAME.match(header.get("EV", "")):
        raise bad_record(f"This is another game than Hex: its event is {quoted(header['EV'])}.")
    if not (first := next((step for step in steps if step.name != _TURN), None)):
        return from_site and not steps
    like_go = "GM" not in header and _LETTER_PAIR.fullmatch(first.value.partition(":")[0]) is not None
    if like_go and first.name != "W":
        raise bad_record("This is another game: it has no GM[11], and its moves are written as in Go.")
    is_golem = first.name == "W" and (like_go or from_site)
    if is_golem and (other := next((step.name for step in steps if step.name not in _MOVES), None)):
        raise bad_record(f"Little Golem's files exchange B and W, so the colours in {other} are unclear.")
    return is_golem


def _referee(header: dict[str, str], size: int | None) -> Referee:
    variant = DICE if header.get("RU", "").lower() == DICE.display_name.lower() or _ROLL in header else T3
    if "SZ" not in header:
        return Referee(variant, None if variant.has_dice else size)
    if not (stated := _SIZE.fullmatch(header["SZ"])):
        raise bad_record(f"{quoted(header['SZ'])} is not a board size.")
    return Referee(variant, int(stated[1]), int(stated[2] or stated[1]))


def _cell(value: str) -> str:
    return f"{value[0]}{ascii_lowercase.index(value[1]) + 1}" if _LETTER_PAIR.fullmatch(value) else value


def write_sgf(record: Record, *, swap_sides: bool = False) -> str:
    """Writes a game as SGF. MoHex needs `swap_sides`, because its `loadsgf` skips any swap."""
    position, outcome = record.position, record.outcome
    mirrored = swap_sides and SWAP in position.moves
    colours = "WB" if mirrored else "BW"
    rolls = {2 * turn: f"{_ROLL}[{write_roll(roll)}]" for turn, roll in enumerate(position.rolls)}
    nodes = _set_up(position)
    for ply, (side, move) in enumerate(zip(position.movers, position.moves, strict=True)):
        if move == SWAP:
            nodes.append(f";W[{SWAP_SIDES if mirrored else SWAP_PIECES}]")
        elif mirrored and ply:
            nodes.append(f";{colours[side]}[{position.board.mirrored(move)}]")
        else:
            nodes.append(f";{rolls.pop(ply, '')}{'BW'[side]}[{move}]")
    nodes += [f";{roll}" for roll in rolls.values()]

    result = ""
    if outcome and outcome.winner is not None:
        how = outcome.reason.capitalize() if outcome.reason and outcome.reason is not EndReason.CHAIN else ""
        result = f"{colours[outcome.winner]}+{how}"
    elif outcome:
        result = "Void"
        if outcome.ended_by is not None:
            word = "forfeit" if outcome.reason is EndReason.TIME else "resign"
            nodes.append(f";{colours[outcome.ended_by]}[{word}]")
    header = {
        "RU": position.variant.display_name if position.variant.has_dice else "",
        "GN": record.game_id,
        "PB": record.names[Side.TOP_BOTTOM],
        "PW": record.names[Side.LEFT_RIGHT],
        "RE": result,
    }
    root = "".join(f"{name}[{_escaped(value)}]" for name, value in header.items() if value)
    lines = ["".join(nodes[first : first + 10]) for first in range(0, len(nodes), 10)]
    return "\n".join([f"(;FF[4]CA[UTF-8]GM[11]SZ[{position.size}]AP[{_APP}:1]{root}", *lines]) + ")\n"


def _set_up(position: Position) -> list[str]:
    """The node that sets up the start, if it needs one."""
    if not position.start:
        return []
    stones = zip(("AB", "AW"), position.initial.stones, strict=True)
    added = "".join(f"{name}[{']['.join(cells)}]" for name, cells in stones if cells)
    return [f";{added}{_TURN}[{'BW'[position.start.to_move]}]"]


def _escaped(text: str) -> str:
    # SGF allows a bare `[`, but escaping it stops a name from looking like the start of a game.
    return re.sub(r"[\\\[\]]", r"\\\g<0>", plain(text))
