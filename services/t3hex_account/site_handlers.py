"""The methods of SiteService that are about a site's users."""

from t3hex.ids import checked_id
from t3hex.refusals import Reason, Refusal
from t3hex.v1 import site_pb2 as pb
from t3hex_account.accounts import Accounts
from t3hex_account.identities import Identity
from t3hex_account.store import Account, Store
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.rpc.request_ids import request_id_or_new

_LONGEST_ID = 256


class SiteHandlers:
    def __init__(self, accounts: Accounts, store: Store) -> None:
        self._accounts = accounts
        self._store = store

    async def sign_in_player(
        self, request: pb.SignInPlayerRequest, caller: Caller
    ) -> pb.SignInPlayerResponse:
        identity = Identity.at_site(
            caller.site, _checked(request.external_id), request.display_name, bot=request.bot
        )
        # It is longer than any that a player may send, so nobody else can fetch these tokens with it.
        request_id = f"{identity.open_id * 2} {request_id_or_new(request.request_id)}"
        return pb.SignInPlayerResponse(tokens=await self._accounts.sign_in_as(request_id, identity))

    async def sign_out_player(
        self, request: pb.SignOutPlayerRequest, caller: Caller
    ) -> pb.SignOutPlayerResponse:
        if account := await self._named_in(request, caller.site):
            await self._store.sign_out_everywhere(account.player_id)
        return pb.SignOutPlayerResponse()

    async def ban_player(self, request: pb.BanPlayerRequest, caller: Caller) -> pb.BanPlayerResponse:
        if account := await self._named_in(request, caller.site):
            await self._store.set_ban(account.player_id, banned=not request.lift, by_site=True)
        elif not request.lift:
            raise Refusal(Reason.PLAYER_NOT_FOUND, "This site has signed in no user with that external id.")
        return pb.BanPlayerResponse()

    async def erase_player(self, request: pb.ErasePlayerRequest, caller: Caller) -> pb.ErasePlayerResponse:
        if account := await self._named_in(request, caller.site):
            await self._store.erase(account.player_id)
        return pb.ErasePlayerResponse()

    async def _named_in(
        self, request: pb.SignOutPlayerRequest | pb.BanPlayerRequest | pb.ErasePlayerRequest, site: str
    ) -> Account | None:
        if request.HasField("player_id"):
            return await site_account(self._store, site, request.player_id)
        return await self._store.account_known_as(
            Identity.at_site(site, _checked(request.external_id)).open_id
        )


async def site_account(store: Store, site: str, player_id: str) -> Account:
    for account in await store.accounts([checked_id(player_id, "player")]):
        if account.site == site:
            return account
    raise Refusal(
        Reason.PLAYER_NOT_FOUND, f"{player_id} is not a player of this site. SignInPlayer gives their ids."
    )


def _checked(external_id: str) -> str:
    if not 1 <= len(external_id) <= _LONGEST_ID:
        raise Refusal(Reason.BAD_REQUEST, f"The external id must be 1 to {_LONGEST_ID} characters long.")
    return external_id
