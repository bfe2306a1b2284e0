"""What can be played, as the API lists it."""

from collections.abc import Iterator

from t3hex.analysis.scope import analysed_sizes
from t3hex.catalogue import Catalogue
from t3hex.rules import VARIANTS, Variant
from t3hex.rules.board import Board
from t3hex.rules.offers import CHOSEN_BANKS, CHOSEN_MOVE_LIMITS
from t3hex.setups import Setup
from t3hex.times import duration
from t3hex.v1 import game_pb2 as pb


def listing(catalogue: Catalogue, move_limit: int) -> pb.ListVariantsResponse:
    variants = (_listed(catalogue, variant) for variant in VARIANTS.values())
    return pb.ListVariantsResponse(variants=variants, move_limit=duration(move_limit))


def _listed(catalogue: Catalogue, variant: Variant) -> pb.Variant:
    top_bottom, left_right = variant.side_names
    return pb.Variant(
        variant=variant.name,
        display_name=variant.display_name,
        top_bottom_side_name=top_bottom,
        left_right_side_name=left_right,
        default_size=variant.default_size,
        offers=_offers(catalogue, variant),
        choices=_choices(variant) if variant.chosen_sizes else None,
        rated_sizes=[size for size in catalogue.rated_sizes if size in variant.chosen_sizes],
        analysed_sizes=analysed_sizes(variant),
    )


def _offers(catalogue: Catalogue, variant: Variant) -> Iterator[pb.Offer]:
    pools = {pool for pool in catalogue.pools if pool.variant is variant}
    with_zen = {Setup(variant, offer.size, bank) for offer in variant.offers for bank in offer.zen_banks}
    for setup in sorted(pools | with_zen, key=lambda setup: (setup.size, setup.bank or 0)):
        yield pb.Offer(
            setup=setup.message(),
            against_person=setup in pools,
            against_zen=setup in with_zen,
            rated=setup in pools and catalogue.is_rated(setup),
            guarded_cell=variant.guarded_cell(Board.of(setup.size)) or "",
        )


def _choices(variant: Variant) -> pb.Choices:
    return pb.Choices(
        min_size=variant.chosen_sizes[0],
        max_size=variant.chosen_sizes[-1],
        min_bank=duration(CHOSEN_BANKS[0]),
        max_bank=duration(CHOSEN_BANKS[-1]),
        min_move_limit=duration(CHOSEN_MOVE_LIMITS[0]),
        max_move_limit=duration(CHOSEN_MOVE_LIMITS[-1]),
    )
