"""The commits that are not yet known to be listed and published. Each has a row on the node that made it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from t3hex.log.game_log import Step
from t3hex_game.storage.shards import Shards
from t3hex_runtime.postgres.database import Database, columns
from t3hex_runtime.telemetry.metrics import Measure

_OVERDUE = """
SELECT shard_key, game_id, number, game_ids, numbers FROM game.outbox
WHERE shard_key = ANY($1) AND commit_time < now() - interval '1 second' ORDER BY commit_time LIMIT $2
"""
_DONE = """
DELETE FROM game.outbox WHERE shard_key = $1 AND (game_id, number) IN (
    SELECT game_id, number FROM game.outbox JOIN unnest($2::text[], $3::integer[]) AS done (game_id, number)
    USING (game_id, number) WHERE shard_key = $1 FOR UPDATE OF outbox SKIP LOCKED
)
"""
_MEASURES = """
SELECT count(*), coalesce(date_part('epoch', now() - min(commit_time)), 0) FROM game.outbox WHERE shard_key = ANY($1)
"""
_UNPUBLISHED = Measure("unpublished_commits", "Commits that Redis is not yet known to have.")
_OLDEST = Measure(
    "oldest_unpublished_seconds",
    "The age of the oldest of them.",
    5,
    "A commit has been unpublished for {:,.0f} s.",
)
_COMMITS_AT_ONCE, _EVENTS_AT_ONCE = 100, 500


class Commit(NamedTuple):
    """A commit is named by the first event that it added to its first game."""

    shard_key: str
    game_id: str
    number: int


class Outbox:
    def __init__(self, database: Database, shards: Shards) -> None:
        self._database = database
        self._shards = shards

    def commit_of(self, landed: Iterable[Step]) -> Commit:
        """If the shards have just moved, the key may be wrong. Then the commit is published once more."""
        game_id, number = min([step[:2] for step in landed])
        return Commit(self._shards.map.key_of(self._shards.map.node_of(game_id)), game_id, number)

    async def overdue(self) -> dict[Commit, dict[str, int]]:
        """Commits whose writer should have published them by now, each with its games' last event numbers."""
        commits, events = {}, 0
        for *commit, game_ids, numbers in await self._database.rows(_OVERDUE, self._keys(), _COMMITS_AT_ONCE):
            # Just after a shard has moved, a commit's games may be on another worker than its row.
            if events < _EVENTS_AT_ONCE and self._shards.reachable(game_ids) == game_ids:
                commits[Commit(*commit)] = dict(zip(game_ids, numbers, strict=True))
                events += len(numbers)
        return commits

    async def remove(self, commits: Iterable[Commit]) -> None:
        by_key = defaultdict(list)
        for key, *commit in commits:
            by_key[key].append(commit)
        for key in self._shards.reachable(by_key):
            await self._database.rows(_DONE, key, *columns(by_key[key], 2))

    async def holding(self, game_ids: Sequence[str]) -> set[str]:
        """Those of the games that a commit here touches."""
        rows = await self._database.rows("SELECT game_ids FROM game.outbox WHERE game_ids && $1", game_ids)
        return {game_id for [touched] in rows for game_id in touched} & set(game_ids)

    async def measure(self) -> dict[Measure, float]:
        [row] = await self._database.rows(_MEASURES, self._keys())
        return dict(zip((_UNPUBLISHED, _OLDEST), row, strict=True))

    def _keys(self) -> list[str]:
        return [key for node in self._shards.up() for key in self._shards.map.keys[node]]
