"""The variants, one to a file."""

from t3hex.refusals import Reason, Refusal, quoted
from t3hex.rules.offers import either
from t3hex.rules.position import Variant
from t3hex.rules.variants.dice_hex import DICE
from t3hex.rules.variants.t3_hex import T3

__all__ = ["DICE", "T3", "VARIANTS", "variant_named"]

VARIANTS: dict[str, Variant] = {variant.name: variant for variant in (T3, DICE)}


def variant_named(name: str) -> Variant:
    """The variant with this name; T-3 Hex if no name is given."""
    if (variant := VARIANTS.get(name or T3.name)) is None:
        message = f"There is no variant {quoted(name)}. Choose {either(list(VARIANTS))}."
        raise Refusal(Reason.BOARD_NOT_OFFERED, message)
    return variant
