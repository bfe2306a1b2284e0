"""Plays on against Zen from a position of a past game. Nothing is stored, and no clock runs."""

import secrets
from collections.abc import AsyncIterator

from t3hex.analysis.scope import require_mover
from t3hex.refusals import Refusal
from t3hex.rules import Position
from t3hex.rules.dice import SECRET_BYTES, roll
from t3hex_cli.analysers import Analyser
from t3hex_cli.output import printable, say
from t3hex_cli.terminal.drawing import board_lines, dice_line, side_label


async def play_on(position: Position, analyser: Analyser, lines: AsyncIterator[str]) -> None:
    """The player takes the side on turn, until the game is won, the input ends or they type `quit`."""
    you, variant, secret = require_mover(position), position.variant, secrets.token_bytes(SECRET_BYTES)
    say(f"\nYou are {side_label(variant, you)}. Type a move, or quit.")
    while position.winner is None:
        if position.roll_due:
            position = position.roll(roll(secret, position.moves))
            say(dice_line(position) or "")
        elif position.to_move is not you:
            position = position.play(await analyser.choose_move(position))
            say(f"Zen plays {position.moves[-1]}.")
        elif (after := await _typed_move(position, lines)) is None:
            return
        else:
            position = after
    say("\n".join(board_lines(position)))
    say("You won." if position.winner is you else "Zen won.")


async def _typed_move(position: Position, lines: AsyncIterator[str]) -> Position | None:
    say("\n".join([*board_lines(position), "Your move:"]))
    while (line := await anext(lines, "quit")).lower() != "quit":
        try:
            if line:
                return position.play(line)
        except Refusal as refusal:
            say(printable(refusal.message))
    return None
