"""What commands print: sentences for people, JSON lines for scripts."""

import json
from collections.abc import Iterable, Sequence
from datetime import datetime
from unicodedata import combining, east_asian_width

import click

from t3hex.refusals import Refusal

EXIT_WRONG = 1
EXIT_UNUSABLE = 2
EXIT_INTERRUPTED = 130

_YEAR_9999 = 253_370_764_800_000


def say(text: str = "") -> None:
    click.echo(text)


def note(text: str) -> None:
    """Prints to standard error, so that a script's output stays clean."""
    click.echo(text, err=True)


def complain(text: str) -> None:
    note(f"t3hex: {text}")


def emit(value: object) -> None:
    click.echo(json.dumps(value))


def report_refusal(refusal: Refusal, *, as_json: bool, about: str = "") -> None:
    message = f"{printable(about)}: {refusal.message}" if about else refusal.message
    if as_json:
        emit({"error": refusal.reason, "message": message})
    elif "cause" in refusal.details:
        complain(f"{message} Start one with 't3hex up', or name another with --server.")
    else:
        complain(printable(message))


def printable(text: str) -> str:
    """Replaces control characters, so that text from a file or a server cannot control the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints a table, with numbers aligned right and everything else left."""
    lines = [headings, *rows]
    widths = [max(_width(str(line[column])) for line in lines) for column in range(len(headings))]
    numeric = [isinstance(cell, int) for cell in lines[-1]]
    for line in lines:
        cells = zip((printable(str(cell)) for cell in line), widths, numeric, strict=True)
        padded = (
            (str.rjust if right else str.ljust)(text, width + len(text) - _width(text))
            for text, width, right in cells
        )
        say("  ".join(padded).rstrip())


def _width(text: str) -> int:
    """In a terminal's columns: a Chinese character takes two, and an accent none."""
    return sum(0 if combining(each) else 2 if east_asian_width(each) in "WF" else 1 for each in text)


def local_time(instant: int) -> str:
    if not 0 <= instant < _YEAR_9999:
        return "an impossible time"
    return f"{datetime.fromtimestamp(instant / 1000):%Y-%m-%d %H:%M}"


def minutes_and_seconds(millis: int) -> str:
    seconds = -(-max(0, millis) // 1000)
    return f"{seconds // 60}:{seconds % 60:02}"
