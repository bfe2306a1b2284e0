"""How far a long job has got, on standard error."""

import sys
import time

import click

_ID_LETTERS = "234567abcdefghijklmnopqrstuvwxyz"


class Progress:
    """One line that is redrawn on a terminal, and a line now and then in a log."""

    def __init__(self, doing: str) -> None:
        self._doing = doing
        self._redraws = sys.stderr.isatty()
        self._last_shown = -float("inf")

    def show(self, games: int, last_game_id: str | None = None) -> None:
        """Shows the count of games. Ids are uniform, so in a job ordered by id the last one gives a percentage."""
        share = ""
        if last_game_id is not None:
            places = (
                max(0, _ID_LETTERS.find(letter)) / 32**power
                for power, letter in enumerate(last_game_id[:2], 1)
            )
            share = f" ({sum(places) if last_game_id else 1:.0%})"
        self.tell(f"{games:,} game{'s' * (games != 1)}{share}")

    def tell(self, how_far: str) -> None:
        if time.monotonic() - self._last_shown < (0.1 if self._redraws else 5):
            return
        self._last_shown = time.monotonic()
        self.clear()
        click.echo(f"{self._doing}: {how_far}", err=True, nl=not self._redraws)

    def clear(self) -> None:
        if self._redraws:
            click.echo("\r\x1b[K", err=True, nl=False, color=True)
