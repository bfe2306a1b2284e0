"""A choice of board and bank, checked against what is on offer."""

from collections.abc import Iterator
from typing import NamedTuple

from t3hex.refusals import Reason, Refusal
from t3hex.rules import VARIANTS, Variant, variant_named
from t3hex.rules.offers import MINUTE
from t3hex.times import duration, millis
from t3hex.v1 import game_pb2


class Setup(NamedTuple):
    variant: Variant
    size: int
    bank: int | None

    @staticmethod
    def offered(asked: game_pb2.Setup, *, against_zen: bool) -> "Setup":
        """Fills in a request's defaults, and refuses it unless it is on offer."""
        variant = variant_named(asked.variant)
        offer = variant.offer(asked.size or None)
        bank = millis(asked.bank) if asked.HasField("bank") else None
        return Setup(variant, offer.size, offer.bank(bank, against_zen=against_zen))

    @staticmethod
    def between_people() -> "Iterator[Setup]":
        for variant in VARIANTS.values():
            for offer in variant.offers:
                yield from (Setup(variant, offer.size, bank) for bank in offer.person_banks)

    @property
    def rated(self) -> bool:
        """Whether this board has a rating."""
        return self.variant.offer(self.size).rated

    def message(self) -> game_pb2.Setup:
        return game_pb2.Setup(variant=self.variant.name, size=self.size, bank=duration(self.bank))


def asked_setup(variant: Variant | str, size: int | None, minutes: int | None) -> game_pb2.Setup:
    """Builds the `Setup` message that a client sends. The server checks whether it is on offer."""
    variant = variant.name if isinstance(variant, Variant) else variant
    if size is not None and not 0 < size < 2**31:
        variant_named(variant).offer(size)
    if minutes is not None and abs(minutes) >= 2**31:
        raise Refusal(Reason.BANK_NOT_OFFERED, f"No game is played with {minutes} minutes each.")
    return game_pb2.Setup(
        variant=variant, size=size or 0, bank=duration(None if minutes is None else minutes * MINUTE)
    )
