"""AccountInternalService."""

from datetime import UTC

from t3hex.v1 import account_internal_pb2 as pb
from t3hex_account.sign_ins import SignIns
from t3hex_runtime.callers import STRANGER, Caller
from t3hex_runtime.keyring import Keyring


class InternalHandlers:
    def __init__(self, sign_ins: SignIns, keys: Keyring, token_seconds: float) -> None:
        self._sign_ins = sign_ins
        self._keys = keys
        self._token_seconds = token_seconds

    async def get_access_rules(
        self, request: pb.GetAccessRulesRequest, caller: Caller = STRANGER
    ) -> pb.GetAccessRulesResponse:
        since = request.since_time.ToDatetime(UTC) if request.HasField("since_time") else None
        now, ended = await self._sign_ins.ended_since(since, self._token_seconds)
        # Twice the lifetime, so that a token that has only just expired is refused as that, and not as forged.
        keys = [key.private.public.raw for key in self._keys.honoured(2 * self._token_seconds)]
        rules = pb.GetAccessRulesResponse(token_keys=keys, ended_sign_in_ids=ended)
        rules.read_time.FromDatetime(now)
        return rules
