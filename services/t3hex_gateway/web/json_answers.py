"""`Play`'s messages as JSON.

protobuf-py converts them, since it takes a fifth of the time of `json_format`. A game is converted once for all
the answers and updates that hold it, and not at all if `game` has sent it as JSON too.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from google.protobuf.descriptor import FileDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet
from protobuf import wkt

from t3hex.v1 import game_pb2 as pb
from t3hex.v1 import matchmaker_pb2, rating_pb2, tournament_pb2
from t3hex.v1.batch_pb2 import Answer
from t3hex_gateway.web.codecs import unreadable
from t3hex_runtime.play.answers import Update

_RECENT = 4096  # Several batches.
_RECENT_SUBSCRIPTIONS = 64
_MOST_BRACKETS = 500  # protobuf-py's parser sets no limit on depth, and would overflow the stack.


def _with_imports(files: Sequence[FileDescriptor]) -> dict[str, FileDescriptorProto]:
    found: dict[str, FileDescriptorProto] = {}
    for file in files:
        found |= _with_imports(file.dependencies)
        found[file.name] = described = FileDescriptorProto.FromString(file.serialized_pb)
        for message in described.message_type:  # Generated Python leaves these names out.
            for field in message.field:
                field.json_name = (
                    file.message_types_by_name[message.name].fields_by_name[field.name].json_name
                )
    return found


_FILES = _with_imports(
    [pb.DESCRIPTOR, matchmaker_pb2.DESCRIPTOR, rating_pb2.DESCRIPTOR, tournament_pb2.DESCRIPTOR]
)
_REGISTRY: Any = wkt.FileDescriptorSet.from_binary(
    FileDescriptorSet(file=_FILES.values()).SerializeToString()
).to_registry()
_read_request = _REGISTRY.message("t3hex.v1.PlayRequest").type.from_json


def _converter(name: str) -> Callable[[bytes], bytes]:
    decode = _REGISTRY.message(name).type.from_binary
    return lambda encoded: decode(encoded).to_json(registry=_REGISTRY, always_emit_implicit=True).encode()


_answer, _receipt, _game, _event = (
    _converter(f"t3hex.v1.{name}") for name in ("PlayAnswer", "Receipt", "Game", "Event")
)
_any = _converter("google.protobuf.Any")


@lru_cache(_RECENT_SUBSCRIPTIONS)
def _current(packed: bytes) -> bytes:
    """A tournament's answer is large, and its followers all get the same one."""
    return _any(packed)


def request_in(text: bytes) -> pb.PlayRequest:
    try:
        if len(text) > _MOST_BRACKETS and text.count(b"[") + text.count(b"{") > _MOST_BRACKETS:
            raise ValueError(f"it has over {_MOST_BRACKETS} lists and objects")
        return pb.PlayRequest.FromString(_read_request(text).to_binary())
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise unreadable("PlayRequest", error) from None


class Json:
    is_json = True

    def __init__(self) -> None:
        self._recent: dict[bytes, bytes] = {}

    def result(self, tag: int, kind: str, answer: Answer) -> bytes:
        fields = tag, kind.encode(), self._game(answer.game, answer.game_json), _receipt(answer.receipt)
        return b'{"tag":%d,"%b":{"game":%b,"receipt":%b}}' % fields

    def update(self, tag: int, update: Update) -> bytes:
        if not update.json:
            fields = self._game(update.game), b",".join(map(_event, update.events))
            update.json = b',"update":{"game":%b,"events":[%b]}}' % fields
        return b'{"tag":%d%b' % (tag, update.json)

    def answer(self, answer: pb.PlayAnswer) -> bytes:
        if answer.HasField("current"):
            return b'{"tag":%d,"current":%b}' % (answer.tag, _current(answer.current.SerializeToString()))
        return _answer(answer.SerializeToString())

    def response(self, answers: Sequence[bytes]) -> bytes:
        return b'{"answers":[%b]}' % b",".join(answers)

    def _game(self, game: bytes, known: bytes = b"") -> bytes:
        if len(self._recent) >= _RECENT:
            self._recent.clear()
        converted = self._recent[game] = known or self._recent.get(game) or _game(game)
        return converted


JSON = Json()
