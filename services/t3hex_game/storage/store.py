"""Appends to the logs and reads them. Each call to the database concerns the games of one node."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from t3hex.log.entries import Entry
from t3hex.log.game_log import GameLog, Step
from t3hex_game.storage.game_lists import GameLists
from t3hex_game.storage.rows import entries_after
from t3hex_game.storage.shards import Shards
from t3hex_runtime.errors import StartError
from t3hex_runtime.postgres.database import Database, columns


class Append(NamedTuple):
    step: Step
    previous_hash: bytes


class Store:
    def __init__(self, database: Database, shards: Shards) -> None:
        self.shards = shards
        self.lists = GameLists(database)
        self._database = database

    async def require_durable_commits(self) -> None:
        # Neon turns fsync off, because its commits wait for its own storage servers instead.
        on_neon = await self._database.value("SELECT current_setting('neon.tenant_id', true)")
        for setting in ("synchronous_commit",) if on_neon else ("fsync", "synchronous_commit"):
            if await self._database.value("SELECT current_setting($1)", setting) == "off":
                raise StartError(f"PostgreSQL has {setting} off, so a crash could lose moves. Turn it on.")

    async def append(self, appends: Sequence[Append]) -> set[str]:
        """Commits the steps, each of a different game, and returns the games whose step was stored.

        The lists are on another node, so they have a commit of their own. If that is lost, the outbox repeats it.
        """
        by_game, landed = {append.step.game_id: append for append in appends}, set[str]()
        for key, game_ids in self._calls(sorted(by_game)):
            events = [
                (step.game_id, step.first_number + index, *entry, None if index else previous_hash)
                for step, previous_hash in map(by_game.__getitem__, game_ids)
                for index, entry in enumerate(step.entries)
            ]
            query = "SELECT game.append($1, $2, $3, $4, $5, $6, $7, $8)"
            landed.update(await self._database.value(query, key, *columns(events, 7)) or ())
        await self.lists.add([step for step, _ in appends if step.game_id in landed])
        return landed

    async def tails(self, last_numbers: Mapping[str, int]) -> dict[str, list[Entry]]:
        """The entries that each game has past the given number."""
        tails: dict[str, list[Entry]] = {}
        for key, game_ids in self._calls(last_numbers):
            known = [last_numbers[game_id] for game_id in game_ids]
            rows = await self._database.value("SELECT game.tails($1, $2, $3)", key, game_ids, known)
            tails.update(zip(game_ids, map(entries_after, known, rows), strict=True))
        return tails

    async def entries(self, game_ids: Iterable[str]) -> dict[str, list[Entry]]:
        return await self.tails(dict.fromkeys(game_ids, 0))

    async def ends(self, game_ids: Iterable[str]) -> dict[str, tuple[Entry, Entry]]:
        """The first and last entries of each game that has any."""
        ends = {}
        for key, share in self._calls(game_ids):
            found = await self._database.value("SELECT game.ends($1, $2)", key, share)
            for game_id, rows in zip(share, found, strict=True):
                if entries := entries_after(0, rows):
                    ends[game_id] = entries[0], entries[-1]
        return ends

    async def logs(self, game_ids: Iterable[str]) -> list[GameLog]:
        logs = []
        for game_id, entries in (await self.entries(game_ids)).items():
            logs.append(GameLog(game_id, entries))
            await asyncio.sleep(0)  # Lets waiting moves run.
        return [log for log in logs if log.last_number]

    async def pack(self, game_ids: Iterable[str]) -> None:
        for key, share in self._calls(game_ids):
            await self._database.rows("SELECT game.pack($1, $2)", key, share)

    def _calls(self, game_ids: Iterable[str]) -> list[tuple[str, list[str]]]:
        """Each node's key, with its share of the games."""
        shares = self.shards.map.by_node(game_ids)
        for node in shares:
            self.shards.require_up(node)
        return [(self.shards.map.key_of(node), share) for node, share in shares.items()]
