"""Which database node holds each game. Plain PostgreSQL is one shard, on node 0."""

import math
import struct
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from t3hex_runtime.errors import Outage
from t3hex_runtime.play.heartbeats import ticks
from t3hex_runtime.postgres.database import Database
from t3hex_runtime.telemetry.metrics import Measure

COORDINATOR = 0
LONGEST_GAP_MS = 1_250
"""A longer wait for a node, or for proof that moves get through, is an outage."""

_WORD = 0xFFFFFFFF
_KEYS_TRIED = 100_000
_SILENT = Measure(
    "silent_workers",
    "Database workers that do not answer.",
    0,
    "Database workers that do not answer: {:,.0f}. Their games wait.",
)


class ShardMap:
    """`shards` has each shard's least hash and its node, in order. `keys` has a key in each shard of each node."""

    def __init__(self, shards: Sequence[tuple[int, int]] = ((-(2**31), COORDINATOR),)) -> None:
        self.shards = tuple(shards)
        self._first_hashes = [first_hash for first_hash, _ in shards]
        self.keys: dict[int, list[str]] = {node: [] for _, node in shards}
        # A shard's key is the first that falls in it, so a key stays in use when its shard is split.
        found: set[int] = set()
        for key in map("-{}".format, range(_KEYS_TRIED)):
            if (shard := self._shard_of(key)) not in found:
                found.add(shard)
                self.keys[shards[shard][1]].append(key)
            if len(found) == len(shards):
                break

    @staticmethod
    async def read(database: Database) -> tuple[tuple[int, int], ...]:
        return tuple((row[0], row[1]) for row in await database.rows("SELECT * FROM game.shards()"))

    def node_of(self, game_id: str) -> int:
        return self.shards[self._shard_of(game_id)][1]

    def key_of(self, node: int) -> str:
        """The key that sends a call to the node. Any other would be as right, though slower."""
        return next(iter(self.keys.get(node, ())), "-0")

    def by_node(self, game_ids: Iterable[str]) -> dict[int, list[str]]:
        shares = defaultdict(list)
        for game_id in game_ids:
            shares[self.node_of(game_id)].append(game_id)
        return shares

    def _shard_of(self, key: str) -> int:
        return bisect(self._first_hashes, hashtext(key)) - 1 if len(self.shards) > 1 else 0


class Shards:
    """The current map, and which workers are down. Nothing is asked of those, so that no connection waits on one."""

    def __init__(self) -> None:
        self.map = ShardMap()
        self.silent_since: dict[int, float] = {}

    def is_down(self, node: int) -> bool:
        return ticks() - self.silent_since.get(node, math.inf) > LONGEST_GAP_MS

    def any_down(self) -> bool:
        return any(map(self.is_down, self.map.keys))

    def up(self) -> list[int]:
        return [node for node in self.map.keys if not self.is_down(node)]

    def reachable(self, game_ids: Iterable[str]) -> list[str]:
        return [game_id for game_id in game_ids if not self.is_down(self.map.node_of(game_id))]

    def require_up(self, node: int) -> None:
        if self.is_down(node):
            raise Outage("its database", f"worker {node} does not answer")

    async def measure(self) -> dict[Measure, float]:
        return {_SILENT: sum(map(self.is_down, self.map.keys))}


@lru_cache(1 << 15)
def hashtext(text: str) -> int:
    """PostgreSQL's hash of a string on a little-endian machine, by which Citus places a row: Jenkins's lookup3."""
    data = text.encode()
    whole = len(data) // 12 * 12
    v = [(0x9E3779B9 + len(data) + 3923095) & _WORD] * 3
    for block in struct.iter_unpack("<3I", data[:whole]):
        v = [(old + new) & _WORD for old, new in zip(v, block, strict=True)]
        for step, bits in enumerate((4, 6, 8, 16, 19, 4)):
            a, b, c = step % 3, (step + 1) % 3, (step + 2) % 3
            v[a], v[c] = (v[a] - v[c]) & _WORD ^ _rotated(v[c], bits), (v[c] + v[b]) & _WORD
    first, second, third = struct.unpack("<3I", data[whole:].ljust(12, b"\0"))
    v = [(old + new) & _WORD for old, new in zip(v, (first, second, third << 8), strict=True)]
    for step, bits in enumerate((14, 11, 25, 16, 4, 14, 24)):
        source, target = v[(step + 1) % 3], (step + 2) % 3
        v[target] = ((v[target] ^ source) - _rotated(source, bits)) & _WORD
    return v[2] - (v[2] >> 31 << 32)


def _rotated(word: int, bits: int) -> int:
    return (word << bits | word >> 32 - bits) & _WORD
