"""The events in a game's log. Durations are in milliseconds."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, NewType, TypeAlias

from t3hex.rules import BySide, Roll, Side, Variant

Instant = NewType("Instant", int)
"""Milliseconds since 1970, UTC."""


class Terms(NamedTuple):
    """Every parameter that the verdict depends on."""

    variant: Variant
    size: int
    players: BySide[str]
    bank: int | None
    move_limit: int
    rated: bool = False
    dice_commitment: bytes = b""


class EndReason(StrEnum):
    CHAIN = "chain"
    RESIGN = "resign"
    TIME = "time"
    OPERATOR = "operator"


class Outcome(NamedTuple):
    """An aborted game has no winner. `ended_by` made the chain, resigned or ran out of time.

    `reason` is None only for a game from a file that gives a result and no cause. A log always has one.
    """

    winner: Side | None
    reason: EndReason | None
    ended_by: Side | None
    chain: tuple[str, ...] = ()

    def describe(self, variant: Variant) -> str:
        if self.reason is None and self.winner is not None:
            return f"{variant.side_names[self.winner].capitalize()} won. The record does not say how."
        if self.reason is None:
            return "Aborted. The record does not say why."
        if self.ended_by is None:
            return "Aborted by an operator."
        side = variant.side_names[self.ended_by].capitalize()
        cause = {
            EndReason.CHAIN: f"the chain {' '.join(self.chain)}",
            EndReason.RESIGN: f"{side} resigned",
            EndReason.TIME: f"{side} ran out of time",
        }[self.reason]
        if self.winner is None:
            return f"Aborted, with no winner: {cause}."
        joint = " with" if self.reason is EndReason.CHAIN else ":"
        return f"{variant.side_names[self.winner].capitalize()} won{joint} {cause}."


@dataclass(frozen=True, slots=True)
class Started:
    time: Instant
    terms: Terms


@dataclass(frozen=True, slots=True)
class Rolled:
    time: Instant
    roll: Roll


@dataclass(frozen=True, slots=True)
class Moved:
    time: Instant
    side: Side
    move: str


@dataclass(frozen=True, slots=True)
class Credited:
    """The mover's clock did not run from `start` to `end`."""

    time: Instant
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Ended:
    time: Instant
    outcome: Outcome
    dice_secret: bytes = b""


Event: TypeAlias = Started | Rolled | Moved | Credited | Ended
