"""Refusals as gRPC statuses."""

from typing import Any, NoReturn

import grpc
from google.rpc.error_details_pb2 import ErrorInfo, RetryInfo
from google.rpc.status_pb2 import Status

from t3hex.client.rpc.transport import ERROR_DOMAIN, MAX_REQUEST_BYTES, STATUS_DETAILS
from t3hex.refusals import Reason, Refusal
from t3hex.times import duration
from t3hex_runtime.errors import Outage
from t3hex_runtime.telemetry.logs import log

Context = grpc.aio.ServicerContext[Any, Any]


def as_refusal(error: Exception) -> Refusal:
    """What the caller is told of an error. Anything but a refusal is a bug, and goes to the log."""
    if isinstance(error, Outage):
        log.warning("a call was refused in an outage", cause=repr(error.cause))
    if isinstance(error, Refusal):
        return error
    log.error("a call failed", exc_info=error)
    return Refusal(Reason.SERVER_FAULT, "The server has a fault, which is now in its log.")


def status_code(refusal: Refusal) -> grpc.StatusCode:
    """A reason that is passed on from a newer service may be unknown here."""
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
    details = status_of(refusal).SerializeToString()
    await context.abort(status_code(refusal), refusal.message, ((STATUS_DETAILS, details),))


def require_small(request: bytes) -> bytes:
    if len(request) > MAX_REQUEST_BYTES:
        message = f"The request is {len(request):,} bytes, and the limit is {MAX_REQUEST_BYTES:,}."
        raise Refusal(Reason.MESSAGE_TOO_LARGE, message)
    return request
