"""What can be played: Zen's levels, and the boards and banks on offer."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from t3hex.refusals import Reason, Refusal

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
USUAL_BANKS = (10 * MINUTE, 15 * MINUTE, 30 * MINUTE, 60 * MINUTE)
# What a game's maker may choose. Both banks must end well within the six hours that `t3hex verify` allows a game.
CHOSEN_BANKS = range(10 * SECOND, 2 * HOUR + 1, SECOND)
CHOSEN_MOVE_LIMITS = range(SECOND, 2 * HOUR + 1, SECOND)


class Zen(Enum):
    """The bot's two levels. Each plays under a fixed player id."""

    CALM = "calm"
    MASTER = "master"

    @property
    def player_id(self) -> str:
        return f"zen-{self.value}"

    @property
    def display_name(self) -> str:
        return f"Zen {self.value.title()}"

    @staticmethod
    def of(player_id: str) -> "Zen | None":
        return _LEVELS.get(player_id)


_LEVELS = {level.player_id: level for level in Zen}


class Offer(NamedTuple):
    """One board of a variant. Banks are in milliseconds, None is no bank, and the first is the default."""

    size: int
    person_banks: tuple[int | None, ...]
    zen_banks: tuple[int | None, ...]
    rated: bool

    def bank(self, wanted: int | None, *, against_zen: bool) -> int | None:
        """Returns `wanted` if it is on offer, or the default bank if `wanted` is None. Refuses otherwise."""
        banks = self.zen_banks if against_zen else self.person_banks
        board = f"{self.size} × {self.size}"
        if not banks:
            opponents = "between people" if against_zen else "against Zen"
            raise Refusal(Reason.BOARD_NOT_OFFERED, f"{board} is played only {opponents}.")
        if wanted is None or wanted in banks:
            return banks[0] if wanted is None else wanted
        minutes = [str(bank // MINUTE) for bank in banks if bank is not None]
        choices = [f"{either(minutes)} minutes each"] if minutes else []
        choices += ["no time bank"] if None in banks else []
        raise Refusal(Reason.BANK_NOT_OFFERED, f"{board} is played with {', or '.join(choices)}.")


def in_words(span: int) -> str:
    """Milliseconds as `2 hours`, `1 minute` or `90 seconds`."""
    if not span or span % SECOND:
        return f"{span / SECOND:g} seconds"
    units = {"hour": HOUR, "minute": MINUTE, "second": SECOND}
    name = next(name for name, unit in units.items() if span % unit == 0)
    return f"1 {name}" if span == units[name] else f"{span // units[name]} {name}s"


def boards_in_words(sizes: Iterable[int]) -> str:
    return either([f"{size} × {size}" for size in sizes])


def either(words: list[str]) -> str:
    """Joins words as `a, b or c`."""
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
