"""Validates players' names, and detects look-alikes."""

import re
import unicodedata

from t3hex.ids import is_id
from t3hex.refusals import Reason, Refusal, quoted

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{2,19}")
_RESERVED = re.compile(r"zen|zen(calm|master).*|guest.*|erased.*")
_LOOK_ALIKES = str.maketrans({"0": "o", "1": "l", "i": "l", "5": "s", "_": None, "-": None})


def checked_name(text: str) -> str:
    name = _normalised(text)
    if not _NAME.fullmatch(name):
        raise Refusal(
            Reason.BAD_NAME,
            f"{quoted(name)} cannot be a name. Use 3 to 20 of the letters A to Z, digits, _ and -, "
            "starting with a letter.",
        )
    if _RESERVED.fullmatch(folded(name)):
        raise Refusal(Reason.BAD_NAME, f"The name {name} would be mistaken for Zen or for a guest.")
    if is_id(name.lower()):
        raise Refusal(
            Reason.BAD_NAME, f"The name {name} would be mistaken for an id. Make it longer or shorter."
        )
    return name


def folded(text: str) -> str:
    """Folds a name so that look-alikes compare equal. An invalid name folds to the empty string."""
    name = _normalised(text)
    if not _NAME.fullmatch(name):
        return ""
    return name.lower().translate(_LOOK_ALIKES).replace("rn", "m").replace("vv", "w")


def _normalised(text: str) -> str:
    """Full-width letters become plain ones. Any other alphabet is refused, and with it its look-alikes."""
    return unicodedata.normalize("NFKC", text[:100]).strip()
