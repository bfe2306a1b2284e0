"""A simulated browser tab: a guest, and one WebSocket that carries `Play` as JSON."""

import json
from collections.abc import Callable
from functools import cache
from http import HTTPStatus
from itertools import count
from typing import Any

from picows import WSError, WSFrame, WSListener, WSMsgType, WSTransport, ws_connect

from t3hex.client.identity import Identity
from t3hex.client.keychain import Keychain
from t3hex.client.rpc.connection import Connection
from t3hex.client.rpc.http import http_client
from t3hex.refusals import Reason, Refusal

Json = dict[str, Any]

_PATH = "/t3hex.v1.GameService/Play"
_ACCEPT = "/t3hex.v1.MatchmakerService/AcceptChallenge"
_shared_client = cache(http_client)
_HEARTBEAT = b'{"heartbeat":{}}'
_CLOSED = {"refused": {"reason": Reason.UNAVAILABLE, "message": "The WebSocket has closed.", "metadata": {}}}


class Tab:
    """It signs in by `connection`, which all tabs share."""

    def __init__(self, connection: Connection, web_url: str) -> None:
        self.identity = Identity(connection, Keychain(None, connection.server), lambda: None)
        self._web_url = web_url.rstrip("/")
        self._url = self._web_url.replace("http", "ws", 1) + _PATH
        self._socket: _Socket | None = None
        self._token = ""

    async def connect(self) -> "_Socket":
        """Returns the socket, having opened it or renewed its token if need be."""
        token = (await self.identity.tokens()).access_token
        if self._socket is None or self._socket.transport.is_disconnected:
            self._socket = await _connect(self._url)
            self._socket.write({"accessToken": token})
            self._socket.write({"heartbeat": {}})
        elif token != self._token:
            self._socket.write({"accessToken": token})
        self._token = token
        return self._socket

    async def send(self, request: Json, inbox: Callable[[Json], object]) -> int:
        """Sends a `PlayRequest`, and returns its tag. `inbox` gets each answer."""
        socket = await self.connect()
        socket.inboxes[tag := next(socket.tags)] = inbox
        socket.write({"tag": tag, **request})
        return tag

    def stop(self, tag: int) -> None:
        if self._socket is not None and tag in self._socket.inboxes:
            del self._socket.inboxes[tag]
            self._socket.write({"tag": tag, "stopWatch": {}})

    async def accept(self, code: str) -> None:
        headers = [*await self.identity.authorise(), ("content-type", "application/json")]
        try:
            response = await _shared_client().post(
                self._web_url + _ACCEPT, dict(headers), json.dumps({"code": code}).encode()
            )
            answer = json.loads(response.content)
            if response.status != HTTPStatus.OK:
                info = answer["details"][0]["debug"]
                raise Refusal(info["reason"], answer["message"], info.get("metadata"))
        except Refusal:
            raise
        except Exception as error:
            raise Refusal(
                Reason.UNAVAILABLE, f"No t3hex server answers at {self._web_url}: {error}"
            ) from None

    async def close(self) -> None:
        if self._socket is not None:
            self._socket.transport.disconnect(graceful=False)


def accepted(answer: Json) -> Json:
    if refused := answer.get("refused"):
        raise Refusal(refused["reason"], refused["message"], refused["metadata"])
    return answer


class _Socket(WSListener):
    def __init__(self) -> None:
        self.tags = count(1)
        self.inboxes: dict[int, Callable[[Json], object]] = {}
        self._last_answer: Json = _CLOSED

    def write(self, message: Json) -> None:
        self.transport.send(WSMsgType.TEXT, json.dumps(message).encode())

    def on_ws_connected(self, transport: WSTransport) -> None:
        self.transport = transport

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        if frame.msg_type is WSMsgType.CLOSE:
            transport.disconnect()
        elif frame.msg_type is WSMsgType.TEXT:
            for answer in json.loads(frame.get_payload_as_utf8_text())["answers"]:
                if "heartbeat" in answer:
                    transport.send(WSMsgType.TEXT, _HEARTBEAT)
                elif not (tag := answer["tag"]):
                    self._last_answer = answer
                elif inbox := self.inboxes.get(tag):
                    if not ("update" in answer or "waiting" in answer):
                        del self.inboxes[tag]
                    inbox(answer)

    def on_ws_disconnected(self, transport: WSTransport) -> None:
        while self.inboxes:
            self.inboxes.popitem()[1](self._last_answer)


async def _connect(url: str) -> _Socket:
    socket = _Socket()
    try:
        await ws_connect(lambda: socket, url, read_buffer_init_size=4096)
    except (TimeoutError, OSError, WSError) as error:
        raise Refusal(Reason.UNAVAILABLE, f"No t3hex server answers at {url}: {error}") from None
    return socket
