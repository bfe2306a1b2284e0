"""`t3hex connect`."""

import math
import re
import shlex
from contextlib import aclosing
from typing import Any

import click

from t3hex.bot_limits import limits_in_words
from t3hex.client import Client
from t3hex.refusals import Reason, Refusal, quoted
from t3hex.rules import T3
from t3hex.rules.offers import CHOSEN_BANKS, CHOSEN_MOVE_LIMITS, MINUTE, SECOND
from t3hex.times import duration
from t3hex.v1.matchmaker_pb2 import BotLimits
from t3hex_cli.connecting.bot import Bot, Policy
from t3hex_cli.connecting.engines import Engines
from t3hex_cli.connecting.pace import PLACEHOLDER, Pace
from t3hex_cli.gtp.process import Engine
from t3hex_cli.launcher.signals import unless_stopped
from t3hex_cli.options import SECONDS, gtp_option, with_client
from t3hex_cli.output import note


class _Span(click.ParamType[range]):
    """A whole number, or two with a hyphen between. Multiplied by `unit`, each must be within `allowed`."""

    name = "n[-n]"

    def __init__(self, allowed: range, unit: int = 1) -> None:
        self._least, self._most = math.ceil(allowed[0] / unit), allowed[-1] // unit

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> range:
        found = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", value.strip())
        low, high = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
        if not self._least <= low <= high <= self._most:
            self.fail(
                f"{quoted(value)} is not a number or a range within {self._least}-{self._most}.", param, ctx
            )
        return range(low, high + 1)


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("program", nargs=-1, required=True)
@click.option(
    "--size",
    "sizes",
    type=_Span(T3.chosen_sizes),
    multiple=True,
    help="The boards to accept. Repeat it for more. Default: all that the engine takes.",
)
@click.option(
    "--minutes",
    type=_Span(CHOSEN_BANKS, MINUTE),
    default="5-60",
    show_default=True,
    help="The banks to accept.",
)
@click.option(
    "--move-seconds",
    type=_Span(CHOSEN_MOVE_LIMITS, SECOND),
    default="15-300",
    show_default=True,
    help="The move limits to accept.",
)
@click.option("--games", type=click.IntRange(1, 64), default=1, show_default=True, help="Games at once.")
@click.option("--no-guests", is_flag=True, help="Accept only registered players.")
@click.option("--only", multiple=True, metavar="PLAYER", help="Accept only this player. Repeat it for more.")
@click.option("--seconds", type=SECONDS, default=10, show_default=True, help="The most time to give a move.")
@click.option(
    "--timeout",
    type=SECONDS,
    default=60,
    show_default=True,
    help="The bot resigns if the engine is silent this long past a move's time.",
)
@gtp_option("--setup", "A command for the engine when it starts.")
@gtp_option("--before-move", f"A command for the engine before each move. {PLACEHOLDER} is the move's time.")
@with_client
async def connect(
    client: Client,
    program: tuple[str, ...],
    sizes: tuple[range, ...],
    minutes: range,
    move_seconds: range,
    games: int,
    no_guests: bool,
    only: tuple[str, ...],
    seconds: float,
    timeout: float,  # noqa: ASYNC109
    setup: tuple[str, ...],
    before_move: tuple[str, ...],
) -> None:
    """Play a GTP engine on a server, as a bot account, until Ctrl-C.

    PROGRAM is the engine with its arguments. Give the bot a home of its own, to keep your own sign-in:

    \b
      export T3HEX_HOME=~/my-bot
      t3hex register --bot MyBot
      t3hex connect -- t3hex gtp --level calm
    """
    if not (me := await client.me()).bot:
        raise Refusal(
            Reason.NOT_ALLOWED,
            f"You are signed in as {me.display_name}, which is not a bot account. Set T3HEX_HOME to a folder for the "
            "bot, and run 't3hex register --bot NAME' or 't3hex sign-in NAME'.",
        )
    player_ids = {(await client.player(name)).player_id for name in only}
    pace = Pace(seconds, timeout, before_move)

    async def run() -> None:
        async with aclosing(Engines(Engine(shlex.join(program), setup))) as engines:
            note("Starting the engine.")
            limits = BotLimits(
                sizes=await engines.try_out(sorted({size for span in sizes for size in span}), pace),
                min_bank=duration(minutes[0] * MINUTE),
                max_bank=duration(minutes[-1] * MINUTE),
                min_move_limit=duration(move_seconds[0] * SECOND),
                max_move_limit=duration(move_seconds[-1] * SECOND),
            )
            client.patience = math.inf
            bot = Bot(client, engines, Policy(limits, games, not no_guests, player_ids), pace)
            await bot.run(f"{me.display_name} is online, with {engines.name}: {limits_in_words(limits)}.")

    await unless_stopped(run())
