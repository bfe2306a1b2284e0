"""A million stored games against ten thousand.

The stored games are copies of one short log, under random ids, between a tenth as many players. The games that are
moved in and listed are real.
"""

from functools import partial

from t3hex.v1.game_pb2 import ListGamesRequest
from t3hex.v1.rating_pb2 import ListStandingsRequest
from t3hex_cli.tasks import together
from tests.bench.figures import interleaved
from tests.bench.rigs import cost_of, rig
from tests.support.calls import paired

_ID = "translate(left(md5(({})::text), 16), '0189', 'hkqw')"
_PLAYER = _ID.format("'player' || {}")
_INDEXES = """
SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index
WHERE indrelid::regclass::text IN ('game.games', 'rating.changes') AND NOT indisprimary AND indpred IS NULL
"""
# They are given places before the first in the order of finishing, so that `rating` takes them as counted.
_GAMES = f"""
INSERT INTO game.games
SELECT {_ID.format("n")}, {_PLAYER.format("n % ($1 / 10)")}, {_PLAYER.format("(n + 1 + n / 7) % ($1 / 10)")},
    n, n + 1, true, -n
FROM generate_series(1, $1) AS n ORDER BY 1
"""
_EVENTS = """
WITH model AS MATERIALIZED (SELECT * FROM game.events ORDER BY number)
INSERT INTO game.events
SELECT games.game_id, number, event, hash, key_id, signature
FROM game.games, LATERAL (SELECT * FROM model WHERE games.finish_order < 0 OFFSET 0) AS copied
"""
_CHANGES = """
INSERT INTO rating.changes
SELECT game_id, player_id, opponent_id, 6, end_ms, 9 * ((hashtext(game_id) # seat) & 1) - 3
FROM game.games, LATERAL (
    VALUES (0, top_bottom_id, left_right_id), (1, left_right_id, top_bottom_id)
) AS seats (seat, player_id, opponent_id)
WHERE finish_order < 0 AND (seat = 0 OR top_bottom_id <> left_right_id)
"""
_RATE = [
    "ALTER TABLE rating.ratings DISABLE TRIGGER count_holders",
    """
    INSERT INTO rating.ratings
    SELECT player_id, 6, 1000 + sum(change), count(*) FILTER (WHERE change > 0), count(*) FILTER (WHERE change < 0)
    FROM rating.changes GROUP BY player_id ON CONFLICT DO NOTHING
    """,
    "ALTER TABLE rating.ratings ENABLE TRIGGER count_holders",
    "TRUNCATE rating.holders",
    "INSERT INTO rating.holders SELECT size, rating, count(*) FROM rating.ratings GROUP BY size, rating",
    "VACUUM ANALYZE",
    "CHECKPOINT",
]


async def run(figures, trial):
    counts, games, calls, rounds = ((100, 10_000), 3, 10, 1) if trial else ((10_000, 1_000_000), 50, 150, 5)
    async with rig() as small, rig() as large:
        measures = await together(
            _measures(*each, games, calls) for each in zip((small, large), counts, strict=True)
        )
        for name in measures[0]:
            for each in measures:
                await each[name]()
            results = await interleaved(
                rounds, {count: each[name] for count, each in zip(counts, measures, strict=True)}
            )
            few, many = totals = [[cost.total for cost in costs] for costs in results.values()]
            for count, samples in zip(counts, totals, strict=True):
                figures.show(f"{name}, among {count:,} games: CPU", samples, "µs")
            figures.ratio(f"{name}, a hundred times the games", many, few, at_most=1.2)


async def _measures(ours, count, games, calls):
    player, opponent = await ours.player(), await ours.player()
    await player.rating_change(await _rated_game(player, opponent))
    indexes = await ours.sql(_INDEXES)  # Building them afterwards is much quicker.
    await ours.sql(f"DROP INDEX {', '.join(name for name, _ in indexes)}")
    await ours.sql(_GAMES, count)
    for statements in ([_EVENTS, _CHANGES], [definition for _, definition in indexes]):
        await together(map(ours.sql, statements))
    for statement in _RATE:
        await ours.sql(statement)
    for _ in range(20):
        await (await paired(player, opponent, size=6)).finish()

    async def asking(method, request, times):
        async with ours.metered() as used:
            for _ in range(times):
                await player._calls.unary(method, request)
        return cost_of(used, times)

    standings = partial(asking, player._ratings.ListStandings)
    return {
        "a move": await ours.mover([(ours.games[0],) * 2] * games, 1),
        "a page of one's games": partial(asking, player._games.ListGames, ListGamesRequest(), calls // 3),
        "a leaderboard page": partial(standings, ListStandingsRequest(size=6), calls),
        "one's own rank": partial(standings, ListStandingsRequest(size=6, page_size=1), calls),
    }


async def _rated_game(player, opponent):
    return await player.game((await (await paired(player, opponent, size=6)).finish()).game_id)
