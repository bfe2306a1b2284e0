"""The two sides, and the container that holds one value for each."""

from enum import IntEnum
from typing import TypeAlias, TypeVar

T = TypeVar("T")


class Side(IntEnum):
    """A side is the pair of edges that it joins. Each variant has its own names for them."""

    TOP_BOTTOM = 0
    LEFT_RIGHT = 1

    @property
    def other(self) -> "Side":
        return SIDES[1 - self]


SIDES = (Side.TOP_BOTTOM, Side.LEFT_RIGHT)

BySide: TypeAlias = tuple[T, T]
"""One value for each side, indexed by `Side`."""


def replaced(pair: BySide[T], side: Side, value: T) -> BySide[T]:
    return (pair[0], value) if side else (value, pair[1])
