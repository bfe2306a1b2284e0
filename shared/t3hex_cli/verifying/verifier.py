"""One run of `t3hex verify`: the tree, then the games, then the ratings."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Sequence

from t3hex.ledger.notes import TreeHead
from t3hex.log.seals import PublicKey
from t3hex.refusals import Reason, Refusal
from t3hex_cli.output import note
from t3hex_cli.terminal.progress import Progress
from t3hex_cli.verifying.evidence import Fault
from t3hex_cli.verifying.games import Games, unended
from t3hex_cli.verifying.mirror import Mirror
from t3hex_cli.verifying.ratings import Leaderboards, rating_faults
from t3hex_cli.verifying.sources import Folder, Server
from t3hex_cli.verifying.tree import Broken, Tree

_SETTLE_SECONDS = 8  # Longer than the ledger or the ratings take to follow a game.
_MOST_SECONDS = 120


class Verifier:
    def __init__(
        self,
        database: sqlite3.Connection,
        source: Server | Folder,
        keys: list[PublicKey] | None,
        mirror: Mirror | None,
    ) -> None:
        self.progress = Progress("Verifying")
        self.tree = Tree(database, source, keys, self.progress.tell)
        self.games = Games(source.fetch, mirror, self.progress.tell)
        self.leaderboards = Leaderboards(source) if isinstance(source, Server) else None
        self._mirror = mirror

    async def faults(self, other_checkpoints: Sequence[str]) -> AsyncIterator[Fault]:
        seen = set()
        try:
            async for fault in self._faults(other_checkpoints):
                if fault[:3] not in seen:  # A bundle is read again when it has grown.
                    seen.add(fault[:3])
                    yield fault
        except Broken as broken:
            yield broken.fault

    async def _faults(self, other_checkpoints: Sequence[str]) -> AsyncIterator[Fault]:
        tree = self.tree
        await tree.follow(max((TreeHead.read(other, None).size for other in other_checkpoints), default=0))
        for other in other_checkpoints:
            tree.require_extends(other)
        if self._mirror and (mirrored := await self._mirror.head()) and not tree.ledger.extends(mirrored):
            await tree.require_restored_since(self._mirror, mirrored)
            self.progress.clear()
            note(f"The mirror from before the restore is now {self._mirror.set_aside()}.")
        async for fault in self._game_faults():
            yield fault
        # A mirror is judged as of its latest entry.
        [latest] = tree.ledger.database.execute(
            "SELECT time FROM entries ORDER BY position DESC"
        ).fetchone() or [0]
        for fault in unended(tree.ledger, round(time.time() * 1000) if self.leaderboards else latest):
            yield fault
        if self.leaderboards:
            async for fault in self._rating_faults(self.leaderboards):
                yield fault

    async def _game_faults(self) -> AsyncIterator[Fault]:
        async for fault in self.games.faults(self.tree.ledger, self.tree.keys):
            yield fault
        if self._mirror:
            self._mirror.finish(self.tree.ledger)

    async def _rating_faults(self, leaderboards: Leaderboards) -> AsyncIterator[Fault]:
        """Either side may be a game ahead, so a rating is wrong only if it never agrees, and has stopped changing."""
        doubts = await leaderboards.differences(self.tree.ledger.database)
        began = changed = time.monotonic()
        while doubts and time.monotonic() - changed < _SETTLE_SECONDS:
            if time.monotonic() - began > _MOST_SECONDS:
                raise Refusal(
                    Reason.UNAVAILABLE, "The ratings keep changing, as in a rebuild. Try again later."
                )
            self.progress.tell(f"waiting for {len(doubts):,} ratings to settle")
            await asyncio.sleep(1)
            await self.tree.follow()
            async for fault in self._game_faults():
                yield fault
            doubted = {doubt[:2] for doubt in doubts}
            still = {
                each
                for each in await leaderboards.differences(self.tree.ledger.database)
                if each[:2] in doubted
            }
            changed, doubts = changed if still <= doubts else time.monotonic(), still
        for fault in (*leaderboards.misranked, *rating_faults(self.tree.ledger, doubts)):
            yield fault
