"""Sends `game` heartbeats behind the moves, for as long as a player could get a move this far.

That takes `account`, which renews tokens, and whatever stands between the players and this gateway. While heartbeats
stop, nobody loses on time.
"""

import asyncio
import math
from collections.abc import Awaitable, Callable, Mapping
from functools import partial

import grpc

from t3hex.client.rpc.http import http_client
from t3hex.client.rpc.transport import bearer
from t3hex.v1.batch_pb2 import Answer, Command
from t3hex_runtime.errors import Outage
from t3hex_runtime.loops import forever
from t3hex_runtime.play.heartbeats import HEARTBEAT_SECONDS, ticks
from t3hex_runtime.play.router import Router
from t3hex_runtime.rpc.peers import DISTRUSTED, is_serving
from t3hex_runtime.rpc.server import LIVENESS

PING_PATH = "/ping"

Probe = Callable[[], Awaitable[bool]]

_ACCOUNT_SECONDS = 0.5
_ACCOUNT_SILENT_MS = 1_250
_PROBE_SECONDS = 2


def grpc_probe(channel: grpc.aio.Channel) -> Probe:
    return partial(is_serving, channel, LIVENESS)


def web_probe(url: str) -> Probe:
    client = http_client()

    async def answers() -> bool:
        try:
            async with asyncio.timeout(_PROBE_SECONDS):
                return (await client.get(url.rstrip("/") + PING_PATH)).status == 204
        except Exception:
            return False

    return answers


class Heartbeats:
    """`public` has a probe for each address that players use, if that is not this gateway's own."""

    def __init__(
        self, router: Router, credential: str, account: grpc.aio.Channel, public: Mapping[str, Probe]
    ) -> None:
        self._router = router
        self._authorization = bearer(credential)[0][1]
        self._account = account
        self._public = public
        self._account_seen = -math.inf
        self._refused = -math.inf
        self._failed = False

    async def run(self) -> None:
        await asyncio.gather(
            forever(self._check_account, pause=_ACCOUNT_SECONDS), forever(self._send_and_wait)
        )

    async def _check_account(self) -> None:
        while not await is_serving(self._account):  # noqa: ASYNC110
            await asyncio.sleep(HEARTBEAT_SECONDS)
        self._account_seen = ticks()

    async def _send_and_wait(self) -> None:
        began = ticks()
        if began - self._account_seen > _ACCOUNT_SILENT_MS:
            raise Outage("its account service", "no game can end on time until it can")
        if self._public:
            answers = await asyncio.gather(*(probe() for probe in self._public.values()))
            if silent := [address for address, up in zip(self._public, answers, strict=True) if not up]:
                self._failed = True
                raise Outage(f"its public address {silent[0]}", "no game can end on time until it can")
        command = Command(heartbeat=int(began), authorization=self._authorization, after_failure=self._failed)
        self._failed = False
        self._router.send_heartbeat(command, self._on_refusal)
        await asyncio.sleep(HEARTBEAT_SECONDS - (ticks() - began) / 1000)
        if self._refused > began - 1000:
            raise Outage("its game service", DISTRUSTED)

    def _on_refusal(self, _: Answer) -> None:
        self._refused = ticks()
