"""Turns refusals into gRPC statuses."""

from typing import Any, NoReturn, TypeVar

import grpc
from google.rpc.error_details_pb2 import ErrorInfo, RetryInfo
from google.rpc.status_pb2 import Status
from grpc_status import rpc_status

from t3hex.client.rpc.transport import ERROR_DOMAIN, MAX_REQUEST_BYTES
from t3hex.refusals import Reason, Refusal
from t3hex.times import duration
from t3hex_runtime.errors import Outage
from t3hex_runtime.telemetry.logs import log

Context = grpc.aio.ServicerContext[Any, Any]
Data = TypeVar("Data", bytes, bytearray)


def as_refusal(error: Exception) -> Refusal:
    """Returns the refusal to send for an error. Any other exception is a bug, and is logged."""
    if isinstance(error, Outage):
        log.warning("a call was refused in an outage", cause=repr(error.cause))
    if isinstance(error, Refusal):
        return error
    log.error("a call failed", exc_info=error)
    return Refusal(Reason.SERVER_FAULT, "The server has a fault, which is now in its log.")


def status_code(refusal: Refusal) -> grpc.StatusCode:
    """A reason from a newer service may be unknown here, and then keeps the code that it arrived with."""
    known = Reason.__members__.get(refusal.reason)
    return grpc.StatusCode[known.status if known else refusal.status or "UNKNOWN"]


def status_of(refusal: Refusal) -> Status:
    status = Status(code=status_code(refusal).value[0], message=refusal.message)
    info = ErrorInfo(reason=refusal.reason, domain=ERROR_DOMAIN, metadata=refusal.details)
    status.details.add().Pack(info)
    if (seconds := refusal.retry_seconds) is not None:
        status.details.add().Pack(RetryInfo(retry_delay=duration(round(seconds * 1000))))
    return status


async def refuse(context: Context, refusal: Refusal) -> NoReturn:
    status = rpc_status.to_status(status_of(refusal))
    await context.abort(status.code, status.details, status.trailing_metadata)


def require_small(request: Data) -> Data:
    if len(request) > MAX_REQUEST_BYTES:
        message = f"The request is {len(request):,} bytes, and the limit is {MAX_REQUEST_BYTES:,}."
        raise Refusal(Reason.MESSAGE_TOO_LARGE, message)
    return request
