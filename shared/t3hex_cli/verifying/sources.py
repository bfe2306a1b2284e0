"""Where a verifier reads from: a server's web port, or a mirror of its ledger in a folder."""

import asyncio
import re
from collections.abc import AsyncIterator
from functools import partial
from http import HTTPStatus
from pathlib import Path

from google.protobuf.message import DecodeError

from t3hex.client.rpc.http import http_client
from t3hex.client.rpc.retries import Retries
from t3hex.refusals import Reason, Refusal, quoted, try_later
from t3hex.v1.rating_pb2 import ListStandingsRequest, ListStandingsResponse, Standing

_URL = re.compile(r"(https?://[^\s?#]+?)(/ledger(/checkpoint)?)?/*", re.IGNORECASE)
_PATIENCE_SECONDS = 10
_CALL_SECONDS = 60
_NO_RATINGS = f'"{Reason.BOARD_NOT_OFFERED}"'.encode()


class Server:
    def __init__(self, url: str) -> None:
        if (match := _URL.fullmatch(url.strip())) is None:
            message = (
                f"{quoted(url)} is not a web address such as https://hex.example, nor a folder or a file."
            )
            raise Refusal(Reason.BAD_REQUEST, message)
        self.url = match[1]
        self._client = http_client()

    async def fetch(self, path: str) -> bytes:
        """A file that the server does not have is empty, which fails whatever check needs it."""
        return await self._request(f"/ledger/{path}")

    async def standings(self, size: int, *, unlisted: bool) -> AsyncIterator[Standing]:
        """A board that the server does not rate has none."""
        request = ListStandingsRequest(size=size, page_size=200, unlisted=unlisted)
        while True:
            answer = await self._request("/t3hex.v1.RatingService/ListStandings", request.SerializeToString())
            try:
                page = ListStandingsResponse.FromString(answer)
            except DecodeError:
                raise Refusal(Reason.BAD_RECORD, f"{self.url} does not serve its leaderboard.") from None
            for standing in page.standings:
                yield standing
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    async def _request(self, path: str, body: bytes | None = None) -> bytes:
        return await Retries(_PATIENCE_SECONDS).of(partial(self._once, self.url + path, body))

    async def _once(self, url: str, body: bytes | None) -> bytes:
        try:
            async with asyncio.timeout(_CALL_SECONDS):
                headers = {"content-type": "application/proto"}
                response = await (
                    self._client.get(url) if body is None else self._client.post(url, headers, body)
                )
        except Exception as error:
            raise Refusal(
                Reason.UNAVAILABLE, f"{self.url} does not answer: {error or 'it timed out'}"
            ) from None
        if response.status == HTTPStatus.OK:
            return response.content
        if response.status == HTTPStatus.NOT_FOUND and body is None:
            return b""
        if response.status == HTTPStatus.BAD_REQUEST and _NO_RATINGS in response.content:
            return b""
        message = f"{url} answers with HTTP {response.status}: {quoted(response.content.decode(errors='replace'), 120)}"
        if response.status == HTTPStatus.TOO_MANY_REQUESTS:
            raise try_later(Reason.RATE_LIMITED, message, 1)
        raise Refusal(Reason.UNAVAILABLE if response.status >= 500 else Reason.BAD_REQUEST, message)


class Folder:
    """The same files as a server has under `/ledger/`."""

    def __init__(self, path: Path) -> None:
        self.path = path

    async def fetch(self, path: str) -> bytes:
        return (self.path / path).read_bytes() if self.has(path) else b""

    def has(self, path: str) -> bool:
        return (self.path / path).is_file()

    def write(self, path: str, data: bytes) -> None:
        (file := self.path / path).parent.mkdir(parents=True, exist_ok=True)
        (draft := self.path / "draft").write_bytes(data)
        draft.replace(file)
