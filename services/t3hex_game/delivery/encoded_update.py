"""Serializes the messages for a step. They all hold the same view of the game, which is encoded once."""

from t3hex.log.game_log import Step
from t3hex.log.views import encoded_view, receipt
from t3hex.v1 import game_pb2 as pb
from t3hex.v1.game_internal_pb2 import PublishedEvent
from t3hex.wire import field

_ANSWER_GAME, _ANSWER_RECEIPT = field(pb.MakeMoveResponse, "game"), field(pb.MakeMoveResponse, "receipt")
_UPDATE_GAME, _UPDATE_EVENT = field(pb.GameUpdate, "game"), field(pb.GameUpdate, "events")
_EVENT_GAME, _EVENT_ENTRY = field(PublishedEvent, "game"), field(PublishedEvent, "entries")


class EncodedUpdate:
    __slots__ = ("_game", "_whole_update", "step")

    def __init__(self, step: Step) -> None:
        self.step = step
        self._game = encoded_view(step)
        self._whole_update = b""

    def answer(self) -> bytes:
        """A `MakeMoveResponse` or a `ResignResponse`, which have the same fields."""
        return _ANSWER_GAME(self._game) + _ANSWER_RECEIPT(receipt(self.step).SerializeToString())

    def update(self, number: int) -> bytes:
        """A `GameUpdate` with the step's events from this number on."""
        if skipped := number - self.step.first_number:
            return self._update(skipped)
        self._whole_update = self._whole_update or self._update(0)
        return self._whole_update

    def event_and_notification(self, traceparent: str) -> tuple[bytes, bytes]:
        """A `PublishedEvent` for the streams, and a notification for the game's channel.

        A notification is the step's last number, a space, and the `PublishedEvent` without its game. So a replica
        that has the step already need not decode it.
        """
        encoded = PublishedEvent(traceparent=traceparent).SerializeToString() if traceparent else b""
        for entry in self.step.entries:
            encoded += _EVENT_ENTRY(entry.message().SerializeToString())
        return encoded + _EVENT_GAME(self._game), b"%d %b" % (self.step.last_number, encoded)

    def _update(self, skipped: int) -> bytes:
        encoded = _UPDATE_GAME(self._game)
        for entry in self.step.entries[skipped:]:
            encoded += _UPDATE_EVENT(entry.event)
        return encoded
