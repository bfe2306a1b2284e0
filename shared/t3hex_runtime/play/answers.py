"""`PlayAnswer`s as protobuf, joined from the parts that `game` has already encoded."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Protocol

from t3hex.refusals import Refusal
from t3hex.v1 import game_pb2 as pb
from t3hex.v1.batch_pb2 import Answer, EncodedUpdate
from t3hex.wire import field
from t3hex_runtime.rpc.statuses import status_code

_ANSWER = field(pb.PlayResponse, "answers")
_KINDS = {kind: field(pb.PlayAnswer, kind) for kind in ("moved", "resigned", "update")}
_RESULT_GAME, _RESULT_RECEIPT = field(pb.MakeMoveResponse, "game"), field(pb.MakeMoveResponse, "receipt")
_UPDATE_GAME, _UPDATE_EVENT = field(pb.GameUpdate, "game"), field(pb.GameUpdate, "events")


class Update:
    """An `EncodedUpdate`, read once for all of its watchers. `json` is for the encoding that writes it."""

    __slots__ = ("events", "first_number", "game", "json", "over")

    def __init__(self, update: EncodedUpdate) -> None:
        self.first_number, self.over = update.first_number, update.over
        self.game, self.events = update.game, update.events[:]
        self.json = b""


class Encoding(Protocol):
    """Each method but `response` encodes one `PlayAnswer`."""

    is_json: bool

    def result(self, tag: int, kind: str, answer: Answer) -> bytes:
        """`kind` is "moved" or "resigned"."""

    def update(self, tag: int, update: Update) -> bytes: ...

    def answer(self, answer: pb.PlayAnswer) -> bytes: ...

    def response(self, answers: Sequence[bytes]) -> bytes: ...


class Protobuf:
    is_json = False

    def result(self, tag: int, kind: str, answer: Answer) -> bytes:
        return _ANSWER(_encoded_tag(tag) + _KINDS[kind](encoded_result(answer)))

    def update(self, tag: int, update: Update) -> bytes:
        return _ANSWER(_encoded_tag(tag) + _KINDS["update"](encoded_update(update)))

    def answer(self, answer: pb.PlayAnswer) -> bytes:
        return _ANSWER(answer.SerializeToString())

    def response(self, answers: Sequence[bytes]) -> bytes:
        return b"".join(answers)


@lru_cache(4096)
def _encoded_tag(tag: int) -> bytes:
    return pb.PlayAnswer(tag=tag).SerializeToString()


PROTOBUF = Protobuf()

Tag = tuple[int, Encoding]
"""A request's tag, and the encoding in which it came and is answered."""


def encoded_result(answer: Answer) -> bytes:
    """A `MakeMoveResponse` or a `ResignResponse`, which have the same fields."""
    return _RESULT_GAME(answer.game) + _RESULT_RECEIPT(answer.receipt)


def encoded_update(update: Update) -> bytes:
    """A `GameUpdate`."""
    return _UPDATE_GAME(update.game) + b"".join(map(_UPDATE_EVENT, update.events))


def refusal_message(refusal: Refusal) -> pb.Refusal:
    code = status_code(refusal).value[0]
    return pb.Refusal(code=code, reason=refusal.reason, message=refusal.message, metadata=refusal.details)


class ReplicaRefusal(Refusal):
    """A refusal that a `game` replica gave, and has already counted."""


def refusal_in(message: pb.Refusal) -> Refusal:
    return ReplicaRefusal(message.reason, message.message, message.metadata)
