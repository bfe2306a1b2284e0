"""The request ids that make it safe to retry a call that creates something."""

import secrets

from t3hex.refusals import Reason, Refusal

_LONGEST = 128


def request_id_or_new(request_id: str, *, shortest: int = 1) -> str:
    """Validates a request id. An empty one is replaced with a random one, so the call counts as new."""
    if not request_id:
        return secrets.token_hex(16)
    if not shortest <= len(request_id) <= _LONGEST:
        message = f"The request id must be {shortest} to {_LONGEST} characters long. Use a fresh UUID."
        raise Refusal(Reason.BAD_REQUEST, message)
    return request_id
