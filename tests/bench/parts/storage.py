"""What a finished rated game adds to the database, once its log is packed and the freed space is in use again."""

from t3hex_cli.load.tally import Tally
from t3hex_cli.tasks import together
from tests.bench.rigs import WEB, rig
from tests.support.stacks import eventually

_TABLES = {
    "its log": "game.events",
    "its row in the lists, and its rating changes": "game.games|rating.changes",
    "the ledger": "game.ledger%",
    "all tables": "(game|rating).%",
}
_SIZE = """
SELECT sum(pg_total_relation_size(oid))::bigint FROM pg_class WHERE relkind = 'r' AND oid::regclass::text SIMILAR TO $1
"""
_SETTLED = """
SELECT FROM game.events HAVING count(*) = 2 * $1 AND count(*) = (SELECT count(*) FROM rating.changes)
"""


async def run(figures, trial):
    games, first, rounds = (4, 1, 2) if trial else (100, 5, 20)
    async with rig(pack_seconds=1) as ours:
        pairs, sizes = await ours.pairs([(WEB, WEB)] * games, tally := Tally()), []

        async def play(pair):
            await pair.play(await ours.start_game(pair, rated=True))

        for number in range(1, rounds + 1):
            await together(map(play, pairs))
            await eventually(lambda number=number: ours.sql(_SETTLED, number * games))
            await ours.sql("VACUUM (INDEX_CLEANUP on, TRUNCATE false)")
            sizes.append([(await ours.sql(_SIZE, pattern))[0][0] for pattern in _TABLES.values()])
    figures.show("a game's moves", tally.summary()["moves"] / (games * rounds))
    for name, before, after in zip(_TABLES, sizes[first - 1], sizes[-1], strict=True):
        figures.show(f"{name}, with indexes", (after - before) / (games * (rounds - first)), "bytes")
