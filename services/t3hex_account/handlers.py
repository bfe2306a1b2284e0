"""AccountService."""

from t3hex.ids import checked_player_id
from t3hex.refusals import Reason, Refusal
from t3hex.v1 import account_pb2 as pb
from t3hex_account.accounts import Accounts
from t3hex_account.refresh_tokens import RefreshToken
from t3hex_runtime.callers import Caller
from t3hex_runtime.request_ids import request_id_or_new

_MOST_PLAYERS = 500


class Handlers:
    def __init__(self, accounts: Accounts) -> None:
        self._accounts = accounts

    async def sign_in_as_guest(
        self, request: pb.SignInAsGuestRequest, caller: Caller
    ) -> pb.SignInAsGuestResponse:
        return pb.SignInAsGuestResponse(
            tokens=await self._accounts.sign_in_as_guest(_secret(request.request_id))
        )

    async def register(self, request: pb.RegisterRequest, caller: Caller) -> pb.RegisterResponse:
        request_id = _secret(request.request_id)
        tokens = await self._accounts.register(request_id, request.name, request.password, caller.player_id)
        return pb.RegisterResponse(tokens=tokens)

    async def sign_in(self, request: pb.SignInRequest, caller: Caller) -> pb.SignInResponse:
        tokens = await self._accounts.sign_in(_secret(request.request_id), request.name, request.password)
        return pb.SignInResponse(tokens=tokens)

    async def refresh_tokens(
        self, request: pb.RefreshTokensRequest, caller: Caller
    ) -> pb.RefreshTokensResponse:
        tokens = await self._accounts.refresh(
            _secret(request.request_id), RefreshToken.read(request.refresh_token)
        )
        return pb.RefreshTokensResponse(tokens=tokens)

    async def sign_out(self, request: pb.SignOutRequest, caller: Caller) -> pb.SignOutResponse:
        await self._accounts.sign_out(RefreshToken.read(request.refresh_token))
        return pb.SignOutResponse()

    async def get_player(self, request: pb.GetPlayerRequest, caller: Caller) -> pb.GetPlayerResponse:
        if request.HasField("name"):
            return pb.GetPlayerResponse(player=await self._accounts.player_named(request.name))
        return pb.GetPlayerResponse(
            player=await self._accounts.player(caller.player_or_self(request.player_id))
        )

    async def batch_get_players(
        self, request: pb.BatchGetPlayersRequest, caller: Caller
    ) -> pb.BatchGetPlayersResponse:
        if len(request.player_ids) > _MOST_PLAYERS:
            raise Refusal(Reason.BAD_REQUEST, f"Ask for at most {_MOST_PLAYERS} players at a time.")
        player_ids = [checked_player_id(player_id) for player_id in request.player_ids]
        return pb.BatchGetPlayersResponse(players=await self._accounts.players(player_ids))


def _secret(request_id: str) -> str:
    """Whoever repeats one of these request ids gets its tokens, so it must be too long to guess."""
    return request_id_or_new(request_id, shortest=32)
