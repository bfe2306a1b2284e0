"""GameAdminService."""

from collections.abc import Callable

from t3hex.log.commands import Abort
from t3hex.log.events import Instant
from t3hex.log.seals import STATEMENT
from t3hex.log.views import game_view
from t3hex.refusals import Reason, Refusal
from t3hex.times import timestamp
from t3hex.v1 import game_admin_pb2 as pb
from t3hex.v1.events_pb2 import Seal
from t3hex.v1.game_pb2 import GAME_STATUS_ABORTED, Game
from t3hex_game.api.reasons import checked_reason
from t3hex_game.commands.lanes import Lanes
from t3hex_game.commands.voider import Voider
from t3hex_game.ledger.sequencer import Sequencer
from t3hex_game.sites.webhooks import Webhooks
from t3hex_game.storage.archive import Archive
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.auth.keyring import Keyring
from t3hex_runtime.rpc.paging import last_id_in


class AdminHandlers:
    def __init__(
        self,
        lanes: Lanes,
        archive: Archive,
        voider: Voider,
        sequencer: Sequencer,
        webhooks: Webhooks,
        seal_keys: Keyring,
        dice_keys: Keyring,
        now: Callable[[], Instant],
    ) -> None:
        self._lanes = lanes
        self._archive = archive
        self._voider = voider
        self._sequencer = sequencer
        self._webhooks = webhooks
        self._seal_keys = seal_keys
        self._dice_keys = dice_keys
        self._now = now

    async def abort_game(self, request: pb.AbortGameRequest, caller: Caller) -> pb.AbortGameResponse:
        try:
            step = await self._lanes.carry_out(request.game_id, Abort())
        except Refusal as refusal:
            unreadable = refusal.reason in (Reason.SERVER_FAULT, Reason.GAME_NOT_FOUND)
            if not (unreadable and await self._archive.abort_damaged(request.game_id)):
                raise
            if refusal.reason == Reason.GAME_NOT_FOUND:  # Not even its first event is sound.
                return pb.AbortGameResponse(game=Game(game_id=request.game_id, status=GAME_STATUS_ABORTED))
            step = await self._lanes.carry_out(request.game_id, Abort())
        return pb.AbortGameResponse(game=game_view(step))

    async def void_game(self, request: pb.VoidGameRequest, caller: Caller) -> pb.VoidGameResponse:
        return pb.VoidGameResponse(
            ruling=await self._voider.void(request.game_id, checked_reason(request.reason))
        )

    async def declare_restore(
        self, request: pb.DeclareRestoreRequest, caller: Caller
    ) -> pb.DeclareRestoreResponse:
        kept = request.kept_count if request.HasField("kept_count") else None
        return pb.DeclareRestoreResponse(
            kept_count=await self._sequencer.declare_restore(checked_reason(request.reason), kept)
        )

    async def rotate_seal_key(
        self, request: pb.RotateSealKeyRequest, caller: Caller
    ) -> pb.RotateSealKeyResponse:
        return pb.RotateSealKeyResponse(**(await self._seal_keys.rotate()).announcement())

    async def rotate_dice_key(
        self, request: pb.RotateDiceKeyRequest, caller: Caller
    ) -> pb.RotateDiceKeyResponse:
        return pb.RotateDiceKeyResponse(**(await self._dice_keys.rotate()).announcement())

    async def list_logs(self, request: pb.ListLogsRequest, caller: Caller) -> pb.ListLogsResponse:
        read_time = timestamp(self._now())
        logs, over, token = await self._archive.logs_after(last_id_in(request.page_token))
        return pb.ListLogsResponse(
            logs=logs,
            next_page_token=token,
            read_time=read_time,
            listed_as_over=[game_id for game_id in over if over[game_id]],
            listed_as_live=[game_id for game_id in over if not over[game_id]],
        )

    async def restore_logs(self, request: pb.RestoreLogsRequest, caller: Caller) -> pb.RestoreLogsResponse:
        new_count, skipped = await self._archive.restore(request.logs)
        return pb.RestoreLogsResponse(new_count=new_count, skipped=skipped)

    async def rebuild_game_lists(
        self, request: pb.RebuildGameListsRequest, caller: Caller
    ) -> pb.RebuildGameListsResponse:
        count, damaged, token = await self._archive.relist_after(last_id_in(request.page_token))
        return pb.RebuildGameListsResponse(game_count=count, damaged_game_ids=damaged, next_page_token=token)

    async def sign_statement(
        self, request: pb.SignStatementRequest, caller: Caller
    ) -> pb.SignStatementResponse:
        key = self._seal_keys.current.private
        signature = key.sign(STATEMENT + request.statement.encode())
        return pb.SignStatementResponse(seal=Seal(key_id=key.public.key_id, signature=signature))

    async def set_webhook(self, request: pb.SetWebhookRequest, caller: Caller) -> pb.SetWebhookResponse:
        secret = await self._webhooks.set(request.site, request.url, new_secret=request.new_secret)
        return pb.SetWebhookResponse(secret=secret)

    async def list_webhooks(self, request: pb.ListWebhooksRequest, caller: Caller) -> pb.ListWebhooksResponse:
        return pb.ListWebhooksResponse(webhooks=await self._webhooks.all())
