"""What can be played, as the API lists it."""

from collections.abc import Iterator

from t3hex.rules import VARIANTS, Variant
from t3hex.rules.board import Board
from t3hex.setups import Setup
from t3hex.times import duration
from t3hex.v1 import game_pb2 as pb


def catalogue(move_limit: int) -> pb.ListVariantsResponse:
    return pb.ListVariantsResponse(variants=map(_listed, VARIANTS.values()), move_limit=duration(move_limit))


def _listed(variant: Variant) -> pb.Variant:
    top_bottom, left_right = variant.side_names
    return pb.Variant(
        variant=variant.name,
        display_name=variant.display_name,
        top_bottom_side_name=top_bottom,
        left_right_side_name=left_right,
        default_size=variant.default_size,
        offers=_offers(variant),
    )


def _offers(variant: Variant) -> Iterator[pb.Offer]:
    for offer in variant.offers:
        for bank in sorted({*offer.person_banks, *offer.zen_banks}, key=lambda bank: bank or 0):
            yield pb.Offer(
                setup=Setup(variant, offer.size, bank).message(),
                against_person=bank in offer.person_banks,
                against_zen=bank in offer.zen_banks,
                rated=offer.rated and bank in offer.person_banks,
                guarded_cell=variant.guarded_cell(Board.of(offer.size)) or "",
            )
