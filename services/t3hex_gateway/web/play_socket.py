"""One `Play` stream on a WebSocket: its frames, its token, and whether its client is still there."""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass, field

from picows import WSCloseCode, WSFrame, WSListener, WSMsgType, WSTransport

from t3hex.refusals import Reason, Refusal
from t3hex.v1 import game_pb2 as pb
from t3hex_gateway.web.json_answers import JSON, request_in
from t3hex_runtime.play.answers import PROTOBUF, Encoding, refusal_message
from t3hex_runtime.play.handlers import decode_play_request
from t3hex_runtime.play.router import Router
from t3hex_runtime.play.session import OpenFeed, Session
from t3hex_runtime.rpc.statuses import as_refusal, require_small
from t3hex_runtime.rpc.streams import STALLED, OpenStreams

# A client that sends nothing between two heartbeats has gone, so that is noticed within twice this.
_HEARTBEAT_SECONDS = 2.4
# Frames that no rate limit counts, such as pings. Past this many between two heartbeats, reading pauses.
_FREE_FRAMES = 50
_CLOSE_SECONDS = 1
_HEARTBEATS: dict[Encoding, bytes] = {
    encoding: encoding.answer(pb.PlayAnswer(heartbeat=pb.Heartbeat())) for encoding in (JSON, PROTOBUF)
}
_JSON_HEARTBEAT = b'{"heartbeat":{}}'
# A proxy may answer pings for a client that has gone. After one of these commands, only messages count.
_NEED_HEARTBEATS = {"heartbeat", "seek", "challenge", "rematch"}
_TEXT, _BINARY, _CONTINUATION = WSMsgType.TEXT, WSMsgType.BINARY, WSMsgType.CONTINUATION


@dataclass
class Sockets:
    """What all of a gateway's sockets share. Each writes one frame for all that a batch brought it."""

    router: Router
    open_feed: OpenFeed
    streams: OpenStreams
    stall_seconds: float
    _unflushed: list["PlaySocket"] = field(default_factory=list)

    def flush_soon(self, socket: "PlaySocket") -> None:
        if not self._unflushed:
            asyncio.get_running_loop().call_soon(self._flush)
        self._unflushed.append(socket)

    def _flush(self) -> None:
        sockets, self._unflushed = self._unflushed, []
        for socket in sockets:
            socket.flush()


