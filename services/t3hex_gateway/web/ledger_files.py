"""Serves the ledger as plain files, which any cache may keep and any site may read."""

from http import HTTPStatus

from connectrpc.errors import ConnectError
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import Receive, Scope, Send

from t3hex.ledger.files import CHECKPOINT, KEYS, LOGS
from t3hex.v1 import ledger_pb2 as pb
from t3hex_gateway.web.calls import Call, caller_address
from t3hex_runtime.rpc.methods import FORWARDED_FOR, RpcHandler, service_of

PREFIX = "/ledger/"
[READ_FILE] = service_of(pb).methods

_STATUSES = {"NOT_FOUND": HTTPStatus.NOT_FOUND, "RESOURCE_EXHAUSTED": HTTPStatus.TOO_MANY_REQUESTS}
_HEADERS = {"access-control-allow-origin": "*", "x-content-type-options": "nosniff"}


class LedgerFiles:
    def __init__(self, read_file: RpcHandler, proxy_hops: int) -> None:
        self._read_file = read_file
        self._proxy_hops = proxy_hops

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        response = await self._response(Request(scope), scope["path"].removeprefix(PREFIX))
        response.headers.update({"cache-control": "no-store", **_HEADERS, **response.headers})
        await response(scope, receive, send)

    async def _response(self, request: Request, path: str) -> Response:
        if request.method not in ("GET", "HEAD"):
            return PlainTextResponse("Use GET.\n", HTTPStatus.METHOD_NOT_ALLOWED, {"allow": "GET, HEAD"})
        forwarded = request.headers.getlist(FORWARDED_FOR)
        call = Call(
            self._read_file,
            caller_address(forwarded, request.client.host if request.client else "", self._proxy_hops),
        )
        try:
            answer = await call.answer(pb.ReadLedgerFileRequest(path=path[:200]))
        except ConnectError as error:
            status = _STATUSES.get(error.code.name, HTTPStatus.SERVICE_UNAVAILABLE)
            return PlainTextResponse(
                f"{error.message}\n", status, {} if status == 404 else {"retry-after": "1"}
            )
        content = pb.ReadLedgerFileResponse.FromString(answer).content
        if path in (CHECKPOINT, KEYS):
            return PlainTextResponse(content, headers={"cache-control": "public, max-age=1"})
        # A log can be mended, or gain a void ruling.
        lifetime = "max-age=60" if path.startswith(LOGS) else "max-age=31536000, immutable"
        return Response(
            content, headers={"cache-control": f"public, {lifetime}"}, media_type="application/octet-stream"
        )
