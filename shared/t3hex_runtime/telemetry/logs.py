"""JSON logs on standard error."""

import logging
import os
import sys
from contextlib import suppress
from contextvars import ContextVar
from typing import TextIO, cast

import structlog
from structlog.typing import EventDict, FilteringBoundLogger

from t3hex.ids import is_id
from t3hex_runtime.telemetry import tracing

log: FilteringBoundLogger = structlog.get_logger()


subject: ContextVar[tuple[str, object]] = ContextVar("subject", default=("", None))
"""The current task's player id, and its request or game. Each log line takes its ids from here."""


def _add_subject(_logger: object, _method: str, line: EventDict) -> EventDict:
    player_id, request = subject.get()
    game_id = getattr(request, "game_id", "")
    ids = {
        "player_id": player_id,
        "game_id": game_id if is_id(game_id) else "",
        "trace_id": tracing.trace_id(),
    }
    return {**line, **{name: value for name, value in ids.items() if value and name not in line}}


def start_logging(service: str, level: str) -> None:
    stderr = cast(TextIO, _LossyStderr())
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            _add_subject,
            structlog.processors.TimeStamper(fmt="iso", utc=True),
            # Plain tracebacks: the structured kind prints local variables, and so tokens and keys.
            structlog.processors.format_exc_info,
            lambda _logger, _method, line: {"service": service, **line},
            structlog.processors.JSONRenderer(),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(logging.getLevelNamesMapping()[level.upper()]),
        logger_factory=structlog.WriteLoggerFactory(stderr),
        cache_logger_on_first_use=True,
    )
    logging.basicConfig(handlers=[_Forward()], level=logging.WARNING, force=True)


class _LossyStderr:
    """Drops what it cannot write, so that a full disk or a closed pipe breaks no call."""

    def __init__(self) -> None:
        self._unwritten = b""

    def write(self, line: str) -> None:
        """Finishes a line that was cut short before it begins another, so that every line is whole."""
        with suppress(OSError):
            self._finish()
            self._unwritten = line.encode()
            self._finish()

    def flush(self) -> None:
        """Nothing is buffered."""

    def _finish(self) -> None:
        while self._unwritten:
            self._unwritten = self._unwritten[os.write(sys.stderr.fileno(), self._unwritten) :]


class _Forward(logging.Handler):
    """Forwards the standard logging of libraries to the JSON log."""

    def emit(self, record: logging.LogRecord) -> None:
        cause = {"cause": repr(record.exc_info[1])} if record.exc_info else {}
        log.warning(record.getMessage().partition("\n")[0], library=record.name, **cause)
