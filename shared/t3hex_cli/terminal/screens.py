"""The two ways to show a game in play: drawn for a person, or as JSON for a script."""

import asyncio
import os
import shutil
import sys
import time
from contextlib import suppress
from typing import Protocol

import click

from t3hex.client import Client, Game
from t3hex.log.codec import SIDE_CODES
from t3hex.refusals import Refusal
from t3hex.rules import SWAP, Side
from t3hex.times import instant, millis
from t3hex_cli.output import emit, minutes_and_seconds, note, printable, report_refusal, say
from t3hex_cli.terminal.drawing import board_lines, dice_line, side_label
from t3hex_cli.terminal.keyboard import discard_half_typed
from t3hex_cli.terminal.summaries import game_summary

_SAVE_CURSOR, _RESTORE_CURSOR, _CLEAR_LINE = "\x1b7", "\x1b8", "\r\x1b[K"


class Screen(Protocol):
    def show(self, game: Game) -> None: ...
    def refuse(self, refusal: Refusal, game: Game) -> None: ...
    def tell(self, news: str, game: Game) -> None: ...
    def tick(self, game: Game) -> None: ...


class JsonScreen:
    def __init__(self) -> None:
        self._shown: dict[str, object] = {}

    def show(self, game: Game) -> None:
        if (summary := game_summary(game)) != self._shown:  # A credit leaves the summary as it was.
            emit(summary)
        self._shown = summary

    def refuse(self, refusal: Refusal, game: Game) -> None:
        report_refusal(refusal, as_json=True)

    def tell(self, news: str, game: Game) -> None:
        if news:
            note(news)

    def tick(self, game: Game) -> None:
        """Does nothing, since scripts get a line only for a change."""


class TextScreen:
    def __init__(self, names: dict[str, str], clock_error: float, *, prompts: bool) -> None:
        self._names = names
        self._clock_error = clock_error
        self._live = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
        self._prompts = prompts and self._live

    @staticmethod
    async def open(client: Client, game: Game, *, prompts: bool) -> "TextScreen":
        """Fetches the players' names and the server's time, and does without them if their services are down."""
        names = {seat.player_id: seat.player_id for seat in game.seats}
        clock_error = 0.0
        with suppress(Refusal, TimeoutError):
            async with asyncio.timeout(2):
                names = await client.names(names)
                clock_error = time.time() * 1000 - await client.server_time()
        return TextScreen(names, clock_error, prompts=prompts)

    def show(self, game: Game) -> None:
        position = game.position
        if self._prompts:
            discard_half_typed()
            _move_cursor(_CLEAR_LINE)
        say()
        say("\n".join(board_lines(position)) + "\n")
        if position.moves:
            mover = position.variant.side_names[position.movers[-1]].capitalize()
            say(f"Move {len(position.moves)}: {mover} played {position.moves[-1]}.")
        if any(event.HasField("credited") for event in game.events):
            say("The server was away, and that time has been given back.")
        if not game.over and (dice := dice_line(position)):
            say(dice)
        self._footer(game)

    def refuse(self, refusal: Refusal, game: Game) -> None:
        self.tell(printable(refusal.message), game)

    def tell(self, news: str, game: Game) -> None:
        """Prints a message and redraws the clocks below it, since `tick` finds them relative to the cursor."""
        if self._live:
            _move_cursor(_CLEAR_LINE)
        if news:
            say(news)
        if self._live and not game.over:
            self._footer(game)

    def tick(self, game: Game) -> None:
        """Redraws the clocks in place, above whatever is being typed."""
        lines = self._clock_lines(game)
        fits = all(len(click.unstyle(line)) < shutil.get_terminal_size().columns for line in lines)
        if self._live and fits and not game.over:
            _move_cursor(f"{_SAVE_CURSOR}\x1b[{len(lines)}F")
            for line in lines:
                _move_cursor(_CLEAR_LINE)
                say(line)
            _move_cursor(_RESTORE_CURSOR)

    def _footer(self, game: Game) -> None:
        if game.my_turn and SWAP in game.legal_moves:
            mirror = game.position.board.mirrored(game.moves[0])
            say(f"You may swap: their piece goes, and you get {mirror}.")
        say("\n".join(self._clock_lines(game)))
        if outcome := game.outcome:
            yours = " You win!" if game.you == game.winner else " You lose."
            say(outcome.describe(game.position.variant) + (yours if game.you and game.winner else ""))
        elif self._prompts:
            click.echo("Your move: " if game.my_turn else "Waiting ... ", nl=False)

    def _clock_lines(self, game: Game) -> list[str]:
        message, variant = game.message, game.position.variant
        now = round(time.time() * 1000 - self._clock_error)
        labels = [
            printable(self._names[seat.player_id]) + " (you)" * (seat.side_name == game.you)
            for seat in game.seats
        ]
        narrow = self._live and shutil.get_terminal_size().columns < 56 + max(map(len, labels))
        lines = []
        for side, seat in zip(Side, game.seats, strict=True):
            running = message.to_move == SIDE_CODES[side]
            line = f"{side_label(variant, side, short=narrow)}  {labels[side]:<{max(map(len, labels))}}"
            if seat.HasField("bank_left"):
                spent = max(0, now - instant(message.move_start_time)) if running else 0
                line += f"  {minutes_and_seconds(millis(seat.bank_left) - spent):>5}"
            if running:
                left = min(instant(message.deadline) - now, millis(message.move_limit))
                line += f"  < move in {minutes_and_seconds(left)}"
            lines.append(line.rstrip())
        return lines


def _move_cursor(codes: str) -> None:
    """Writes cursor movements, even where colour is turned off."""
    click.echo(codes, nl=False, color=True)
