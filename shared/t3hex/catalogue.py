"""A server's public pools and rated boards: the published ones, and those that its operator adds."""

from collections.abc import Iterable

from t3hex.refusals import Reason, Refusal
from t3hex.rules import T3, VARIANTS, Variant
from t3hex.rules.offers import MINUTE, boards_in_words, either
from t3hex.setups import Setup
from t3hex.v1 import game_pb2


class Catalogue:
    """A board and a bank name at most one pool. Only T-3 Hex is rated, so a size names a rating."""

    def __init__(self, extra_pools: Iterable[Setup] = (), extra_rated_sizes: Iterable[int] = ()) -> None:
        self.rated_sizes = sorted({*(offer.size for offer in T3.offers if offer.rated), *extra_rated_sizes})
        published = [
            Setup(variant, offer.size, bank)
            for variant in VARIANTS.values()
            for offer in variant.offers
            for bank in offer.person_banks
        ]
        self._published_first = [*published, *extra_pools]
        order = list(VARIANTS.values())
        self.pools = sorted(self._published_first, key=lambda pool: (order.index(pool.variant), *pool[1:3]))

    def pool(self, asked: game_pb2.Setup) -> Setup:
        """The pool that a seek asks for. With no bank, it is the first that was listed for the board."""
        variant, size, bank, move_limit = Setup.of(asked)
        on_board = [pool for pool in self._published_first if pool[:2] == (variant, size)]
        if not on_board:
            boards = boards_in_words(self._pool_sizes(variant))
            message = f"The pools of {variant.display_name} are on {boards}, not {size} × {size}."
            hint = " Challenge someone on that board." if size in variant.chosen_sizes else ""
            if any(offer.size == size and not offer.person_banks for offer in variant.offers):
                hint = " That board is played only against Zen."
            raise Refusal(Reason.BOARD_NOT_OFFERED, message + hint)
        if (pool := next((pool for pool in on_board if bank in (None, pool.bank)), None)) is None:
            minutes = [str(each // MINUTE) for each in sorted(pool.bank or 0 for pool in on_board)]
            message = f"The pools on {size} × {size} have {either(minutes)} minutes each."
            raise Refusal(Reason.BANK_NOT_OFFERED, message)
        if move_limit not in (None, pool.move_limit):
            message = "A pool has its own move limit. To choose another, challenge someone."
            raise Refusal(Reason.MOVE_LIMIT_NOT_OFFERED, message)
        return pool

    def is_rated(self, setup: Setup) -> bool:
        """Whether the board has a rating."""
        return setup.can_be_rated and setup.size in self.rated_sizes

    def require_rated(self, setup: Setup) -> None:
        if not self.is_rated(setup):
            boards = f"{T3.display_name} is rated on {boards_in_words(self.rated_sizes)}"
            raise Refusal(Reason.BOARD_NOT_OFFERED, f"That board has no rating. {boards}.")

    def _pool_sizes(self, variant: Variant) -> list[int]:
        return sorted({pool.size for pool in self.pools if pool.variant is variant})


PUBLISHED = Catalogue()
