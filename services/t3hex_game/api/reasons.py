"""Checks the reason that a person gives for a report or a ruling."""

from t3hex.refusals import Reason, Refusal

_LONGEST = 500


def checked_reason(text: str) -> str:
    """Returns it on one line."""
    reason = " ".join(text.split())
    if not 1 <= len(reason) <= _LONGEST:
        message = f"Give a reason of 1 to {_LONGEST} characters. This one has {len(reason):,}."
        raise Refusal(Reason.BAD_REQUEST, message)
    if min(reason) < " ":
        raise Refusal(Reason.BAD_REQUEST, "The reason holds a control character.")
    return reason
