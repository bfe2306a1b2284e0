"""What a player may be called."""

import re

from t3hex.ids import is_id
from t3hex.refusals import Reason, Refusal, quoted

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{2,19}")
_RESERVED = re.compile(r"zen(calm|master)?|guest.*|erased.*")


def checked_name(text: str) -> str:
    name = text.strip()
    if not _NAME.fullmatch(name):
        raise Refusal(
            Reason.BAD_NAME,
            f"{quoted(name)} cannot be a name. Use 3 to 20 of the letters A to Z, digits, _ and -, "
            "starting with a letter.",
        )
    if _RESERVED.fullmatch(re.sub("[_-]", "", folded(name))):
        raise Refusal(Reason.BAD_NAME, f"The name {name} would be mistaken for Zen or for a guest.")
    if is_id(folded(name)):
        raise Refusal(
            Reason.BAD_NAME, f"The name {name} would be mistaken for an id. Make it longer or shorter."
        )
    return name


def folded(name: str) -> str:
    """Two names are the same if they fold the same. Text that cannot be a name folds to nothing."""
    return name.strip().lower() if _NAME.fullmatch(name.strip()) else ""
