"""The options that several commands share, and the client that they describe."""

import os
from collections.abc import Awaitable, Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec

import click
import platformdirs

if TYPE_CHECKING:
    from t3hex.client import Client

P = ParamSpec("P")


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
            raise click.exceptions.Exit(130) from None

    return run


def with_client(command: Callable[Concatenate["Client", P], Awaitable[None]]) -> Callable[..., Any]:
    @server_option
    @asynchronous
    @wraps(command)
    async def run(*args: P.args, **kwargs: P.kwargs) -> None:
        async with open_client() as client:
            await command(client, *args, **kwargs)

    return run
