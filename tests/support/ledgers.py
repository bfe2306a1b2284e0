"""A server's ledger, and one in memory that takes every hash from the definition in RFC 6962."""

import sqlite3
from contextlib import closing
from functools import cache
from hashlib import sha256

from t3hex.audit.ledger_copy import LedgerCopy
from t3hex.audit.workers import Audited
from t3hex.ledger import files
from t3hex.ledger.notes import TreeHead
from t3hex.log.seals import PrivateKey
from t3hex_runtime.postgres.database import Database
from tests.support.games import KEY, stored_rated_game
from tests.support.sql import store_on
from tests.support.stacks import eventually


@cache
def root_of(entries):
    if len(entries) < 2:
        return sha256(b"".join(b"\0" + entry for entry in entries)).digest()
    half = 2 ** ((len(entries) - 1).bit_length() - 1)
    return sha256(b"\1" + root_of(entries[:half]) + root_of(entries[half:])).digest()


class PlainLedger:
    def __init__(self, entries):
        self.entries = tuple(entries)
        self.head = TreeHead.signed("t3hex/test", len(self.entries), root_of(self.entries), [KEY])

    async def fetch(self, path):
        tile, _ = files.tile_at(path)
        return files.write_bundle(self.entries[tile.start : tile.start + tile.width])

    async def copied_to(self, copy=None):
        copy = copy or LedgerCopy(sqlite3.connect(":memory:"))
        assert await copy.extend(self.head, self.fetch)
        return copy


def entries_of(game: Audited):
    marks = ("start", game.start_ms, game.start_hash), ("seal", game.seal_ms, game.seal_hash)
    return [f"{kind} {game.game_id} {time} {hash}".encode() for kind, time, hash in marks if hash]


async def until_entered(stack):
    await eventually(lambda: stack.sql("SELECT FROM game.ledger_queue HAVING count(*) = 0"))


async def entries_on(stack):
    return tuple(row[0] for row in await stack.sql("SELECT entry FROM game.ledger ORDER BY position"))


def seal_key_of(stack):
    return PrivateKey(bytes.fromhex(stack.replicas["game"][0].env["T3HEX_SEAL_KEYS"]))


async def add_games(stack, numbers, *, wait=True):
    """Stores finished rated games, as a restore would. Returns their ids."""
    games = [stored_rated_game(number, seal_key_of(stack)) for number in numbers]
    with closing(await Database.open(stack.postgres_url, 1, "test")) as database:
        store = await store_on(database)
        for start in range(0, len(games), 100):
            await store.append(games[start : start + 100])
    if wait:
        await until_entered(stack)
        async with stack.operator() as operator:
            await operator.catch_up_ratings()
    return [game.step.game_id for game in games]
