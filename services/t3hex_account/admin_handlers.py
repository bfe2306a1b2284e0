"""AccountAdminService."""

import secrets

from t3hex.ids import checked_id
from t3hex.v1 import account_admin_pb2 as pb
from t3hex_account.names import well_formed
from t3hex_account.players import player_of
from t3hex_account.recovery_codes import recovery_code, recovery_hash
from t3hex_account.site_keys import SiteKeys
from t3hex_account.store import Store
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.auth.keyring import Keyring


class AdminHandlers:
    def __init__(self, store: Store, site_keys: SiteKeys, keys: Keyring) -> None:
        self._site_keys = site_keys
        self._store = store
        self._keys = keys

    async def set_ban(self, request: pb.SetBanRequest, caller: Caller) -> pb.SetBanResponse:
        await self._store.set_ban(checked_id(request.player_id, "player"), banned=request.banned)
        return pb.SetBanResponse()

    async def erase_account(self, request: pb.EraseAccountRequest, caller: Caller) -> pb.EraseAccountResponse:
        await self._store.erase(checked_id(request.player_id, "player"))
        return pb.EraseAccountResponse()

    async def rename_player(self, request: pb.RenamePlayerRequest, caller: Caller) -> pb.RenamePlayerResponse:
        player_id = (await self._store.account(checked_id(request.player_id, "player"))).player_id
        await self._store.rename(player_id, request.name and well_formed(request.name), forced=True)
        return pb.RenamePlayerResponse(player=player_of(await self._store.account(player_id)))

    async def create_recovery_code(
        self, request: pb.CreateRecoveryCodeRequest, caller: Caller
    ) -> pb.CreateRecoveryCodeResponse:
        code = recovery_code(secrets.token_bytes(32), request.player_id, "")
        await self._store.set_recovery_hash(checked_id(request.player_id, "player"), recovery_hash(code))
        return pb.CreateRecoveryCodeResponse(recovery_code=code)

    async def create_site_key(
        self, request: pb.CreateSiteKeyRequest, caller: Caller
    ) -> pb.CreateSiteKeyResponse:
        return pb.CreateSiteKeyResponse(key=await self._site_keys.create(request.site))

    async def list_site_keys(
        self, request: pb.ListSiteKeysRequest, caller: Caller
    ) -> pb.ListSiteKeysResponse:
        return pb.ListSiteKeysResponse(keys=await self._site_keys.all())

    async def revoke_site_key(
        self, request: pb.RevokeSiteKeyRequest, caller: Caller
    ) -> pb.RevokeSiteKeyResponse:
        return pb.RevokeSiteKeyResponse(key=await self._site_keys.revoke(request.key_id))

    async def rotate_token_key(
        self, request: pb.RotateTokenKeyRequest, caller: Caller
    ) -> pb.RotateTokenKeyResponse:
        return pb.RotateTokenKeyResponse(**(await self._keys.rotate()).announcement())
