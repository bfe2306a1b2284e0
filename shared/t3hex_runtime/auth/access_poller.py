"""Polls `account` for token keys and ended sign-ins. While it is down, the last answer stays in force."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping

from t3hex.v1.account_internal_pb2 import GetAccessRulesRequest, GetAccessRulesResponse
from t3hex_runtime.auth.callers import Guard
from t3hex_runtime.loops import forever

Source = Callable[[GetAccessRulesRequest], Awaitable[GetAccessRulesResponse]]
OnShutOut = Callable[[Mapping[str, bool]], Awaitable[None]]

_POLL_SECONDS = 1


class AccessPoller:
    def __init__(self, source: Source, guard: Guard, on_shut_out: OnShutOut | None = None) -> None:
        self._on_shut_out = on_shut_out
        self._source = source
        self._guard = guard
        self._request = GetAccessRulesRequest()
        guard.accepts_players = True

    async def run(self) -> None:
        await forever(self._poll)

    async def _poll(self) -> None:
        rules = await self._source(self._request)
        self._guard.update(rules.token_keys, rules.ended_sign_in_ids)
        if self._on_shut_out and rules.shut_out:
            await self._on_shut_out(rules.shut_out)
        self._request = GetAccessRulesRequest(since_time=rules.read_time, token_keys=rules.token_keys)
        await asyncio.sleep(_POLL_SECONDS)
