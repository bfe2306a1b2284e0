"""GameAdminService."""

from collections.abc import Callable

from t3hex.log.events import Instant
from t3hex.log.seals import STATEMENT, PrivateKey
from t3hex.times import timestamp
from t3hex.v1 import game_admin_pb2 as pb
from t3hex.v1.events_pb2 import Seal
from t3hex_game.archive import Archive
from t3hex_runtime.callers import Caller
from t3hex_runtime.paging import last_id_in


class AdminHandlers:
    def __init__(self, archive: Archive, seal_key: PrivateKey, now: Callable[[], Instant]) -> None:
        self._archive = archive
        self._seal_key = seal_key
        self._now = now

    async def list_logs(self, request: pb.ListLogsRequest, caller: Caller) -> pb.ListLogsResponse:
        read_time = timestamp(self._now())
        logs, token = await self._archive.logs_after(last_id_in(request.page_token))
        return pb.ListLogsResponse(logs=logs, next_page_token=token, read_time=read_time)

    async def restore_logs(self, request: pb.RestoreLogsRequest, caller: Caller) -> pb.RestoreLogsResponse:
        return pb.RestoreLogsResponse(new_count=await self._archive.restore(request.logs))

    async def rebuild_game_lists(
        self, request: pb.RebuildGameListsRequest, caller: Caller
    ) -> pb.RebuildGameListsResponse:
        count, damaged, token = await self._archive.relist_after(last_id_in(request.page_token))
        return pb.RebuildGameListsResponse(game_count=count, damaged_game_ids=damaged, next_page_token=token)

    async def sign_statement(
        self, request: pb.SignStatementRequest, caller: Caller
    ) -> pb.SignStatementResponse:
        signature = self._seal_key.sign(STATEMENT + request.statement.encode())
        return pb.SignStatementResponse(seal=Seal(key_id=self._seal_key.public.key_id, signature=signature))
