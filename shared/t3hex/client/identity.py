"""Who the client is signed in as, and a fresh access token for each call."""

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
        self._one_at_a_time = asyncio.Lock()
        self._tokens: pb.Tokens | None = None
        self._fresh_until = self._good_until = 0.0

    @property
    def player_id(self) -> str:
        return self._tokens.player.player_id if self._tokens else ""

    async def tokens(self) -> pb.Tokens:
        """Refreshed if they are due. With no sign-in to go on with, it signs in as a guest."""
        if self._tokens and time.time() < self._fresh_until:
            return self._tokens
        if self._tokens and time.time() < self._good_until:
            # While `account` is away, a token that is merely due must not hold up a move.
            self._fresh_until = min(time.time() + _TRY_AGAIN_SECONDS, self._good_until)
            with suppress(TimeoutError):
                async with asyncio.timeout(_BRIEF_SECONDS), self._changing() as saved:
                    await self._refresh(saved)
            return self._tokens
        async with self._changing() as saved:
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
        """The server has said that the access token is too old, whatever the local clock thinks."""
        self._fresh_until = self._good_until = 0

    async def sign_in(self, method: Any, request: Any) -> pb.Player:
        """By any call that answers with tokens. A guest's token goes with it, for the calls that adopt a guest.

        A guest who is not adopted is kept behind the new sign-in, since nothing else leads back to that account.
        """
        request.request_id = str(uuid4())
        async with self._changing() as saved:
            current = await self._welcome(saved)
            # A player who has just registered must be told so, and not be given a second account.
            offered = current and (current.player.guest or isinstance(request, pb.RegisterRequest))
            metadata = bearer(current.access_token) if current and offered else ()
            tokens = (
                await self._connection.retried(lambda: self._connection.once(method, request, metadata))
            ).tokens
            self._on_change()
            if current and (not current.player.guest or current.player.player_id == tokens.player.player_id):
                await self._end(current.player.player_id, saved)
            return self._keep(tokens, saved).player

    async def sign_out(self, *, force: bool) -> pb.Player | None:
        async with self._changing() as saved:
            if (current := await self._welcome(saved)) is None:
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

    async def _welcome(self, saved: list[Saved]) -> pb.Tokens | None:
        """The present sign-in, checked with the server, or None if it has ended in any way."""
        self.expire()
        try:
            return await self._resume(saved)
        except Refusal as refusal:
            if refusal.reason != Reason.BANNED:
                raise
            return None

    @asynccontextmanager
    async def _changing(self) -> AsyncIterator[list[Saved]]:
        async with self._one_at_a_time, self._keychain.opened() as saved:
            yield saved

    async def _resume(self, saved: list[Saved]) -> pb.Tokens | None:
        """This client's sign-in if it has one, and otherwise the latest saved one that the server knows."""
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
