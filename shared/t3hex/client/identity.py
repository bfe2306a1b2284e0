"""Manages the client's sign-in, and supplies a fresh access token for each call."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any
from uuid import uuid4

from t3hex.client.keychain import Keychain, Saved
from t3hex.client.rpc.connection import Connection
from t3hex.client.rpc.transport import Metadata, bearer
from t3hex.refusals import Reason, Refusal
from t3hex.times import millis
from t3hex.v1 import account_pb2 as pb
from t3hex.v1.account_pb2_grpc import AccountServiceStub

_REFRESH_AFTER = 0.5
_BRIEF_SECONDS = 1
_TRY_AGAIN_SECONDS = 10


class Identity:
    def __init__(self, connection: Connection, keychain: Keychain, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._connection = connection
        self._keychain = keychain
        self._accounts = AccountServiceStub(connection.channel)
        self._lock = asyncio.Lock()
        self._tokens: pb.Tokens | None = None
        self.recovery_code = ""
        self._fresh_until = self._good_until = 0.0

    @property
    def player_id(self) -> str:
        return self._tokens.player.player_id if self._tokens else ""

    async def tokens(self) -> pb.Tokens:
        """Returns the tokens, refreshing them if that is due. With no sign-in to resume, it signs in as a guest."""
        if self._tokens and time.time() < self._fresh_until:
            return self._tokens
        if self._tokens and time.time() < self._good_until:
            # The token is still valid, so an outage of `account` must not delay a move.
            self._fresh_until = min(time.time() + _TRY_AGAIN_SECONDS, self._good_until)
            with suppress(TimeoutError):
                async with asyncio.timeout(_BRIEF_SECONDS), self._locked_keychain() as saved:
                    await self._refresh(saved)
            return self._tokens
        async with self._locked_keychain() as saved:
            if tokens := await self._resume(saved):
                return tokens
            latest = next((item for item in saved if item.server == self._connection.server), None)
            if self._tokens or (latest and not latest.guest):
                raise Refusal(
                    Reason.SIGNED_OUT, "Your sign-in has ended. Sign in again, or sign out to be a guest."
                )
            request = pb.SignInAsGuestRequest(request_id=str(uuid4()))
            return self._keep(
                (await self._connection.call(self._accounts.SignInAsGuest, request)).tokens, saved
            )

    async def authorise(self) -> Metadata:
        return bearer((await self.tokens()).access_token)

    def expire(self) -> None:
        """Marks the access token as expired, because the server said so, whatever the local clock says."""
        self._fresh_until = self._good_until = 0

    async def sign_in(self, method: Any, request: Any) -> pb.Player:
        """Signs in with any RPC that returns tokens. It sends a guest's token, so the server can upgrade the guest.

        A guest who is not upgraded stays in the keychain, because there is no other way back to that account.
        """
        request.request_id = str(uuid4())
        async with self._locked_keychain() as saved:
            current = await self._verified_sign_in(saved)
            # A player who has just registered must be told so, and not be given a second account.
            offered = current and (current.player.guest or isinstance(request, pb.RegisterRequest))
            metadata = bearer(current.access_token) if current and offered else ()
            answer = await self._connection.retried(lambda: self._connection.once(method, request, metadata))
            tokens, self.recovery_code = answer.tokens, getattr(answer, "recovery_code", "")
            self._on_change()
            if current and (not current.player.guest or current.player.player_id == tokens.player.player_id):
                await self._end(current.player.player_id, saved)
            return self._keep(tokens, saved).player

    async def sign_out(self, *, force: bool) -> pb.Player | None:
        async with self._locked_keychain() as saved:
            if (current := await self._verified_sign_in(saved)) is None:
                saved[:] = [item for item in saved if item.guest or item.server != self._connection.server]
            elif current.player.guest and not force:
                raise Refusal(
                    Reason.BAD_REQUEST,
                    "A guest cannot sign in again, and would lose their games. Register first, or force it.",
                )
            else:
                self._on_change()
                await self._end(current.player.player_id, saved)
            self._tokens = None
            return current.player if current else None

    async def _verified_sign_in(self, saved: list[Saved]) -> pb.Tokens | None:
        """Returns the current sign-in after checking it with the server, or None if it has ended or is banned."""
        self.expire()
        try:
            return await self._resume(saved)
        except Refusal as refusal:
            if refusal.reason != Reason.BANNED:
                raise
            return None

    @asynccontextmanager
    async def _locked_keychain(self) -> AsyncIterator[list[Saved]]:
        async with self._lock, self._keychain.opened() as saved:
            yield saved

    async def _resume(self, saved: list[Saved]) -> pb.Tokens | None:
        """Returns this client's sign-in, or else the latest saved one that the server accepts."""
        if self._tokens and time.time() < self._fresh_until:
            return self._tokens
        return await self._refresh(saved)

    async def _refresh(self, saved: list[Saved]) -> pb.Tokens | None:
        for item in saved:
            if self.player_id in ("", item.player_id):
                request = pb.RefreshTokensRequest(
                    request_id=item.next_request_id, refresh_token=item.refresh_token
                )
                try:
                    return self._keep(
                        (await self._connection.call(self._accounts.RefreshTokens, request)).tokens, saved
                    )
                except Refusal as refusal:
                    if refusal.reason != Reason.SIGNED_OUT:
                        raise
        return None

    async def _end(self, player_id: str, saved: list[Saved]) -> None:
        for item in [item for item in saved if item.player_id == player_id]:
            await self._connection.call(
                self._accounts.SignOut, pb.SignOutRequest(refresh_token=item.refresh_token)
            )
            saved.remove(item)

    def _keep(self, tokens: pb.Tokens, saved: list[Saved]) -> pb.Tokens:
        player = tokens.player
        item = Saved(
            player.player_id, player.guest, self._connection.server, tokens.refresh_token, str(uuid4())
        )
        ids = [old.player_id for old in saved]
        # A long game that refreshes in the background must not undo a later sign-in in another process.
        place = (
            ids.index(self.player_id) if self.player_id == player.player_id and self.player_id in ids else 0
        )
        saved[:] = [old for old in saved if old.player_id != player.player_id]
        saved.insert(place, item)
        self._tokens = tokens
        lifetime = millis(tokens.access_token_lifetime) / 1000
        self._fresh_until, self._good_until = time.time() + lifetime * _REFRESH_AFTER, time.time() + lifetime
        return tokens
