"""Zen's answer to each GTP command."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from importlib.metadata import version
from random import Random

from t3hex.analysis.scope import T3_SIZES
from t3hex.records.referee import SWAP_PIECES, SWAPS
from t3hex.refusals import IllegalMove, Reason, Refusal, UnreadableMove, quoted
from t3hex.rules import SWAP, Board, Side, Zen
from t3hex_cli.gtp.stones import Stones
from t3hex_cli.gtp.words import COLOURS, RESIGN, read_colour
from t3hex_zen import choose_move

_IGNORED = re.compile(r"#.*|[\x00-\x08\x0a-\x1f\x7f]")
_COMMAND = re.compile(r"\s*([0-9]*)\s*(\S*)(.*)", re.DOTALL)
_ARGUMENTS = {
    "boardsize": "WIDTH [HEIGHT]",
    "genmove": "COLOUR",
    "known_command": "NAME",
    "param_game": "[NAME] [VALUE]",
    "play": "COLOUR MOVE",
    "reg_genmove": "COLOUR",
}
_SWITCH = {"0": False, "false": False, "1": True, "true": True}


class ZenEngine:
    def __init__(self, level: Zen, seconds: float, *, swap: bool = False, seed: int | None = None) -> None:
        self._level, self._seconds, self._swap = level, seconds, swap
        self._random = Random(seed)
        self._stones = Stones(Board.of(T3_SIZES[-1]))
        self._commands: dict[str, Callable[..., str | None]] = {
            "all_legal_moves": self._all_legal_moves,
            "boardsize": self._boardsize,
            "clear_board": self._clear_board,
            "final_score": self._final_score,
            "genmove": self._genmove,
            "hexgui-analyze_commands": lambda: "param/Game Param/param_game\nstring/Show Board/showboard",
            "known_command": lambda name: str(name in self._commands).lower(),
            "list_commands": lambda: "\n".join(self._commands),
            "name": lambda: level.display_name,
            "param_game": self._param_game,
            "play": self._play,
            "protocol_version": lambda: "2",
            "quit": lambda: None,
            "reg_genmove": self._reg_genmove,
            "showboard": lambda: f"\n{self._stones.position}",
            "undo": self._undo,
            "version": lambda: version("t3hex"),
        }

    def converse(self, lines: Iterable[str]) -> Iterator[str]:
        """One response, with the empty line that ends it, for each command up to `quit`."""
        for line in lines:
            command = _COMMAND.fullmatch(_IGNORED.sub("", line))
            if not command or not command[0].strip():
                continue
            number, name, arguments = command.groups()
            try:
                yield f"={number} {self._answer(name, arguments.split()) or ''}\n\n"
            except Refusal as refusal:
                yield f"?{number} {refusal.message}\n\n"
            else:
                if name == "quit":
                    return

    def _answer(self, name: str, arguments: list[str]) -> str | None:
        if (command := self._commands.get(name)) is None:
            raise _failure("unknown command")
        form = _ARGUMENTS.get(name, "").split()
        if not sum(not word.startswith("[") for word in form) <= len(arguments) <= len(form):
            raise _failure(f"syntax error: the form is {' '.join([name, *form])}")
        return command(*arguments)

    def _boardsize(self, width: str, height: str | None = None) -> None:
        if width not in map(str, T3_SIZES) or height not in (None, width):
            raise _failure(
                f"unacceptable size: Zen plays from {T3_SIZES[0]} to {T3_SIZES[-1]}, with equal sides"
            )
        self._stones = Stones(Board.of(int(width)))

    def _clear_board(self) -> None:
        self._stones = Stones(self._stones.board)

    def _play(self, colour: str, move: str) -> None:
        side, move = read_colour(colour), move.lower()
        if move == RESIGN:
            return
        try:
            self._stones = self._stones.play(
                side, move if move in SWAPS else self._stones.board.read_move(move)
            )
        except (IllegalMove, UnreadableMove) as refusal:
            raise _failure(f"illegal move: {refusal.message}") from None

    def _undo(self) -> None:
        if not self._stones.history:
            raise _failure("cannot undo")
        self._stones = self._stones.undo()

    def _genmove(self, colour: str) -> str:
        move = self._reg_genmove(colour)
        self._play(colour, move)
        return move

    def _reg_genmove(self, colour: str) -> str:
        deadline = time.monotonic() + self._seconds
        side, stones = read_colour(colour), self._stones
        position, mirrored = stones.facing(side)
        if position.winner is not None:
            return RESIGN
        opens = side is Side.TOP_BOTTOM and not stones.history
        move = choose_move(
            position,
            self._level,
            seed=self._random.getrandbits(63),
            keep_thinking=lambda: time.monotonic() < deadline,
            swap=self._swap and (opens or stones.may_swap(side)),
        )
        if move == SWAP:
            return SWAP_PIECES
        return stones.board.mirrored(move) if mirrored else move

    def _all_legal_moves(self) -> str:
        cells = [move for move in self._stones.position.legal_moves if move != SWAP]
        return " ".join(cells + [SWAP_PIECES] * (self._swap and self._stones.may_swap(Side.LEFT_RIGHT)))

    def _final_score(self) -> str:
        winner = self._stones.position.winner
        return "cannot score" if winner is None else f"{COLOURS[winner][0].upper()}+"

    def _param_game(self, name: str | None = None, value: str = "") -> str | None:
        if name is None:
            return f"\n[bool] allow_swap {self._swap:d}"
        if name != "allow_swap":
            raise _failure(f"unknown parameter {quoted(name)}: there is only allow_swap")
        if value.lower() not in _SWITCH:
            raise _failure("syntax error: allow_swap is 0 or 1")
        self._swap = _SWITCH[value.lower()]
        return None


def _failure(message: str) -> Refusal:
    return Refusal(Reason.BAD_REQUEST, message)
