"""AccountInternalService."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime

from t3hex.v1 import account_internal_pb2 as pb
from t3hex_account.sign_ins import SignIns
from t3hex_runtime.auth.callers import STRANGER, Caller
from t3hex_runtime.auth.keyring import Keyring
from t3hex_runtime.loops import forever

_LOOK_SECONDS = 1
_HOLD_SECONDS = 3


class InternalHandlers:
    """One loop looks for news on behalf of all who are waiting for it."""

    def __init__(self, sign_ins: SignIns, keys: Keyring, token_seconds: float) -> None:
        self._sign_ins = sign_ins
        self._keys = keys
        self._token_seconds = token_seconds
        self._last_look = pb.GetAccessRulesResponse()
        self._news_time: datetime | None = None
        self._news = asyncio.Event()

    async def get_access_rules(
        self, request: pb.GetAccessRulesRequest, caller: Caller = STRANGER
    ) -> pb.GetAccessRulesResponse:
        since = request.since_time.ToDatetime(UTC) if request.HasField("since_time") else None
        has_the_keys = {*request.token_keys} == {*self._token_keys()}
        if has_the_keys and since and self._news_time and since > self._news_time:
            with suppress(TimeoutError):
                async with asyncio.timeout(_HOLD_SECONDS):
                    await self._news.wait()
        return await self._rules(since)

    async def run(self) -> None:
        await forever(self._look, pause=_LOOK_SECONDS)

    async def _look(self) -> None:
        before = self._last_look
        self._last_look = rules = await self._rules(before.read_time.ToDatetime(UTC))
        if rules.token_keys != before.token_keys or {*rules.ended_sign_in_ids} - {*before.ended_sign_in_ids}:
            self._news_time = rules.read_time.ToDatetime(UTC)
            self._news.set()
            self._news.clear()

    async def _rules(self, since: datetime | None) -> pb.GetAccessRulesResponse:
        now, ended = await self._sign_ins.ended_since(since, self._token_seconds)
        rules = pb.GetAccessRulesResponse(token_keys=self._token_keys(), ended_sign_in_ids=ended)
        rules.read_time.FromDatetime(now)
        return rules

    def _token_keys(self) -> list[bytes]:
        # Twice the lifetime, so that a token that has only just expired is refused as that, and not as forged.
        return [key.private.public.raw for key in self._keys.honoured(2 * self._token_seconds)]
