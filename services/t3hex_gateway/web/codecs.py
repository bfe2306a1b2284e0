"""Messages as JSON or binary, for Connect. A request that cannot be read is refused as it is over gRPC."""

import json
from abc import ABC, abstractmethod
from typing import Any

from google.protobuf import json_format
from google.protobuf.message import DecodeError, Message

from t3hex.refusals import Reason, Refusal
from t3hex_gateway.web.errors import connect_error
from t3hex_runtime.rpc.statuses import require_small, status_of

_LONGEST_COMPLAINT = 300


def unreadable(message_name: str, error: Exception) -> Refusal:
    cause = ascii(str(error).partition("\n")[0][:_LONGEST_COMPLAINT])[1:-1].rstrip(".")
    return Refusal(Reason.BAD_REQUEST, f"The request is not a valid {message_name}: {cause}.")


class _Codec(ABC):
    @abstractmethod
    def _read(self, data: bytes, message: Message) -> None: ...

    def decode(self, data: bytes | bytearray, message_class: type[Any]) -> Any:
        message = message_class()
        try:
            self._read(require_small(bytes(data)), message)
        except Refusal as refusal:
            raise connect_error(status_of(refusal)) from None
        except (DecodeError, json_format.ParseError, ValueError) as error:
            raise connect_error(status_of(unreadable(message.DESCRIPTOR.name, error))) from None
        return message


class Json(_Codec):
    """The JSON codec. It refuses unknown fields, since a misspelt one could silently start the wrong game."""

    def name(self) -> str:
        return "json"

    def encode(self, message: Message) -> bytes:
        fields = json_format.MessageToDict(message, always_print_fields_with_no_presence=True)
        return json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode()

    def _read(self, data: bytes, message: Message) -> None:
        if not data.lstrip().startswith(b"{"):
            raise ValueError("it must be a JSON object, such as {}")
        json_format.Parse(data, message)


class Binary(_Codec):
    def name(self) -> str:
        return "proto"

    def encode(self, message: Message) -> bytes:
        return message.SerializeToString()

    def _read(self, data: bytes, message: Message) -> None:
        message.ParseFromString(data)
