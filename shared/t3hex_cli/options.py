"""The options that several commands share, and the client that they describe."""

import math
import os
from collections.abc import Awaitable, Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec

import click
import platformdirs
from click.core import ParameterSource

from t3hex_cli.output import EXIT_INTERRUPTED

if TYPE_CHECKING:
    from t3hex.client import Client

P = ParamSpec("P")


class _Seconds(click.FloatRange):
    name = "seconds"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        if math.isnan(seconds := float(super().convert(value, param, ctx))):
            self.fail(f"{value} is not a number.", param, ctx)
        return seconds


SECONDS = _Seconds(0.001, 86_400)


def _name_server(context: click.Context, _: click.Parameter, server: str | None) -> None:
    if server is not None:
        context.meta["server"] = server


server_option = click.option(
    "--server",
    metavar="HOST:PORT",
    expose_value=False,
    callback=_name_server,
    help="The server. Default: T3HEX_SERVER, or else the one that 't3hex up' starts.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON lines, for scripts.")
stated_size_option = click.option(
    "--size", type=click.IntRange(2, 19), help="The board, for moves that do not state it."
)


def _gtp_commands(context: click.Context, _: click.Parameter, commands: tuple[str, ...]) -> tuple[str, ...]:
    if not all(command.partition("#")[0].strip() and command.isprintable() for command in commands):
        raise click.BadParameter("Give one GTP command, on one line. Repeat the option for more.")
    return commands


def gtp_option(flag: str, meaning: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return click.option(flag, multiple=True, callback=_gtp_commands, metavar="GTP", help=meaning)


def given(*parameters: str) -> bool:
    """Whether any of these parameters was given on the command line."""
    source_of = click.get_current_context().get_parameter_source
    return any(source_of(name) is ParameterSource.COMMANDLINE for name in parameters)


def named_server() -> str | None:
    server: str | None = click.get_current_context().meta.get(
        "server", os.environ.get("T3HEX_SERVER") or None
    )
    return server


def home() -> Path:
    return Path(os.environ.get("T3HEX_HOME") or platformdirs.user_config_path("t3hex")).expanduser()


def open_client() -> "Client":
    from t3hex.client import Client

    return Client(named_server(), home=home())


def asynchronous(command: Callable[P, Awaitable[None]]) -> Callable[P, None]:
    @wraps(command)
    def run(*args: P.args, **kwargs: P.kwargs) -> None:
        import asyncio

        async def main() -> None:
            await command(*args, **kwargs)

        try:
            asyncio.run(main())
        except KeyboardInterrupt:
            raise click.exceptions.Exit(EXIT_INTERRUPTED) from None

    return run


def with_client(command: Callable[Concatenate["Client", P], Awaitable[None]]) -> Callable[..., Any]:
    @server_option
    @asynchronous
    @wraps(command)
    async def run(*args: P.args, **kwargs: P.kwargs) -> None:
        async with open_client() as client:
            await command(client, *args, **kwargs)

    return run
