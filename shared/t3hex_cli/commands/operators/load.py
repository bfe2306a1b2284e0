"""`t3hex load`."""

import asyncio
import gc
import resource
from contextlib import AsyncExitStack, suppress

import click

from t3hex.client import Client
from t3hex.refusals import Reason, Refusal
from t3hex.rules import T3
from t3hex_cli.load.pairs import Pair
from t3hex_cli.load.tally import Summary, Tally
from t3hex_cli.options import SECONDS, asynchronous, json_option, named_server, server_option
from t3hex_cli.output import EXIT_WRONG, emit, note, say
from t3hex_cli.tasks import together

_STARTING_AT_ONCE = 64
_OTHER_FILES = 100


@click.command()
@click.option("--games", type=click.IntRange(1), default=50, show_default=True, help="Games at a time.")
@click.option("--seconds", type=SECONDS, default=10, show_default=True, help="How long to measure for.")
@click.option("--pace", type=SECONDS, help="Seconds between the moves of a game. Default: none.")
@click.option("--size", type=int, default=8, show_default=True, help="The board's width.")
@json_option
@server_option
@asynchronous
async def load(games: int, seconds: float, pace: float | None, size: int, as_json: bool) -> None:
    """Measure a server with simulated players.

    Each is a new guest with its own connection, who watches its game and moves at random. The games are
    unrated. The exit status is 1 if a call was refused, a move took 2 s or more, or none arrived.
    """
    T3.offer(size).bank(None, against_zen=False)
    allow_connections(2 * games)
    tally, starting = Tally(), asyncio.Semaphore(_STARTING_AT_ONCE)
    async with AsyncExitStack() as held:
        playing: list[asyncio.Task[None]] = []

        async def start() -> None:
            async with starting:
                host, guest = [await held.enter_async_context(Client(named_server())) for _ in range(2)]
                pair = Pair(host, guest, tally, size=size, pace=pace or 0)
                playing.append(asyncio.create_task(pair.play_on(await pair.challenge())))

        note(f"Starting {games:,} games ...")
        try:
            await together(start() for _ in range(games))
            gc.freeze()  # Otherwise this program's garbage collection would count against the server.
            tally.restart()
            await asyncio.wait(playing, timeout=seconds, return_when=asyncio.FIRST_EXCEPTION)
            summary = tally.summary()
        finally:
            for task in playing:
                task.cancel()
            for task in playing:
                with suppress(asyncio.CancelledError):
                    await task
    emit(summary) if as_json else say(_in_words(summary))
    raise click.exceptions.Exit(EXIT_WRONG if summary["errors"] or not summary["moves"] else 0)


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
