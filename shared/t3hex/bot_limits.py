"""The boards and clocks that a bot account accepts. The server and `t3hex connect` both judge by them."""

from collections.abc import Sequence
from itertools import groupby

from google.protobuf.duration_pb2 import Duration

from t3hex.refusals import Reason, Refusal
from t3hex.rules import T3
from t3hex.rules.offers import CHOSEN_BANKS, CHOSEN_MOVE_LIMITS, either, in_words
from t3hex.setups import Setup
from t3hex.times import duration, millis
from t3hex.v1.matchmaker_pb2 import BotLimits


def checked_limits(asked: BotLimits) -> BotLimits:
    """Fills in what is left out with the widest that may be played."""
    allowed = T3.chosen_sizes
    if odd := [size for size in asked.sizes if size not in allowed]:
        message = f"A bot plays on boards from {allowed[0]} to {allowed[-1]}, not {odd[0]}."
        raise Refusal(Reason.BOARD_NOT_OFFERED, message)
    limits = BotLimits(sizes=sorted({*asked.sizes}) or allowed)
    for name, spans in (("bank", CHOSEN_BANKS), ("move_limit", CHOSEN_MOVE_LIMITS)):
        low, high = (millis(getattr(asked, f"{end}_{name}")) for end in ("min", "max"))
        low, high = low or spans[0], high or spans[-1]
        if low not in spans or high not in spans or low > high:
            bounds = f"from {in_words(spans[0])} to {in_words(spans[-1])}"
            message = f"min_{name} and max_{name} must be in order, and whole seconds {bounds}."
            raise Refusal(Reason.BAD_REQUEST, message)
        getattr(limits, f"min_{name}").CopyFrom(duration(low))
        getattr(limits, f"max_{name}").CopyFrom(duration(high))
    return limits


def objection(limits: BotLimits, setup: Setup, *, rematch: bool) -> str:
    """A sentence that says why the limits rule a setup out, or nothing.

    The server's own move limit always passes. So does a rematch's, which may be that one.
    """
    if setup.variant is not T3:
        return f"That bot plays only {T3.display_name}."
    if setup.size not in limits.sizes:
        return f"That bot plays on {_boards(limits.sizes)}, not {setup.size} × {setup.size}."
    for name, span, low, high in (
        ("bank", setup.bank, limits.min_bank, limits.max_bank),
        ("move limit", None if rematch else setup.move_limit, limits.min_move_limit, limits.max_move_limit),
    ):
        if span is not None and not millis(low) <= span <= millis(high):
            return f"That bot takes a {name} of {_between(low, high)}, not {in_words(span)}."
    return ""


def limits_in_words(limits: BotLimits) -> str:
    banks = _between(limits.min_bank, limits.max_bank)
    return f"{_boards(limits.sizes)}, {banks} each, {_between(limits.min_move_limit, limits.max_move_limit)} a move"


def _boards(sizes: Sequence[int]) -> str:
    runs = [[size for _, size in run] for _, run in groupby(enumerate(sizes), lambda each: each[1] - each[0])]
    return either([" to ".join(f"{size} × {size}" for size in sorted({run[0], run[-1]})) for run in runs])


def _between(low: Duration, high: Duration) -> str:
    return " to ".join(map(in_words, sorted({millis(low), millis(high)})))