class PlaySocket(WSListener, Session):
    sign_in_id = ""  # `game` tells the session when its sign-in ends.

    def __init__(self, sockets: Sockets, address: str) -> None:
        Session.__init__(self, sockets.router, address, sockets.open_feed)
        self._sockets = sockets
        self._unsent: list[bytes] = []
        self._unsent_encoding: Encoding = JSON
        self._latest_encoding: Encoding = JSON
        self._fragments: tuple[WSMsgType, bytearray] | None = None
        self._reading = True
        self._heard = True
        self._needs_heartbeats = False
        self._free_frames = 0
        self._congested_seconds = 0.0

    def on_ws_connected(self, transport: WSTransport) -> None:
        self._transport = transport
        self._timer = asyncio.get_running_loop().call_later(_HEARTBEAT_SECONDS, self._check_client)
        transport.request.headers.clear()  # They would be kept for as long as the connection.
        self._sockets.streams.add(self)

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        kind = frame.msg_type
        try:
            if kind is WSMsgType.CLOSE:
                self.close()
                transport.disconnect()
            elif self.closed:
                pass
            elif (kind is _TEXT or kind is _BINARY) and frame.fin and self._fragments is None:
                self._on_message(kind, frame.get_payload_as_bytes())
            else:
                self._on_other_frame(frame)
        except Exception as error:
            self.close(as_refusal(error))

    def on_ws_disconnected(self, transport: WSTransport) -> None:
        self.close()
        self._timer.cancel()

    def pause_writing(self) -> None:
        self.congested = True

    def resume_writing(self) -> None:
        self.congested, self._congested_seconds = False, 0
        self.go_on()

    def cut(self, why: tuple[Reason, str]) -> None:
        self.close(Refusal(*why))

    def send(self, encoding: Encoding, answer: bytes) -> None:
        if encoding is not self._unsent_encoding:
            self.flush()
            self._unsent_encoding = encoding
        if not self._unsent:
            self._sockets.flush_soon(self)
        self._unsent.append(answer)

    def flush(self) -> None:
        if answers := self._unsent:
            self._unsent, encoding = [], self._unsent_encoding
            if not (self._transport.is_disconnected or self._transport.is_close_frame_sent):
                self._transport.send(_TEXT if encoding is JSON else _BINARY, encoding.response(answers))

    def on_progress(self) -> None:
        reading = not self.busy and (self._free_frames <= _FREE_FRAMES or self.closed)
        if reading is not self._reading and not (socket := self._transport.underlying_transport).is_closing():
            socket.resume_reading() if reading else socket.pause_reading()
            self._reading, self._heard = reading, True

    def on_close(self, why: Refusal | None) -> None:
        """Reads on for a moment, since closing a socket with unread data could destroy the last frames."""
        self._sockets.streams.discard(self)
        self._timer.cancel()
        if self._transport.is_disconnected:
            return
        if why is None:
            self._transport.send_close(WSCloseCode.OK)
        else:
            self.answer((0, self._latest_encoding), pb.PlayAnswer(refused=refusal_message(why)))
            self.flush()
            passing = why.reason == Reason.UNAVAILABLE
            code = WSCloseCode.TRY_AGAIN_LATER if passing else WSCloseCode.POLICY_VIOLATION
            self._transport.send_close(code, why.reason.encode())
        self.on_progress()
        self._timer = asyncio.get_running_loop().call_later(_CLOSE_SECONDS, self._transport.disconnect, False)

    def _on_message(self, kind: WSMsgType, data: bytes) -> None:
        self._heard = True
        if data == _JSON_HEARTBEAT and self._needs_heartbeats:  # Most messages are this one.
            self._count_free_frame()
            return
        require_small(data)
        if kind is _TEXT and b'"accessToken"' in data and (token := _token_in(data)) is not None:
            self._count_free_frame()
            self.sign_in(f"Bearer {token}")
            return
        if not self.authorization:
            raise Refusal(Reason.TOKEN_MISSING, 'The first frame must be the text {"accessToken": "TOKEN"}.')
        self._latest_encoding = encoding = JSON if kind is _TEXT else PROTOBUF
        request = request_in(data) if kind is _TEXT else decode_play_request(data)
        command = request.WhichOneof("command")
        if command in _NEED_HEARTBEATS and not self._needs_heartbeats:
            self._needs_heartbeats = True
            self.send(encoding, _HEARTBEATS[encoding])
        if command == "heartbeat":
            self._count_free_frame()
            return
        self.receive(request, encoding)
        if self.busy:
            self.on_progress()

    def _on_other_frame(self, frame: WSFrame) -> None:
        self._count_free_frame()
        if (kind := frame.msg_type) is WSMsgType.PING or kind is WSMsgType.PONG:
            self._heard = self._heard or not self._needs_heartbeats
            if kind is WSMsgType.PING:
                self._transport.send_pong(frame.get_payload_as_bytes())
            return
        if (kind is _CONTINUATION) == (self._fragments is None):
            raise Refusal(Reason.BAD_REQUEST, "The fragments of a message are out of order.")
        kind, data = self._fragments = self._fragments or (kind, bytearray())
        data += frame.get_payload_as_memoryview()
        require_small(data)
        if frame.fin:
            self._fragments = None
            self._on_message(kind, bytes(data))

    def _count_free_frame(self) -> None:
        self._free_frames += 1
        if self._free_frames > _FREE_FRAMES:
            self.on_progress()

    def _check_client(self) -> None:
        loop = asyncio.get_running_loop()
        late = loop.time() - self._timer.when() > _HEARTBEAT_SECONDS / 4
        self._timer = loop.call_later(_HEARTBEAT_SECONDS, self._check_client)
        self._congested_seconds += _HEARTBEAT_SECONDS * self.congested
        # A process that runs late may not yet have read what the client sent in time.
        excused = not self._reading or self.congested or late
        if self._congested_seconds - _HEARTBEAT_SECONDS > self._sockets.stall_seconds:
            self.cut(STALLED)
        elif not (self._heard or excused) and not self.authorization:
            self.cut((Reason.TOKEN_MISSING, "No token came in time."))
        elif not (self._heard or excused):
            self.cut((Reason.UNAVAILABLE, "The client did not answer a heartbeat. Connect again."))
        else:
            self._free_frames = 0
            self.on_progress()
            self._heard = False
            if self._needs_heartbeats:
                self.send(self._latest_encoding, _HEARTBEATS[self._latest_encoding])
            elif self.authorization:
                self._transport.send_ping()


def _token_in(text: bytes) -> str | None:
    with suppress(ValueError, RecursionError):
        match json.loads(text):
            case {"accessToken": str(token)} if token.isascii() and token.isprintable():
                return token
            case {"accessToken": _}:
                raise Refusal(Reason.TOKEN_INVALID, "The access token must be text, as it was issued.")
    return None
