"""How large a game may be, and how a record is refused."""

from t3hex.refusals import Reason, Refusal

MAX_BYTES = 1 << 20
MAX_DEPTH = 1000


def bad_record(message: str) -> Refusal:
    return Refusal(Reason.BAD_RECORD, message)


def at(place: str, refusal: Refusal) -> Refusal:
    """Returns the refusal with the place in the file added to its message."""
    return Refusal(refusal.reason, f"{place}: {refusal.message}")


def byte_length(text: str) -> int:
    return len(text.encode(errors="replace"))


def check_length(length: int) -> None:
    if length > MAX_BYTES:
        raise bad_record("The game is over 1 MiB, which is the most that one game may take.")
