"""Ports for the launcher's children."""

import errno
import random
import socket
from pathlib import Path
from typing import NamedTuple

from t3hex_runtime.errors import StartError

HOST, EVERY_HOST = "127.0.0.1", "0.0.0.0"

_handed_out: set[int] = set()


class Endpoint(NamedTuple):
    """Where to listen. An IPv6 host is in brackets."""

    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"

    @property
    def from_here(self) -> "Endpoint":
        """The address that this machine dials."""
        return Endpoint(HOST, self.port) if self.host in (EVERY_HOST, "[::]") else self


def free_endpoint() -> Endpoint:
    return Endpoint(HOST, free_port())


def free_port() -> int:
    """Picks a free port outside the ephemeral range, so no outgoing connection takes it during a restart."""
    ephemeral = _ephemeral_range()
    lasting = [*range(10_000, ephemeral.start), *range(max(10_000, ephemeral.stop), 65_536)]
    # Some machines are tuned to make every port ephemeral, and then any port is as good as another.
    choices = lasting or ephemeral
    # Random, so that launchers starting together don't all reach for the same one, whatever their seed.
    draw = random.SystemRandom()
    for _ in range(1000):
        port = draw.choice(choices)
        if port not in _handed_out and why_unusable(port) is None:
            _handed_out.add(port)
            return port
    raise StartError(f"No free port was found on {HOST}. Check that this program may listen there.")


def require_free(endpoint: Endpoint, option: str) -> None:
    if reason := why_unusable(endpoint.port, endpoint.host):
        raise StartError(f"Port {endpoint.port} {reason}. Choose another with {option}.")
    _handed_out.add(endpoint.port)


def why_unusable(port: int, host: str = HOST) -> str | None:
    if not 0 < port < 65_536:
        return "is not between 1 and 65535"
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
        # As servers do, so that the closed connections of an earlier run don't count.
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((host.strip("[]"), port))
        except OSError as error:
            in_use = error.errno == errno.EADDRINUSE
            return "is already in use" if in_use else f"can't be opened on {host} ({error.strerror})"
    return None


def _ephemeral_range() -> range:
    try:
        low, high = Path("/proc/sys/net/ipv4/ip_local_port_range").read_text().split()
    except OSError:
        return range(32_768, 65_536)
    return range(int(low), int(high) + 1)
