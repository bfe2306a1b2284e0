"""Sets up every gRPC channel, and turns a failed call into a refusal."""

import os
import re
import socket
from contextlib import suppress
from functools import partial
from pathlib import Path

import grpc
from google.protobuf.message import DecodeError
from google.rpc.error_details_pb2 import ErrorInfo
from google.rpc.status_pb2 import Status
from grpc_status import rpc_status

from t3hex.client.rpc.channels import RenewingChannel
from t3hex.refusals import Reason, Refusal, quoted

DEFAULT_PORT = 7733
DEFAULT_SERVER = f"127.0.0.1:{DEFAULT_PORT}"
MAX_REQUEST_BYTES = 64 * 1024
ERROR_DOMAIN = "t3hex"
STATUS_DETAILS = "grpc-status-details-bin"  # The trailer in which grpcio-status puts an encoded `Status`.

Metadata = tuple[tuple[str, str], ...]


def _keepalive(idle_ms: int) -> tuple[tuple[str, int], ...]:
    """Options that ping a connection after `idle_ms` of silence, and detect a dead peer within 10 s."""
    return (
        ("grpc.keepalive_time_ms", idle_ms),
        ("grpc.keepalive_timeout_ms", 10_000 - idle_ms),
        ("grpc.http2.ping_timeout_ms", 10_000 - idle_ms),
        ("grpc.http2.max_pings_without_data", 0),
        # Bandwidth probes would add a ping to nearly every move of a slow game.
        ("grpc.http2.bdp_probe", 0),
    )


# Both ends are set here, because a server drops a client that pings more often than it allows.
SERVER_CHANNEL_OPTIONS = (
    *_keepalive(6_000),  # Later than the client, so that only one end pings.
    ("grpc.http2.min_ping_interval_without_data_ms", 2_000),
    ("grpc.keepalive_permit_without_calls", 1),
    # Clients look up replicas again only when they reconnect. Open streams stay on the old connection.
    ("grpc.max_connection_age_ms", 300_000),
    # Far above MAX_REQUEST_BYTES, because gRPC's own refusal cannot carry a reason.
    ("grpc.max_receive_message_length", 16 * 1024 * 1024),
)
_OPTIONS = (
    *_keepalive(5_000),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
    ("grpc.dns_min_time_between_resolutions_ms", 1_000),
    ("grpc.max_receive_message_length", 64 * 1024 * 1024),
    ("grpc.use_local_subchannel_pool", 1),
)
_SPREAD = ("grpc.lb_policy_name", "round_robin")
# Unlike round_robin, this opens no spare connection when a server retires one that a stream is still using.
_ANY_ONE = ("grpc.service_config", '{"loadBalancingConfig": [{"pick_first": {"shuffleAddressList": true}}]}')
# gRPC would send every connection, even to loopback, through the environment's `https_proxy` or `http_proxy`.
_DIRECT = ("grpc.enable_http_proxy", 0)
_TLS = "tls://"
_HOST_AND_PORT = re.compile(r"([\w.-]+|\[[0-9a-fA-F:.]+\]):([0-9]{1,5})", re.ASCII)
_CODE_NAMES = {code.value[0]: code.name for code in grpc.StatusCode}
# A server's own fault comes with a reason. Without one, INTERNAL and UNKNOWN mean a stream that a proxy
# has reset or cut short, or a write that has met a dead connection.
_TRANSIENT = {"UNAVAILABLE", "DEADLINE_EXCEEDED", "CANCELLED", "INTERNAL", "UNKNOWN"}


def chosen_server(server: str | None) -> str:
    return server or os.environ.get("T3HEX_SERVER") or DEFAULT_SERVER


def is_loopback(host: str) -> bool:
    return host.lower() in {"localhost", "127.0.0.1", "[::1]"}


def split_address(address: str) -> tuple[str, int]:
    match = _HOST_AND_PORT.fullmatch(address.strip().removeprefix(_TLS))
    if match is None or not 0 < int(match[2]) < 65536:
        message = (
            f"{quoted(address)} is not an address. Give HOST:PORT or tls://HOST:PORT, like {DEFAULT_SERVER}."
        )
        raise Refusal(Reason.BAD_REQUEST, message)
    return match[1], int(match[2])


def open_channel(address: str, *, only: str | None = None, spread: bool = True) -> grpc.aio.Channel:
    """Opens a channel to `HOST:PORT`, or to several with commas between, and spreads calls over them.

    After `tls://` the first host is the name that the certificate must have. It is checked against the
    authority in the file `T3HEX_TLS_CA`, or else the default roots. `only` picks one replica, as `IP:PORT`.
    Without `spread`, calls go to any one address for as long as it answers, and may go by an HTTP proxy.
    """
    replicas = [split_address(part) for part in address.split(",")]
    host, port = replicas[0]
    target = f"dns:///{only or f'{host}:{port}'}"
    if len(replicas) > 1 and only is None:
        try:
            target = "ipv4:" + ",".join(f"{socket.gethostbyname(host)}:{port}" for host, port in replicas)
        except OSError as error:
            raise Refusal(Reason.UNAVAILABLE, f"Cannot look up {address}: {error}.") from error
    options: tuple[tuple[str, object], ...] = (*_OPTIONS, _SPREAD if spread else _ANY_ONE)
    if spread or is_loopback(host):
        options = (*options, _DIRECT)
    if not address.strip().startswith(_TLS):
        return RenewingChannel(partial(grpc.aio.insecure_channel, target, options))
    options = (*options, ("grpc.ssl_target_name_override", host.strip("[]")))
    credentials = grpc.ssl_channel_credentials(root_certificates())
    return RenewingChannel(partial(grpc.aio.secure_channel, target, credentials, options))


def root_certificates() -> bytes | None:
    file = os.environ.get("T3HEX_TLS_CA")
    try:
        return Path(file).read_bytes() if file else None
    except OSError as error:
        raise Refusal(Reason.BAD_REQUEST, f"T3HEX_TLS_CA is wrong: {file}: {error.strerror}.") from None


def bearer(token: str) -> Metadata:
    return (("authorization", f"Bearer {token}"),)


def _refusal_of(status: Status | None) -> Refusal | None:
    info = ErrorInfo()
    if status is None or not any(detail.Unpack(info) for detail in status.details):
        return None
    refusal = Refusal(info.reason, status.message, info.metadata)
    refusal.status = _CODE_NAMES.get(status.code, "UNKNOWN")
    return refusal


def refusal_from(error: grpc.aio.AioRpcError) -> Refusal:
    """Returns the refusal that the server sent, or else the one closest to gRPC's own error."""
    with suppress(DecodeError, ValueError):
        if refusal := _refusal_of(rpc_status.from_call(error)):
            return refusal
    details = error.details() or ""
    if error.code() is grpc.StatusCode.RESOURCE_EXHAUSTED and "larger than max" in details:
        return Refusal(Reason.MESSAGE_TOO_LARGE, "The request is far too large.")
    if error.code().name in _TRANSIENT:
        return Refusal(Reason.UNAVAILABLE, "The server cannot be reached just now.", {"cause": details})
    return Refusal(Reason.SERVER_FAULT, f"The call failed with {error.code().name}: {details}")
