"""A choice of board and clocks, checked against what may be played."""

from typing import NamedTuple

from google.protobuf.duration_pb2 import Duration

from t3hex.refusals import Reason, Refusal
from t3hex.rules import Variant, variant_named
from t3hex.rules.offers import (
    CHOSEN_BANKS,
    CHOSEN_MOVE_LIMITS,
    MINUTE,
    SECOND,
    USUAL_BANKS,
    boards_in_words,
    in_words,
)
from t3hex.times import duration, millis
from t3hex.v1 import game_pb2


class Setup(NamedTuple):
    """Times are in milliseconds. With no `move_limit`, a game gets the server's."""

    variant: Variant
    size: int
    bank: int | None
    move_limit: int | None = None

    @staticmethod
    def of(message: game_pb2.Setup | game_pb2.Game) -> "Setup":
        """Reads a setup that needs no checking: a game's own, or one that a service has already checked."""
        variant = variant_named(message.variant)
        bank = millis(message.bank) if message.HasField("bank") else None
        move_limit = millis(message.move_limit) if message.HasField("move_limit") else None
        return Setup(variant, message.size or variant.default_size, bank, move_limit)

    @staticmethod
    def offered(asked: game_pb2.Setup, *, against_zen: bool) -> "Setup":
        """Fills in a request's defaults, and refuses it unless it may be played.

        Between people it is for a game that has a maker: a challenge, a site's or a tournament's.
        `Catalogue.pool` is for a seek.
        """
        variant, size, bank, move_limit = setup = Setup.of(asked)
        if against_zen:
            _require_zen_plays(variant, size)
        elif size in variant.chosen_sizes:
            return setup._replace(bank=USUAL_BANKS[0] if bank is None else bank)._with_clocks_checked()
        elif sizes := variant.chosen_sizes:
            boards = f"{sizes[0]} × {sizes[0]} to {sizes[-1]} × {sizes[-1]}"
            message = f"People play {variant.display_name} on {boards}, not {size} × {size}."
            raise Refusal(Reason.BOARD_NOT_OFFERED, message)
        bank = variant.offer(size).bank(bank, against_zen=against_zen)
        if move_limit is not None:
            game = "A game against Zen" if against_zen else variant.display_name
            raise Refusal(Reason.MOVE_LIMIT_NOT_OFFERED, f"{game} has the server's move limit, and no other.")
        return Setup(variant, size, bank)

    @property
    def can_be_rated(self) -> bool:
        """Whether any server could rate this board. `Catalogue.is_rated` says whether one does."""
        return self.size in self.variant.chosen_sizes

    def _with_clocks_checked(self) -> "Setup":
        for name, span, allowed, reason in (
            ("bank", self.bank, CHOSEN_BANKS, Reason.BANK_NOT_OFFERED),
            ("move limit", self.move_limit, CHOSEN_MOVE_LIMITS, Reason.MOVE_LIMIT_NOT_OFFERED),
        ):
            if span is not None and span not in allowed:
                bounds = f"from {in_words(allowed[0])} to {in_words(allowed[-1])}"
                raise Refusal(reason, f"A {name} is {bounds}, in whole seconds, not {in_words(span)}.")
        return self

    def message(self) -> game_pb2.Setup:
        return game_pb2.Setup(
            variant=self.variant.name,
            size=self.size,
            bank=duration(self.bank),
            move_limit=duration(self.move_limit),
        )


def asked_setup(
    variant: Variant | str, size: int | None, minutes: float | None, move_seconds: float | None = None
) -> game_pb2.Setup:
    """Builds the `Setup` message that a client sends. The server checks whether it is on offer."""
    variant = variant.name if isinstance(variant, Variant) else variant
    if size is not None and not 0 < size < 2**31:
        raise Refusal(Reason.BOARD_NOT_OFFERED, f"No game is played on {size} × {size}.")
    return game_pb2.Setup(
        variant=variant,
        size=size or 0,
        bank=_span(minutes, MINUTE, Reason.BANK_NOT_OFFERED, "minutes each"),
        move_limit=_span(move_seconds, SECOND, Reason.MOVE_LIMIT_NOT_OFFERED, "seconds a move"),
    )


def _span(count: float | None, unit: int, reason: Reason, words: str) -> Duration | None:
    if count is not None and not abs(count) < 2**31:
        raise Refusal(reason, f"No game is played with {count} {words}.")
    return None if count is None else duration(round(count * unit))


def _require_zen_plays(variant: Variant, size: int) -> None:
    sizes = [offer.size for offer in variant.offers if offer.zen_banks]
    if size not in sizes:
        message = f"Zen plays {variant.display_name} on {boards_in_words(sizes)}, not {size} × {size}."
        hint = " Challenge a person on that board." if size in variant.chosen_sizes else ""
        raise Refusal(Reason.BOARD_NOT_OFFERED, message + hint)
