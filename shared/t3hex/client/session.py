"""The base class of `Client`, which holds its connection, sign-in and stubs."""

import time
from pathlib import Path
from typing import Self

from t3hex.client.identity import Identity
from t3hex.client.keychain import Keychain
from t3hex.client.lookups import Lookups
from t3hex.client.receipts import Receipts
from t3hex.client.rpc.calls import Calls
from t3hex.client.rpc.connection import Connection
from t3hex.client.rpc.play_stream import PlayStream
from t3hex.client.rpc.transport import chosen_server
from t3hex.v1.bot_pb2_grpc import BotServiceStub
from t3hex.v1.clock_pb2_grpc import ClockServiceStub
from t3hex.v1.matchmaker_pb2_grpc import MatchmakerServiceStub
from t3hex.v1.rating_pb2_grpc import RatingServiceStub

PAGE_SIZE = 50
_RETRY_SECONDS = 1.5


class Session(Lookups):
    def __init__(self, server: str | None = None, *, home: Path | None = None, patience: float = 60) -> None:
        self.server = chosen_server(server)
        self._receipts = Receipts(home)
        connection = Connection(self.server, patience)
        self._identity = Identity(connection, Keychain(home, self.server), self._drop_stream)
        super().__init__(connection, Calls(connection, self._identity))
        channel = connection.channel
        self._bot = BotServiceStub(channel)
        self._clocks = ClockServiceStub(channel)
        self._matchmaker = MatchmakerServiceStub(channel)
        self._ratings = RatingServiceStub(channel)
        self._stream = PlayStream(self._games, self._identity.authorise)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        self._stream.close()
        await self._connection.close()

    @property
    def patience(self) -> float:
        """For how many seconds a call is retried while the server is unavailable."""
        return self._connection.patience

    @patience.setter
    def patience(self, seconds: float) -> None:
        self._connection.patience = seconds

    @property
    def reconnecting(self) -> bool:
        """Whether a call or a watch has just found the server unavailable, and is retrying."""
        return time.monotonic() - self._calls.last_outage < _RETRY_SECONDS

    def _drop_stream(self) -> None:
        """Closes the `Play` stream when the sign-in changes. Its watches resume under the new sign-in."""
        self._stream.close()
