"""AccountService."""

from typing import NamedTuple

from t3hex.ids import checked_player_id
from t3hex.refusals import Reason, Refusal
from t3hex.times import stamp
from t3hex.v1 import account_pb2 as pb
from t3hex_account.accounts import Accounts
from t3hex_account.names import checked_name
from t3hex_account.open_id import Issuer
from t3hex_account.players import Players, player_of
from t3hex_account.refresh_tokens import RefreshToken
from t3hex_account.sign_ins import SignIns
from t3hex_account.store import Account, Store
from t3hex_runtime.auth.callers import SIGNED_OUT, Caller
from t3hex_runtime.limits.counters import RateLimit
from t3hex_runtime.rpc.request_ids import request_id_or_new

_MOST_PLAYERS = 500


class SignInPolicy(NamedTuple):
    """The sign-in methods that are on, and their rate limits for each address."""

    guests: bool
    registration: bool
    issuer: Issuer | None
    new_guests: list[RateLimit]
    attempts: RateLimit


class Handlers:
    def __init__(self, accounts: Accounts, store: Store, sign_ins: SignIns, policy: SignInPolicy) -> None:
        self._store = store
        self._accounts = accounts
        self._sign_ins = sign_ins
        self._players = Players(store)
        self._policy = policy

    async def get_sign_in_options(
        self, request: pb.GetSignInOptionsRequest, caller: Caller
    ) -> pb.GetSignInOptionsResponse:
        guests, registration, issuer, *_ = self._policy
        return pb.GetSignInOptionsResponse(
            guests=guests, registration=registration, open_id=await issuer.described() if issuer else None
        )

    async def sign_in_as_guest(
        self, request: pb.SignInAsGuestRequest, caller: Caller
    ) -> pb.SignInAsGuestResponse:
        if not self._policy.guests:
            raise Refusal(Reason.GUESTS_DISABLED, "This server takes no guests. Sign in first.")
        for limit in self._policy.new_guests:
            await limit.spend(caller.address)
        return pb.SignInAsGuestResponse(
            tokens=await self._accounts.sign_in_as_guest(_secret(request.request_id))
        )

    async def register(self, request: pb.RegisterRequest, caller: Caller) -> pb.RegisterResponse:
        await self._policy.attempts.spend(caller.address)
        if not self._policy.registration:
            raise Refusal(Reason.REGISTRATION_DISABLED, "This server takes no new names and passwords.")
        request_id = _secret(request.request_id)
        if (first := await self._first_try(request_id, caller)) and first.password_hash:
            tokens = await self._accounts.sign_in(request_id, request.name, request.password)
        else:
            tokens = await self._accounts.register(
                request_id, request.name, request.password, caller.player_id, bot=request.bot
            )
        return pb.RegisterResponse(
            tokens=tokens, recovery_code=self._accounts.recovery_code(tokens.player.player_id, request_id)
        )

    async def sign_in(self, request: pb.SignInRequest, caller: Caller) -> pb.SignInResponse:
        await self._policy.attempts.spend(caller.address)
        tokens = await self._accounts.sign_in(_secret(request.request_id), request.name, request.password)
        return pb.SignInResponse(tokens=tokens)

    async def sign_in_with_open_id(
        self, request: pb.SignInWithOpenIdRequest, caller: Caller
    ) -> pb.SignInWithOpenIdResponse:
        await self._policy.attempts.spend(caller.address)
        if self._policy.issuer is None:
            raise Refusal(Reason.OPEN_ID_DISABLED, "This server takes no sign-ins from elsewhere.")
        issuer, request_id = self._policy.issuer, _secret(request.request_id)
        if (first := await self._first_try(request_id, caller)) and first.open_id:  # A code works only once.
            return pb.SignInWithOpenIdResponse(tokens=await self._accounts.begin(first, request_id))
        if request.code:
            identity = await issuer.redeem(request.code, request.code_verifier, request.redirect_uri)
        else:
            identity = await issuer.identify(request.id_token)
        tokens = await self._accounts.sign_in_as(request_id, identity, caller.player_id)
        return pb.SignInWithOpenIdResponse(tokens=tokens)

    async def change_password(
        self, request: pb.ChangePasswordRequest, caller: Caller
    ) -> pb.ChangePasswordResponse:
        await self._policy.attempts.spend(caller.address)
        request_id = _secret(request.request_id)
        tokens = await self._accounts.change_password(
            request_id, request.name, request.password, request.new_password
        )
        return pb.ChangePasswordResponse(
            tokens=tokens, recovery_code=self._accounts.recovery_code(tokens.player.player_id, request_id)
        )

    async def recover_account(
        self, request: pb.RecoverAccountRequest, caller: Caller
    ) -> pb.RecoverAccountResponse:
        await self._policy.attempts.spend(caller.address)
        request_id = _secret(request.request_id)
        tokens = await self._accounts.recover(
            request_id, request.name, request.recovery_code, request.new_password
        )
        return pb.RecoverAccountResponse(
            tokens=tokens, recovery_code=self._accounts.recovery_code(tokens.player.player_id, request_id)
        )

    async def rename(self, request: pb.RenameRequest, caller: Caller) -> pb.RenameResponse:
        await self._policy.attempts.spend(caller.address)
        await self._store.rename(_own_account(caller), checked_name(request.name))
        return pb.RenameResponse(player=await self._players.with_id(caller.player_id))

    async def get_account(self, request: pb.GetAccountRequest, caller: Caller) -> pb.GetAccountResponse:
        account = await self._store.account(caller.player_id)
        return pb.GetAccountResponse(
            player=player_of(account),
            create_time=stamp(account.create_time),
            has_name=bool(account.name),
            has_password=bool(account.password_hash),
            site=account.site,
            site_display_name=account.site_name,
            sign_in_times=filter(None, map(stamp, await self._sign_ins.times_of(caller.player_id))),
        )

    async def delete_account(
        self, request: pb.DeleteAccountRequest, caller: Caller
    ) -> pb.DeleteAccountResponse:
        await self._policy.attempts.spend(caller.address)
        await self._accounts.delete(_own_account(caller), request.password)
        return pb.DeleteAccountResponse()

    async def refresh_tokens(
        self, request: pb.RefreshTokensRequest, caller: Caller
    ) -> pb.RefreshTokensResponse:
        tokens = await self._accounts.refresh(
            _secret(request.request_id), RefreshToken.read(request.refresh_token)
        )
        return pb.RefreshTokensResponse(tokens=tokens)

    async def sign_out(self, request: pb.SignOutRequest, caller: Caller) -> pb.SignOutResponse:
        await self._sign_ins.end(RefreshToken.read(request.refresh_token).stored)
        return pb.SignOutResponse()

    async def get_player(self, request: pb.GetPlayerRequest, caller: Caller) -> pb.GetPlayerResponse:
        if request.HasField("name"):
            return pb.GetPlayerResponse(player=await self._players.named(request.name))
        return pb.GetPlayerResponse(
            player=await self._players.with_id(caller.player_or_self(request.player_id))
        )

    async def batch_get_players(
        self, request: pb.BatchGetPlayersRequest, caller: Caller
    ) -> pb.BatchGetPlayersResponse:
        if len(request.player_ids) > _MOST_PLAYERS:
            raise Refusal(Reason.BAD_REQUEST, f"Ask for at most {_MOST_PLAYERS} players at a time.")
        player_ids = [checked_player_id(player_id) for player_id in request.player_ids]
        return pb.BatchGetPlayersResponse(players=await self._players.with_ids(player_ids))

    async def _first_try(self, request_id: str, caller: Caller) -> Account | None:
        """A call that upgrades a guest ends their sign-in, so only a retry may carry a token that has ended."""
        if (account := await self._accounts.signed_in_by(request_id)) is None and caller.signed_out:
            raise Refusal(*SIGNED_OUT)
        return account


def _own_account(caller: Caller) -> str:
    if caller.site:
        raise Refusal(Reason.NOT_ALLOWED, f"Your account belongs to {caller.site}. Change it there.")
    return caller.player_id


def _secret(request_id: str) -> str:
    """Validates a sign-in's request id. Repeating it returns the tokens, so it must be too long to guess."""
    return request_id_or_new(request_id, shortest=32)
