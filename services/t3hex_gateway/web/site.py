"""Routes the web port's paths to the API, the ledger or the page, and sets the page's security headers."""

from collections.abc import Sequence
from http import HTTPStatus
from pathlib import Path, PurePosixPath

from starlette.datastructures import MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from t3hex_gateway.heartbeats import PING_PATH
from t3hex_gateway.web import ledger_files
from t3hex_gateway.web.api import PREFIX, Api
from t3hex_gateway.web.ledger_files import LedgerFiles

_PAGE = Path(__file__).parents[1] / "page"
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
)
_PAGE_HEADERS = {
    "content-security-policy": "; ".join(_POLICY),
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    # The files keep their names from one release to the next, so a browser must ask whether they have changed.
    "cache-control": "no-cache",
}
_SDK_HEADERS = {**_PAGE_HEADERS, "access-control-allow-origin": "*"}
_CALL_HEADERS = (
    "authorization",
    "connect-protocol-version",
    "connect-timeout-ms",
    "traceparent",
    "x-user-agent",
)


class Site:
    def __init__(self, api: Api, ledger: LedgerFiles, origins: Sequence[str]) -> None:
        self._ledger = ledger
        self._api: ASGIApp = CORSMiddleware(api, origins, ["POST"], _CALL_HEADERS, max_age=7200)
        self._files: ASGIApp = GZipMiddleware(ExceptionMiddleware(StaticFiles(directory=_PAGE)))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"].startswith(PREFIX):
            await self._api(scope, receive, send)
            return

        if scope["path"].startswith(ledger_files.PREFIX):
            await self._ledger(scope, receive, send)
            return

        if scope["path"] == PING_PATH:
            await Response(status_code=HTTPStatus.NO_CONTENT, headers={"cache-control": "no-store"})(
                scope, receive, send
            )
            return

        async def send_confined(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(
                    _SDK_HEADERS if scope["path"].startswith("/sdk/") else _PAGE_HEADERS
                )
            await send(message)

        # A path that names no file is one of the page's own screens.
        path = scope["path"] if PurePosixPath(scope["path"].rstrip(".")).suffix else "/index.html"
        await self._files({**scope, "path": path}, receive, send_confined)
