"""Many two-way streams as the lines of one. gRPC charges for each message, and a trunk's carry many lines'."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator

from t3hex.client.rpc.transport import refusal_in
from t3hex.refusals import Reason, Refusal
from t3hex.v1.trunk_pb2 import CarryRequest, Frame
from t3hex.wire import field
from t3hex_runtime.loops import wait_and_clear

# A line may have messages of this weight unread, so one that stalls holds up no other.
_WINDOW = 64 * 1024
_EMPTY_WEIGHT = 256
_BYTES_PER_MESSAGE = 1024 * 1024

_FRAME = field(CarryRequest, "frames")  # A `CarryResponse` has the same field.


class Trunk:
    """Either end of a trunk."""

    def __init__(self) -> None:
        self.lines: dict[int, Line] = {}
        self._unsent: deque[bytes] = deque()
        self._to_send = asyncio.Event()

    def open(self, number: int) -> "Line":
        line = self.lines[number] = Line(self, number)
        return line

    def send(self, frame: Frame) -> None:
        self._unsent.append(_FRAME(frame.SerializeToString()))
        self._to_send.set()

    def deliver(self, frame: Frame) -> None:
        if line := self.lines.get(frame.line):
            line.take(frame)

    async def next_message(self) -> bytes:
        while not self._unsent:
            await wait_and_clear(self._to_send)
        message = bytearray()
        while self._unsent and len(message) < _BYTES_PER_MESSAGE:
            message += self._unsent.popleft()
        return bytes(message)


class Line:
    def __init__(self, trunk: Trunk, number: int) -> None:
        self._trunk = trunk
        self._number = number
        self._room = _WINDOW
        self._credited = asyncio.Event()
        self._unread: list[bytes] = []
        self._uncredited = 0
        self._arrived = asyncio.Event()
        self._ended = False
        self._failure: Exception | None = None

    async def write(self, message: bytes) -> None:
        while self._room <= 0:
            await wait_and_clear(self._credited)
        self._room -= len(message) + _EMPTY_WEIGHT
        self._trunk.send(Frame(line=self._number, message=message))

    def finish(self, status: bytes = b"") -> None:
        self._trunk.send(Frame(line=self._number, status=status))

    async def messages(self) -> AsyncGenerator[bytes]:
        weight_read = 0
        while self._unread or not self._ended:
            if not self._unread:
                await wait_and_clear(self._arrived)
            messages, self._unread = self._unread, []
            for message in messages:
                yield message
                if (weight_read := weight_read + len(message) + _EMPTY_WEIGHT) >= _WINDOW // 2:
                    self._trunk.send(Frame(line=self._number, credit=weight_read))
                    self._uncredited, weight_read = self._uncredited - weight_read, 0
        if self._failure:
            raise self._failure

    def take(self, frame: Frame) -> None:
        match frame.WhichOneof("kind"):
            case "message":
                if self._uncredited >= _WINDOW:
                    raise Refusal(Reason.BAD_REQUEST, "A line has sent more than it had credit for.")
                self._unread.append(message := frame.message)
                self._uncredited += len(message) + _EMPTY_WEIGHT
                self._arrived.set()
            case "credit":
                self._room += frame.credit
                self._credited.set()
            case "status":
                self.end(refusal_in(frame.status))

    def end(self, failure: Exception | None) -> None:
        """Its reader is given what has arrived, and then this."""
        if not self._ended:
            self._ended, self._failure = True, failure
            self._arrived.set()
