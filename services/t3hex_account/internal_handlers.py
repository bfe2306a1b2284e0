"""AccountInternalService."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime

from t3hex.refusals import Reason, Refusal
from t3hex.v1 import account_internal_pb2 as pb
from t3hex.v1.access_pb2 import ROLE_RATING
from t3hex_account.sign_ins import SignIns
from t3hex_account.site_handlers import site_account
from t3hex_account.site_keys import SiteKeys
from t3hex_account.store import Store
from t3hex_runtime.auth.callers import ANONYMOUS, Caller
from t3hex_runtime.auth.keyring import Keyring
from t3hex_runtime.loops import forever

_POLL_SECONDS = 1
_HOLD_SECONDS = 3


class InternalHandlers:
    """Answers long polls for token keys and ended sign-ins. One loop polls the database for all of them."""

    def __init__(
        self, store: Store, sign_ins: SignIns, site_keys: SiteKeys, keys: Keyring, token_seconds: float
    ) -> None:
        self._site_keys = site_keys
        self._store = store
        self._sign_ins = sign_ins
        self._keys = keys
        self._token_seconds = token_seconds
        self._last_poll = pb.GetAccessRulesResponse()
        self._change_time: datetime | None = None
        self._changed = asyncio.Event()

    async def get_access_rules(
        self, request: pb.GetAccessRulesRequest, caller: Caller = ANONYMOUS
    ) -> pb.GetAccessRulesResponse:
        since = request.since_time.ToDatetime(UTC) if request.HasField("since_time") else None
        has_the_keys = {*request.token_keys} == {*self._token_keys()}
        if has_the_keys and since and self._change_time and since > self._change_time:
            with suppress(TimeoutError):
                async with asyncio.timeout(_HOLD_SECONDS):
                    await self._changed.wait()
        rules = await self._rules(since)
        if caller.role == ROLE_RATING:
            rules.shut_out.update(await self._store.shut_out_since(since))
        return rules

    async def identify_site(self, request: pb.IdentifySiteRequest, caller: Caller) -> pb.IdentifySiteResponse:
        return pb.IdentifySiteResponse(site=await self._site_keys.site_of(request.fingerprint))

    async def check_site_players(
        self, request: pb.CheckSitePlayersRequest, caller: Caller
    ) -> pb.CheckSitePlayersResponse:
        for player_id in request.player_ids:
            account = await site_account(self._store, request.site, player_id)
            if account.banned:
                raise Refusal(Reason.BANNED, f"Player {account.player_id} is banned.")
            if account.erased:
                raise Refusal(Reason.PLAYER_NOT_FOUND, f"Player {account.player_id} has been erased.")
        return pb.CheckSitePlayersResponse()

    async def run(self) -> None:
        await forever(self._poll, pause=_POLL_SECONDS)

    async def _poll(self) -> None:
        before = self._last_poll
        self._last_poll = rules = await self._rules(before.read_time.ToDatetime(UTC))
        if rules.token_keys != before.token_keys or {*rules.ended_sign_in_ids} - {*before.ended_sign_in_ids}:
            self._change_time = rules.read_time.ToDatetime(UTC)
            self._changed.set()
            self._changed.clear()

    async def _rules(self, since: datetime | None) -> pb.GetAccessRulesResponse:
        now, ended = await self._sign_ins.ended_since(since, self._token_seconds)
        rules = pb.GetAccessRulesResponse(token_keys=self._token_keys(), ended_sign_in_ids=ended)
        rules.read_time.FromDatetime(now)
        return rules

    def _token_keys(self) -> list[bytes]:
        # Twice the lifetime, so that a token that has only just expired is refused as that, and not as forged.
        return [key.private.public.raw for key in self._keys.accepted(2 * self._token_seconds)]
