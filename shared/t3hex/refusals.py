"""Refusals. Each has a reason code for programs and a sentence for people."""

import math
from collections.abc import Mapping
from enum import StrEnum
from typing import Self

_RETRY_MS = "retry_ms"


class Reason(StrEnum):
    """The `ErrorInfo` reason of a refusal. `status` names the gRPC status code that it travels with."""

    status: str

    def __new__(cls, name: str, status: str = "UNKNOWN") -> Self:
        reason = str.__new__(cls, name)
        reason._value_ = name
        reason.status = status
        return reason

    BAD_MOVE = "BAD_MOVE", "INVALID_ARGUMENT"
    CELL_OCCUPIED = "CELL_OCCUPIED", "FAILED_PRECONDITION"
    NOT_YOUR_TURN = "NOT_YOUR_TURN", "FAILED_PRECONDITION"
    SWAP_NOT_ALLOWED = "SWAP_NOT_ALLOWED", "FAILED_PRECONDITION"
    CENTRE_NOT_WINNING = "CENTRE_NOT_WINNING", "FAILED_PRECONDITION"
    GAME_OVER = "GAME_OVER", "FAILED_PRECONDITION"
    TOO_LATE_TO_ABORT = "TOO_LATE_TO_ABORT", "FAILED_PRECONDITION"
    GAME_NOT_OVER = "GAME_NOT_OVER", "FAILED_PRECONDITION"
    IN_RATED_GAME = "IN_RATED_GAME", "FAILED_PRECONDITION"
    POSITION_IN_PLAY = "POSITION_IN_PLAY", "FAILED_PRECONDITION"
    GAME_NOT_RATED = "GAME_NOT_RATED", "FAILED_PRECONDITION"
    STALE_PLY = "STALE_PLY", "ABORTED"
    NOT_A_PLAYER = "NOT_A_PLAYER", "PERMISSION_DENIED"
    GAME_NOT_FOUND = "GAME_NOT_FOUND", "NOT_FOUND"
    EVENT_NOT_FOUND = "EVENT_NOT_FOUND", "OUT_OF_RANGE"
    LOG_REWOUND = "LOG_REWOUND", "ABORTED"
    WATCHER_TOO_SLOW = "WATCHER_TOO_SLOW", "RESOURCE_EXHAUSTED"

    BOARD_NOT_OFFERED = "BOARD_NOT_OFFERED", "INVALID_ARGUMENT"
    BANK_NOT_OFFERED = "BANK_NOT_OFFERED", "INVALID_ARGUMENT"
    MOVE_LIMIT_NOT_OFFERED = "MOVE_LIMIT_NOT_OFFERED", "INVALID_ARGUMENT"
    SEEK_NOT_FOUND = "SEEK_NOT_FOUND", "NOT_FOUND"
    SEEK_CANCELLED = "SEEK_CANCELLED", "ABORTED"
    SEEK_REPLACED = "SEEK_REPLACED", "ABORTED"
    ALREADY_MATCHED = "ALREADY_MATCHED", "FAILED_PRECONDITION"
    NO_SHOW_WAIT = "NO_SHOW_WAIT", "FAILED_PRECONDITION"
    CHALLENGE_NOT_FOUND = "CHALLENGE_NOT_FOUND", "NOT_FOUND"
    CHALLENGE_DECLINED = "CHALLENGE_DECLINED", "ABORTED"
    TOO_MANY_CHALLENGES = "TOO_MANY_CHALLENGES", "RESOURCE_EXHAUSTED"
    OWN_CHALLENGE = "OWN_CHALLENGE", "FAILED_PRECONDITION"
    REMATCH_NOT_ALLOWED = "REMATCH_NOT_ALLOWED", "FAILED_PRECONDITION"

    TOURNAMENT_NOT_FOUND = "TOURNAMENT_NOT_FOUND", "NOT_FOUND"
    TOURNAMENT_FULL = "TOURNAMENT_FULL", "FAILED_PRECONDITION"
    TOURNAMENT_OVER = "TOURNAMENT_OVER", "FAILED_PRECONDITION"
    ENTRIES_CLOSED = "ENTRIES_CLOSED", "FAILED_PRECONDITION"
    TOO_FEW_PLAYERS = "TOO_FEW_PLAYERS", "FAILED_PRECONDITION"
    TOO_MANY_TOURNAMENTS = "TOO_MANY_TOURNAMENTS", "RESOURCE_EXHAUSTED"

    TOKEN_MISSING = "TOKEN_MISSING", "UNAUTHENTICATED"
    TOKEN_EXPIRED = "TOKEN_EXPIRED", "UNAUTHENTICATED"
    TOKEN_INVALID = "TOKEN_INVALID", "UNAUTHENTICATED"
    SIGNED_OUT = "SIGNED_OUT", "UNAUTHENTICATED"
    WRONG_NAME_OR_PASSWORD = "WRONG_NAME_OR_PASSWORD", "UNAUTHENTICATED"
    NOT_ALLOWED = "NOT_ALLOWED", "PERMISSION_DENIED"
    GUESTS_DISABLED = "GUESTS_DISABLED", "PERMISSION_DENIED"
    REGISTRATION_DISABLED = "REGISTRATION_DISABLED", "PERMISSION_DENIED"
    BANNED = "BANNED", "PERMISSION_DENIED"
    OPEN_ID_DISABLED = "OPEN_ID_DISABLED", "FAILED_PRECONDITION"
    BAD_NAME = "BAD_NAME", "INVALID_ARGUMENT"
    BAD_PASSWORD = "BAD_PASSWORD", "INVALID_ARGUMENT"
    NAME_TAKEN = "NAME_TAKEN", "ALREADY_EXISTS"
    ALREADY_REGISTERED = "ALREADY_REGISTERED", "FAILED_PRECONDITION"
    SITE_NOT_FOUND = "SITE_NOT_FOUND", "NOT_FOUND"
    PLAYER_NOT_FOUND = "PLAYER_NOT_FOUND", "NOT_FOUND"

    FILE_NOT_FOUND = "FILE_NOT_FOUND", "NOT_FOUND"
    PUZZLE_NOT_FOUND = "PUZZLE_NOT_FOUND", "NOT_FOUND"

    BAD_ID = "BAD_ID", "INVALID_ARGUMENT"
    BAD_PAGE_TOKEN = "BAD_PAGE_TOKEN", "INVALID_ARGUMENT"
    BAD_REQUEST = "BAD_REQUEST", "INVALID_ARGUMENT"
    BAD_RECORD = "BAD_RECORD", "INVALID_ARGUMENT"
    REQUEST_ID_REUSED = "REQUEST_ID_REUSED", "ALREADY_EXISTS"
    MESSAGE_TOO_LARGE = "MESSAGE_TOO_LARGE", "RESOURCE_EXHAUSTED"
    RATE_LIMITED = "RATE_LIMITED", "RESOURCE_EXHAUSTED"
    TOO_MANY_STREAMS = "TOO_MANY_STREAMS", "RESOURCE_EXHAUSTED"
    TOO_MANY_WATCHES = "TOO_MANY_WATCHES", "RESOURCE_EXHAUSTED"
    TOO_MANY_GAMES = "TOO_MANY_GAMES", "RESOURCE_EXHAUSTED"
    TOO_MANY_CONNECTIONS = "TOO_MANY_CONNECTIONS", "RESOURCE_EXHAUSTED"
    DISK_LOW = "DISK_LOW", "RESOURCE_EXHAUSTED"
    OVERLOADED = "OVERLOADED", "RESOURCE_EXHAUSTED"
    UNAVAILABLE = "UNAVAILABLE", "UNAVAILABLE"
    CLIENT_CLOSED = "CLIENT_CLOSED", "CANCELLED"
    SERVER_FAULT = "SERVER_FAULT", "INTERNAL"


class Refusal(Exception):
    """A request that was turned down. `reason` is a plain string, as a newer server may have new ones."""

    status = ""
    """The name of the gRPC status code, if the refusal came from a server."""

    def __init__(self, reason: str, message: str, details: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.reason = str(reason)
        self.message = message
        self.details = dict(details or {})

    @property
    def retry_seconds(self) -> float | None:
        """How long to wait before retrying, or None if the server gave no delay."""
        return int(self.details[_RETRY_MS]) / 1000 if self.details.get(_RETRY_MS, "").isdecimal() else None


def try_later(reason: str, message: str, seconds: float) -> Refusal:
    return Refusal(reason, message, {_RETRY_MS: str(math.ceil(seconds * 1000))})


class UnreadableMove(Refusal):
    """Text that names no cell of this board."""

    def __init__(self, message: str) -> None:
        super().__init__(Reason.BAD_MOVE, message)


class IllegalMove(Refusal):
    """A readable move that the rules forbid in this position."""


def quoted(text: str, limit: int = 40) -> str:
    """Shortens and escapes a user's input, for use in a message."""
    return repr(text if len(text) <= limit else text[:limit] + "…")
