"""`t3hex shard`."""

import asyncio
from contextlib import suppress
from urllib.parse import SplitResult, unquote, urlsplit

import click

from t3hex_cli.commands.operators.secrets import Url
from t3hex_cli.output import say, table
from t3hex_cli.provisioning.citus import USUAL_PORT, Cluster, Node


class _Address(click.ParamType[Node]):
    name = "host:port"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> Node:
        with suppress(ValueError):
            address = urlsplit(f"//{value}")
            if address.hostname and address.netloc == value and "@" not in value and address.port != 0:
                return Node(address.hostname, address.port or USUAL_PORT)
        raise click.BadParameter("It must be HOST or HOST:PORT.", ctx, param)


@click.command()
@click.argument("workers", metavar="WORKER...", nargs=-1, required=True, type=_Address())
@click.option(
    "--postgres",
    type=Url("postgresql", "postgres"),
    envvar="T3HEX_POSTGRES_URL",
    show_envvar=True,
    required=True,
    help="The game service's database, as that service names it.",
)
@click.option("--superuser", default="postgres", show_default=True, help="A superuser of every node.")
@click.option(
    "--password", envvar="PGPASSWORD", show_envvar=True, help="The superuser's. It is asked for if not given."
)
@click.option(
    "--coordinator", type=_Address(), help="Where the workers reach that database, if not as its URL says."
)
@click.option(
    "--shards",
    type=click.IntRange(1, 1024),
    default=32,
    show_default=True,
    help="How many to make, the first time. Each worker needs at least one.",
)
def shard(
    workers: tuple[Node, ...],
    postgres: SplitResult,
    superuser: str,
    password: str | None,
    coordinator: Node | None,
    shards: int,
) -> None:
    """For operators: spread the game logs over Citus workers, while games go on.

    Each WORKER is the HOST:PORT of a PostgreSQL server with Citus. Run it again to add more, or if it was interrupted.
    """
    if password is None and unquote(postgres.username or "") == superuser:
        password = unquote(postgres.password or "")
    if password is None:
        password = click.prompt(
            f"The password of {superuser}", hide_input=True, default="", show_default=False, err=True
        )
    cluster = Cluster(postgres, superuser, password, say)
    counts = asyncio.run(cluster.spread_over(workers, coordinator or cluster.coordinator, shards))
    table(["Worker", "Shards"], [(str(node), count) for node, count in counts.items()])
