"""A choice of board and bank, checked against what is on offer."""

from collections.abc import Iterator
from typing import NamedTuple

from t3hex.rules import VARIANTS, Variant, variant_named
from t3hex.times import duration, millis
from t3hex.v1 import game_pb2


class Setup(NamedTuple):
    variant: Variant
    size: int
    bank: int | None

    @staticmethod
    def offered(asked: game_pb2.Setup, *, against_zen: bool) -> "Setup":
        """What was asked for, with the defaults filled in, if it can be played."""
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
