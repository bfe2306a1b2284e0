"""AccountAdminService."""

from t3hex.ids import checked_id
from t3hex.v1 import account_admin_pb2 as pb
from t3hex_account.store import Store
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.auth.keyring import Keyring


class AdminHandlers:
    def __init__(self, store: Store, keys: Keyring) -> None:
        self._store = store
        self._keys = keys

    async def set_ban(self, request: pb.SetBanRequest, caller: Caller) -> pb.SetBanResponse:
        await self._store.set_ban(checked_id(request.player_id, "player"), banned=request.banned)
        return pb.SetBanResponse()

    async def erase_account(self, request: pb.EraseAccountRequest, caller: Caller) -> pb.EraseAccountResponse:
        await self._store.erase(checked_id(request.player_id, "player"))
        return pb.EraseAccountResponse()

    async def rotate_token_key(
        self, request: pb.RotateTokenKeyRequest, caller: Caller
    ) -> pb.RotateTokenKeyResponse:
        return pb.RotateTokenKeyResponse(**(await self._keys.rotate()).announcement())
