"""A game as its log: the commands, the events, and the functions that decide and fold them."""

from t3hex.log.commands import Abort, ClaimTimeout, Command, Credit, Move, Resign, Start
from t3hex.log.decider import decide, evolve
from t3hex.log.events import (
    Credited,
    Ended,
    EndReason,
    Event,
    Instant,
    Moved,
    Outcome,
    Rolled,
    Started,
    Terms,
)
from t3hex.log.state import State

__all__ = [
    "Abort",
    "ClaimTimeout",
    "Command",
    "Credit",
    "Credited",
    "EndReason",
    "Ended",
    "Event",
    "Instant",
    "Move",
    "Moved",
    "Outcome",
    "Resign",
    "Rolled",
    "Start",
    "Started",
    "State",
    "Terms",
    "decide",
    "evolve",
]
