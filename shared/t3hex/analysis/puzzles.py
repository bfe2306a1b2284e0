"""A puzzle, and its line in a file of puzzles."""

import json
from typing import NamedTuple

from t3hex.analysis.scope import require_mover
from t3hex.rules import T3, Position


class Puzzle(NamedTuple):
    """A position that its mover wins. Every legal move is either an answer or has a refutation."""

    position: Position
    answers: tuple[str, ...]
    refutations: dict[str, str]
    """For each losing move, a reply that wins."""
    difficulty: float


def write_puzzle(puzzle: Puzzle) -> str:
    position, refuted = puzzle.position, dict[str, list[str]]()
    for move, reply in puzzle.refutations.items():
        refuted.setdefault(reply, []).append(move)
    return json.dumps(
        {
            "difficulty": puzzle.difficulty,
            "size": position.size,
            **{name: " ".join(cells) for name, cells in zip(T3.side_names, position.stones, strict=True)},
            "to_move": T3.side_names[require_mover(position)],
            "answers": " ".join(puzzle.answers),
            "refutes": {reply: " ".join(moves) for reply, moves in refuted.items()},
        }
    )


def read_puzzle(line: str) -> Puzzle:
    fields = json.loads(line)
    first, second = (fields[name].split() for name in T3.side_names)
    return Puzzle(
        T3.set_up(fields["size"], (first, second), T3.side_named(fields["to_move"])),
        tuple(fields["answers"].split()),
        {move: reply for reply, moves in fields["refutes"].items() for move in moves.split()},
        fields["difficulty"],
    )
