"""Who the client is signed in as, and a fresh access token for each call."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from uuid import uuid4

from t3hex.client.connection import Connection
from t3hex.client.keychain import Keychain, Saved
from t3hex.client.transport import Metadata, bearer
from t3hex.refusals import Reason, Refusal
from t3hex.times import millis
from t3hex.v1 import account_pb2 as pb
from t3hex.v1.account_pb2_grpc import AccountServiceStub

_REFRESH_AFTER = 0.8


class Identity:
    def __init__(self, connection: Connection, keychain: Keychain) -> None:
        self._connection = connection
        self._keychain = keychain
        self._accounts = AccountServiceStub(connection.channel)
        self._one_at_a_time = asyncio.Lock()
        self._tokens: pb.Tokens | None = None
        self._fresh_until = 0.0

    @property
    def player_id(self) -> str:
        return self._tokens.player.player_id if self._tokens else ""

    async def tokens(self) -> pb.Tokens:
        """Refreshed if they are due. With no sign-in to go on with, it signs in as a guest."""
        if self._tokens and time.time() < self._fresh_until:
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
        self._fresh_until = 0

    async def register(self, name: str, password: str) -> pb.Player:
        request = pb.RegisterRequest(request_id=str(uuid4()), name=name, password=password)
        async with self._changing() as saved:

            async def attempt() -> pb.RegisterResponse:
                current = await self._resume(saved)
                metadata = bearer(current.access_token) if current else ()
                return await self._connection.once(self._accounts.Register, request, metadata)

            return self._keep((await self._connection.retried(attempt)).tokens, saved).player

    async def sign_in(self, name: str, password: str) -> pb.Player:
        """A guest's sign-in is kept behind the new one, since nothing else leads back to that account."""
        request = pb.SignInRequest(request_id=str(uuid4()), name=name, password=password)
        async with self._changing() as saved:
            tokens = (await self._connection.call(self._accounts.SignIn, request)).tokens
            if (current := await self._resume(saved)) and not current.player.guest:
                await self._end(current.player.player_id, saved)
            return self._keep(tokens, saved).player

    async def sign_out(self) -> pb.Player | None:
        async with self._changing() as saved:
            if current := await self._resume(saved):
                await self._end(current.player.player_id, saved)
            else:
                saved[:] = [item for item in saved if item.guest or item.server != self._connection.server]
            self._tokens = None
            return current.player if current else None

    @asynccontextmanager
    async def _changing(self) -> AsyncIterator[list[Saved]]:
        async with self._one_at_a_time, self._keychain.opened() as saved:
            yield saved

    async def _resume(self, saved: list[Saved]) -> pb.Tokens | None:
        """This client's sign-in if it has one, and otherwise the latest saved one that the server knows."""
        if self._tokens and time.time() < self._fresh_until:
            return self._tokens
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
        self._fresh_until = time.time() + millis(tokens.access_token_lifetime) / 1000 * _REFRESH_AFTER
        return tokens
