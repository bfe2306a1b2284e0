"""LedgerService."""

from t3hex.ledger.files import LOGS
from t3hex.v1 import ledger_pb2 as pb
from t3hex_game.ledger.reader import Reader
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.limits.admission import Admission

_CALLS_FOR_LOGS = 20  # What a bundle of logs counts as, against the caller's limit.


class LedgerHandlers:
    def __init__(self, reader: Reader, admission: Admission) -> None:
        self._reader = reader
        self._admission = admission

    async def read_ledger_file(
        self, request: pb.ReadLedgerFileRequest, caller: Caller
    ) -> pb.ReadLedgerFileResponse:
        if request.path.startswith(LOGS) and not caller.operator:
            await self._admission.count(caller, _CALLS_FOR_LOGS)
        return pb.ReadLedgerFileResponse(content=await self._reader.file(request.path))
