"""The ways by which moves reach this replica, and the time up to which each has shown that it works.

A gateway sends heartbeats on the stream that carries its moves. When one arrives, so has every move that reached the
gateway before it. Times here are `ticks`.
"""

import asyncio
import math

from t3hex_runtime.play.heartbeats import HEARTBEAT_SECONDS, ticks

LATE_MS = HEARTBEAT_SECONDS * 1000 + 50
# After a stall, heartbeats can overtake moves that are still in sockets' buffers.
_CATCH_UP_MS = 90
_DRIFT_MS = 0.1  # How far two machines' clocks may part between heartbeats.
# By when a gateway's clients have noticed that it has gone, and can turn to another.
_SILENT_GATEWAY_MS, _CLOSED_GATEWAY_MS = 10_000, 1_500


class Path:
    def __init__(self) -> None:
        self.proven = -math.inf
        self.patience = _SILENT_GATEWAY_MS
        self._offset = math.inf
        self._held_until = 0.0

    def on_heartbeat(self, sent: float) -> None:
        """`sent` is by the sender's clock, which the quickest heartbeat relates to ours."""
        now = ticks()
        self._offset = min(self._offset + _DRIFT_MS, now - sent)
        if not self._held_until and LATE_MS < now - self.proven < math.inf:
            self._held_until = now + _CATCH_UP_MS
        if now >= self._held_until:
            self.proven, self._held_until = sent + self._offset, 0

    def stalled_ms(self) -> float:
        """For how long a command that arrives now may have been held up."""
        waited = ticks() - self.proven
        return waited if LATE_MS < waited < math.inf else 0

    def close(self) -> None:
        self.patience = _CLOSED_GATEWAY_MS


class Paths:
    def __init__(self) -> None:
        self.own = Path()
        self._gateways: set[Path] = set()

    def on_heartbeat(self, gateway: Path, sent: float) -> None:
        gateway.on_heartbeat(sent)
        self._gateways.add(gateway)

    def stalled_ms(self, gateway: Path | None) -> float:
        return max(self.own.stalled_ms(), gateway.stalled_ms() if gateway else 0)

    def on_slow_database(self, since: float) -> None:
        """Clients' moves may be waiting at their gateways, behind commands that the database has held up."""
        self.own.proven = min(self.own.proven, since)

    def proven(self) -> float:
        """Every move that reached a port before this time has arrived. With no gateway, nothing is proven."""
        now = ticks()
        self._gateways = {path for path in self._gateways if now - path.proven <= path.patience}
        return min(self.own.proven, min((path.proven for path in self._gateways), default=-math.inf))

    async def run(self) -> None:
        """The replica's own port is a path too, and works while its event loop does."""
        while True:
            self.own.on_heartbeat(ticks())
            await asyncio.sleep(HEARTBEAT_SECONDS)
