"""`t3hex load`."""

import asyncio
import gc
import re
import resource
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import click

from t3hex.client import Client
from t3hex.client.rpc.connection import Connection
from t3hex.client.rpc.transport import chosen_server
from t3hex.refusals import Reason, Refusal
from t3hex.rules import T3
from t3hex.setups import Setup, asked_setup
from t3hex_cli.load.pairs import GrpcPair, Pair
from t3hex_cli.load.tabs import Tab
from t3hex_cli.load.tally import STALL_SECONDS, Summary, Tally
from t3hex_cli.load.web_pairs import WebPair
from t3hex_cli.options import SECONDS, asynchronous, json_option, named_server, server_option
from t3hex_cli.output import EXIT_WRONG, emit, say
from t3hex_cli.tasks import together
from t3hex_cli.terminal.progress import Progress

_STARTING_AT_ONCE = 64
_OTHER_FILES = 100
_NOT_STARTED = "NOT_STARTED"


def _web_url(_context: click.Context, _option: click.Parameter, text: str | None) -> str | None:
    if text is not None and not re.fullmatch(r"https?://[^/\s]+/?", text):
        raise click.BadParameter("give the page's address, like http://127.0.0.1:8733")
    return text


@click.command()
@click.option("--games", type=click.IntRange(1), default=50, show_default=True, help="Games at a time.")
@click.option("--seconds", type=SECONDS, default=10, show_default=True, help="How long to run for.")
@click.option("--pace", type=SECONDS, help="Seconds between the moves of a game. Default: none.")
@click.option("--size", type=int, default=8, show_default=True, help="The board's width.")
@click.option(
    "--web", metavar="URL", callback=_web_url, help="Play by the WebSocket of the page at this address."
)
@json_option
@server_option
@asynchronous
async def load(
    games: int, seconds: float, pace: float | None, size: int, web: str | None, as_json: bool
) -> None:
    """Measure a server with simulated players.

    Each is a new guest with its own connection, who watches its game and moves at random. The games are
    unrated. The figures count from when the last game has started. The exit status is 1 if a call was
    refused, a game never started, a move took 2 s or more, or none arrived.

    A large run needs the server's limits by address raised, first of all T3HEX_NEW_GAMES_PER_HOUR.
    """
    Setup.offered(asked_setup(T3, size, None), against_zen=False)
    allow_connections(2 * games)
    end, tally, server = time.monotonic() + seconds, Tally(), chosen_server(named_server())
    players: list[Client | Tab] = []
    shared = Connection(server, STALL_SECONDS)

    def new_player() -> Any:
        players.append(Tab(shared, web) if web else Client(server, patience=STALL_SECONDS))
        return players[-1]

    def new_pair() -> Pair[Any]:
        return (WebPair if web else GrpcPair)(new_player(), new_player(), tally, size=size, pace=pace or 0)

    try:
        # One player goes first, so that a wrong address is a clear error.
        await (new_player().connect() if web else new_player().access_token())
        summary = await _run(new_pair, games, tally, end)
    finally:
        await together(each.close() for each in players)
        await shared.close()
    emit(summary) if as_json else say(_in_words(summary))
    raise click.exceptions.Exit(EXIT_WRONG if summary["errors"] or not summary["moves"] else 0)


async def _run(new_pair: Callable[[], Pair[Any]], games: int, tally: Tally, end: float) -> Summary:
    starting, progress, started = asyncio.Semaphore(_STARTING_AT_ONCE), Progress("Playing"), 0

    async def play() -> None:
        nonlocal started
        async with starting:
            game_id = await (pair := new_pair()).next_game()
        if (started := started + 1) == games:
            gc.freeze()  # Or this program's own pauses would count against the server.
            tally.restart()
        await pair.play_on(game_id)

    async def report() -> None:
        while True:
            counts = f"{started:,} of {games:,} games started, {tally.moves:,} moves, {tally.errors.total():,} errors"
            progress.tell(f"{counts}, {max(0, end - time.monotonic()):,.0f} s left")
            await asyncio.sleep(0.5)

    running = asyncio.create_task(together([report(), *(play() for _ in range(games))]))  # noqa: RUF006
    await asyncio.wait([running], timeout=max(0, end - time.monotonic()))
    tally.errors[_NOT_STARTED] = games - started
    summary = tally.summary()
    running.cancel()
    with suppress(asyncio.CancelledError):
        await running
    progress.clear()
    return summary


def allow_connections(count: int) -> None:
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if (needed := count + _OTHER_FILES) > allowed != resource.RLIM_INFINITY:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (needed, most))
        except (ValueError, OSError, OverflowError):
            message = f"That takes {needed:,} open files, more than 'ulimit -n' allows. Ask for fewer games."
            raise Refusal(Reason.BAD_REQUEST, message) from None


def _in_words(summary: Summary) -> str:
    errors = ", ".join(f"{count:,} {reason}" for reason, count in summary["errors"].items())
    lines = [
        f"{summary['moves']:,} moves in {summary['seconds']:,.1f} s: {summary['moves_per_second']:,.0f} a second. "
        f"Games finished: {summary['games']:,}."
    ]
    if summary["p50_ms"] is not None:
        lines.append(
            f"Until the opponent saw a move: p50 {summary['p50_ms']:,.1f} ms, p99 {summary['p99_ms']:,.1f} ms, "
            f"slowest {summary['slowest_ms']:,.1f} ms."
        )
    return "\n".join([*lines, f"Errors: {errors or 'none'}."])
