"""Tells players of the challenges that name them. One query serves every reader at this replica."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator, Iterable
from dataclasses import dataclass, field

from t3hex.v1.matchmaker_pb2 import IncomingChallenge
from t3hex_matchmaker.seeks import Seek, setup_of
from t3hex_matchmaker.store import Store
from t3hex_runtime.loops import forever, wait_and_clear

_ROUND_SECONDS = 0.4
_MOST_SHOWN = 20


@dataclass(eq=False, slots=True)
class _Reader:
    player_id: str
    seeks: list[Seek]
    changed: asyncio.Event = field(default_factory=asyncio.Event)


class Inboxes:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._readers: set[_Reader] = set()

    async def follow(self, player_id: str) -> AsyncGenerator[list[IncomingChallenge]]:
        reader = _Reader(player_id, _by_invitee(await self._store.invitations(player_id))[player_id])
        self._readers.add(reader)
        try:
            while True:
                yield list(map(_incoming, reader.seeks))
                await wait_and_clear(reader.changed)
        finally:
            self._readers.remove(reader)

    async def run(self) -> None:
        await forever(self._round, pause=_ROUND_SECONDS)

    async def _round(self) -> None:
        # A reader who joins during the query may already have something newer.
        if readers := list(self._readers):
            lists = _by_invitee(await self._store.invitations())
            for reader in readers:
                if (seeks := lists.get(reader.player_id, [])) != reader.seeks:
                    reader.seeks = seeks
                    reader.changed.set()


def _by_invitee(seeks: Iterable[Seek]) -> dict[str, list[Seek]]:
    """The lease is left out, since its renewal is no change."""
    lists: dict[str, list[Seek]] = defaultdict(list)
    for seek in seeks:
        if len(lists[seek.invitee_id]) < _MOST_SHOWN:
            lists[seek.invitee_id].append(seek._replace(seen_time=0))
    return lists


def _incoming(seek: Seek) -> IncomingChallenge:
    return IncomingChallenge(
        seek_id=seek.seek_id,
        player_id=seek.player_id,
        setup=setup_of(seek.pools[0]).message(),
        code=seek.code or "",
        rematch_of=seek.rematch_of or "",
    )
