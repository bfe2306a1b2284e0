"""Reads the Hex dialects of SGF, and writes standard SGF."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

from t3hex.log.events import EndReason
from t3hex.records.limits import at, bad_record
from t3hex.records.record import Record, plain
from t3hex.records.referee import SWAP_PIECES, SWAP_SIDES, SWAPS, Referee
from t3hex.records.rolls import read_throw, write_roll
from t3hex.records.sgf_syntax import Property, main_lines
from t3hex.refusals import Refusal, quoted
from t3hex.rules import DICE, SWAP, T3, Side

_APP = "t3hex"
_ROLL = "DR"
_COLOURS = {"B": Side.TOP_BOTTOM, "W": Side.LEFT_RIGHT}
_SIZE = re.compile(r"([0-9]{1,4})(?:\s*+:\s*+([0-9]{1,4}))?")
_LETTER_PAIR = re.compile(r"[a-z]{2}")
_RESULT = re.compile(r"(?:(B)(?:LACK)?|(W)(?:HITE)?)\b\s*+\+?\s*+([TF])?")
_OTHER_GOLEM_GAME = re.compile(r"(?:go|gomoku|havannah|twixt|reversi|connect)[0-9]*+\.", re.IGNORECASE)


def read_sgf(text: str, size: int | None) -> Iterator[Record | Refusal]:
    for game in main_lines(text):
        try:
            yield game if isinstance(game, Refusal) else _read_game(game, size)
        except Refusal as refusal:
            yield refusal


def _read_game(properties: list[Property], size: int | None) -> Record:
    header = {name: value.strip() for name, value in reversed(properties)}
    steps = [Property(name, value.strip().lower()) for name, value in properties if name in ("B", "W", _ROLL)]
    if _is_little_golem(header, steps):
        steps = [Property({"B": "W", "W": "B"}.get(name, name), value) for name, value in steps]
    if any(name in ("AB", "AW", "AE") and value.strip() for name, value in properties):
        raise bad_record("The record has set-up stones, and our games start from an empty board.")
    if not steps and header.get("PL", "").upper() == "W":
        raise bad_record("White moves first in this record, and in our games Black does.")
    # Older programs write swap-sides under other names. White moving twice in a row reveals it.
    if len(steps) > 2 and steps[1].value in SWAPS and steps[2].name == steps[1].name:
        steps[1] = steps[1]._replace(value=SWAP_SIDES)

    referee = _referee(header, size)
    try:
        for name, value in steps:
            if name == _ROLL:
                for throw in value.split():
                    referee.throw(read_throw(throw))
            else:
                referee.play(_cell(value), _COLOURS[name])
    except Refusal as refusal:
        raise at(referee.place.capitalize(), refusal) from None

    result = header.get("RE", "").upper()
    if won := _RESULT.match(result):
        winner = referee.side(_COLOURS[won[1] or won[2]])
        referee.declare(winner, EndReason.TIME if won[3] else EndReason.RESIGN)
    elif result == "VOID":
        referee.declare(None, EndReason.RESIGN)
    return referee.record()._replace(
        names=(plain(header.get("PB", "")), plain(header.get("PW", ""))),
        game_id=plain(header.get("GN", "")) if header.get("AP", "").startswith(_APP) else "",
    )


def _is_little_golem(header: dict[str, str], steps: list[Property]) -> bool:
    """Whether the first player's moves are tagged W. Refuses a game that is not Hex."""
    if header.get("GM", "11") != "11":
        raise bad_record(f"This is another game: its GM is {quoted(header['GM'])}, and that of Hex is 11.")
    from_site = "littlegolem" in header.get("SO", "").lower()
    if from_site and _OTHER_GOLEM_GAME.match(header.get("EV", "")):
        raise bad_record(f"This is another game than Hex: its event is {quoted(header['EV'])}.")
    if not steps:
        return False
    like_go = "GM" not in header and _LETTER_PAIR.fullmatch(steps[0].value) is not None
    if like_go and steps[0].name == "B":
        raise bad_record("This is another game: it has no GM[11], and its moves are written as in Go.")
    return steps[0].name == "W" and (like_go or from_site)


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
    nodes = []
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
        how = "" if outcome.reason is EndReason.CHAIN else outcome.reason.capitalize()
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


def _escaped(text: str) -> str:
    # SGF allows a bare `[`, but escaping it stops a name from looking like the start of a game.
    return re.sub(r"[\\\[\]]", r"\\\g<0>", plain(text))
