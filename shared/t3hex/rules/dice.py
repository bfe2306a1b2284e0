"""Throws for the order of play, and how they follow from a game's secret."""

import hashlib
import hmac
from collections.abc import Iterator, Sequence
from itertools import count
from typing import TypeAlias

from t3hex.rules.sides import BySide, Side

Throw: TypeAlias = BySide[tuple[int, int]]
"""Each side's two dice."""

Roll: TypeAlias = tuple[Throw, ...]
"""The throws before one turn: any ties, then the one that decides."""

SECRET_BYTES = 32


def leader(throw: Throw) -> Side | None:
    """The side with the higher sum, or None for a tie."""
    lead = sum(throw[Side.TOP_BOTTOM]) - sum(throw[Side.LEFT_RIGHT])
    if lead == 0:
        return None
    return Side.TOP_BOTTOM if lead > 0 else Side.LEFT_RIGHT


def commitment(secret: bytes) -> bytes:
    return hashlib.sha256(secret).digest()


def roll(secret: bytes, moves: Sequence[str]) -> Roll:
    """Derives the next roll from the game's secret and the moves so far."""
    faces = _faces(secret, moves)
    throws: list[Throw] = []
    while not throws or leader(throws[-1]) is None:
        throws.append(((next(faces), next(faces)), (next(faces), next(faces))))
    return tuple(throws)


def _faces(secret: bytes, moves: Sequence[str]) -> Iterator[int]:
    for block in count():
        for byte in hmac.digest(secret, f"{block}:{' '.join(moves)}".encode(), "sha256"):
            if byte < 252:  # The four bytes above would favour the faces 1 to 4.
                yield byte % 6 + 1
