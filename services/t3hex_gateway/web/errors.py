"""gRPC statuses as Connect errors."""

from base64 import b64encode
from typing import Any

from connectrpc.code import Code
from connectrpc.errors import ConnectError, ErrorDetail
from google.protobuf import any_pb2, json_format
from google.rpc import code_pb2
from google.rpc.status_pb2 import Status
from protobuf import wkt

from t3hex.refusals import Refusal
from t3hex_runtime.rpc.statuses import status_of


def connect_error(status: Status) -> ConnectError:
    code = Code[code_pb2.Code.Name(status.code).replace("CANCELLED", "CANCELED")]
    return ConnectError(code, status.message, map(_ReadableDetail, status.details))


def error_json(refusal: Refusal) -> dict[str, object]:
    """Returns a refusal as connectrpc would send it, for a request that never reaches connectrpc."""
    status = status_of(refusal)
    details = [
        {
            "type": detail.TypeName(),
            "value": b64encode(detail.value).decode().rstrip("="),
            "debug": {
                name: value for name, value in json_format.MessageToDict(detail).items() if name != "@type"
            },
        }
        for detail in status.details
    ]
    return {"code": code_pb2.Code.Name(status.code).lower(), "message": status.message, "details": details}


class _ReadableDetail(ErrorDetail):
    """connectrpc adds `debug`, the detail as JSON, only for messages of its own protobuf runtime."""

    def __init__(self, packed: any_pb2.Any) -> None:
        super().__init__(wkt.Any(type_url=packed.type_url, value=packed.value))
        self._fields = wkt.Struct.from_json(json_format.MessageToJson(packed))
        del self._fields.fields["@type"]

    def value(self, _registry: object = None) -> Any:
        return self._fields
