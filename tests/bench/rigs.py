"""A stack to measure, with servers of its own, and players for it."""

import asyncio
import tempfile
from collections import Counter
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import asyncpg

from t3hex.client import Client
from t3hex.client.rpc.connection import Connection
from t3hex.client.rpc.retries import Retries
from t3hex.client.rpc.transport import open_channel
from t3hex.setups import asked_setup
from t3hex.v1.game_internal_pb2 import StartMatchRequest
from t3hex.v1.game_internal_pb2_grpc import GameInternalServiceStub
from t3hex_cli.launcher.stack import Stack
from t3hex_cli.load.pairs import GrpcPair
from t3hex_cli.load.tabs import Tab
from t3hex_cli.load.tally import Tally
from t3hex_cli.load.web_pairs import WebPair
from t3hex_cli.tasks import together
from t3hex_runtime.rpc.peers import Peer
from tests.bench.meters import cpu_of

SIZE = 8
WEB = "web"
UNFINISHING = [f"{column}{row}" for column in "abcdefg" for row in range(1, 8)]
"""Cells with which nobody can win, since they leave out the last row and column."""

# All the players come from one address, and move faster than people do. The limits are still counted.
_BY_ADDRESS = (
    "guests_per_minute",
    "guests_per_hour",
    "new_games_per_hour",
    "seeks_per_address",
    "entries_per_address",
    "connections_per_address",
    "calls_per_address",
)
_SETTINGS = {
    "calls_per_second": 100_000,
    "token_seconds": 3600,
    "no_show_seconds": 0,
    **dict.fromkeys(_BY_ADDRESS, 1_000_000),
}
# Long enough for `clock`, `rating` and the outbox to finish what the last move left them.
_SETTLE_SECONDS = 0.3


class Cost(NamedTuple):
    """`cpu` is each process's microseconds for one move, or one of whatever was counted."""

    cpu: Counter
    per_second: float = 0
    p50_ms: float = 0
    p99_ms: float = 0

    @property
    def total(self):
        return self.cpu.total()


def cost_of(used, count, *timing):
    return Cost(Counter({name: share / count for name, share in used.items()}), *timing)


def id_of(player):
    return (player.identity if isinstance(player, Tab) else player._identity).player_id


class Direct(Client):
    """Signs in through the gateway, and plays straight to `game`."""

    def __init__(self, gateway, game):
        super().__init__(game)
        self._elsewhere = Client(gateway)
        self._identity = self._calls._token_source = self._elsewhere._identity
        self._stream._authorise = self._identity.authorise
        self._connection._answered = True  # As it is for any client that has signed in.

    async def close(self):
        await super().close()
        await self._elsewhere.close()


class Rig(Stack):
    def __init__(self, folder, replicas, settings, python_path, citus):
        env = {f"T3HEX_{name.upper()}": str(value) for name, value in (_SETTINGS | settings).items()}
        env |= {"PYTHONPATH": python_path} if python_path else {}
        super().__init__(folder, replicas=max(replicas.values(), default=1), settings=env, say=lambda _: None)
        self._grpc = {name: every[: replicas.get(name, 1)] for name, every in self._grpc.items()}
        self._citus = citus
        self.games = list(map(self._address_of, self._grpc["game"]))
        self.held = AsyncExitStack()
        self._old_release = bool(python_path)

    def _replicas_of(self, service):
        if self._old_release:
            for role in ("gateway", "tournament"):  # It knows no such roles.
                self.secrets.credentials.pop(role, None)
            if service == "tournament":
                return []
        return super()._replicas_of(service)

    @property
    def processes(self):
        services = [(name, replica.pid) for name, replicas in self.replicas.items() for replica in replicas]
        first, *workers = self._databases
        servers = [("PostgreSQL", first.pid), *(("workers", each.pid) for each in workers)]
        return [*services, *servers, ("Redis", self.redis.pid)]

    @property
    def _databases(self):
        return self._citus or [self.postgres]

    @asynccontextmanager
    async def metered(self):
        with cpu_of(self.processes) as used:
            yield used
            await asyncio.sleep(_SETTLE_SECONDS)

    async def sql(self, query, *arguments):
        connection = await asyncpg.connect(self._databases[0].url)
        try:
            return await connection.fetch(query, *arguments)
        finally:
            await connection.close()

    async def player(self, game=None):
        """A guest who is signed in. Given the address of a `game` replica, it plays straight to that.

        Given WEB, it is a browser tab.
        """
        if game == WEB:
            self.held.push_async_callback((tab := Tab(self.shared, self.web_url)).close)
            await tab.connect()
            return tab
        client = await self.held.enter_async_context(
            Direct(self.address, game) if game else Client(self.address)
        )
        await client.access_token()
        if game:
            await client._elsewhere.close()
        return client

    async def pairs(self, seats, tally, pace=0, pair_type=GrpcPair):
        """Each seat is the two players' addresses, as `player` takes them."""
        return [
            (WebPair if one == WEB else pair_type)(
                await self.player(one), await self.player(other), tally, size=SIZE, pace=pace
            )
            for one, other in seats
        ]

    async def start_game(self, pair, *, rated=False):
        """As the matchmaker would, so that nothing of a seek is in a figure for moves."""
        request = StartMatchRequest(
            request_id=str(uuid4()),
            setup=asked_setup("t3", SIZE, 60),
            player_ids=[id_of(player) for player in pair.players],
            rated=rated,
        )
        create = partial(self.game.call, GameInternalServiceStub(self.game.channel).StartMatch, request)
        return (await Retries(patience=60).of(create)).game.game_id

    async def mover(self, seats, games_each, pair_type=GrpcPair):
        """The measure of a move's cost: pairs who each play so many games, which are started beforehand."""
        tally = Tally()
        pairs = await self.pairs(seats, tally, pair_type=pair_type)

        async def start(pair):
            return [await self.start_game(pair) for _ in range(games_each)]

        async def play(pair, game_ids):
            for game_id in game_ids:
                await pair.play(game_id)

        async def measure():
            games = await together(map(start, pairs))
            async with self.metered() as used:
                tally.restart()
                await together(map(play, pairs, games))
                summary = tally.summary()
            return cost_of(
                used, *(summary[name] for name in ("moves", "moves_per_second", "p50_ms", "p99_ms"))
            )

        return measure


@asynccontextmanager
async def rig(replicas=None, python_path=None, citus=(), **settings):
    """`replicas` counts those of the services that have more than one. `citus` is a coordinator and its workers."""
    settings |= {"postgres_url": citus[0].url} if citus else {}
    with tempfile.TemporaryDirectory(prefix="t3hex-bench-") as folder:
        async with (
            Rig(
                Path(folder), replicas or {}, {"move_seconds": 600, **settings}, python_path, citus
            ) as running,
            running.held,
        ):
            channel = await running.held.enter_async_context(open_channel(",".join(running.games)))
            running.game = Peer("game", channel, running.secrets.credentials["matchmaker"])
            running.shared = Connection(running.address, patience=60)
            running.held.push_async_callback(running.shared.close)
            yield running
