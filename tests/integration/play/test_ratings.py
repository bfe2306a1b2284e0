"""Rules 16 to 18 on the running platform, and promise 6."""

import asyncio
import random
from contextlib import closing
from itertools import count, islice

import asyncpg
import pytest

from t3hex.ids import derive_id
from t3hex_rating.leaderboard import Leaderboard
from t3hex_rating.store import Change, Counted, Store
from t3hex_runtime.messaging import event_streams
from t3hex_runtime.messaging.bus import Partition
from t3hex_runtime.postgres.database import Database
from t3hex_runtime.postgres.migrations import migrate
from tests.support.calls import beat, call, challenged, paired, player_id, refused
from tests.support.deadlines import stored_game
from tests.support.stacks import eventually, new_database, platform


async def record_of(client, size=6):
    rating = (await client.ratings())[size]
    return rating.rating, rating.wins, rating.losses


async def test_rule_16_a_win_is_worth_6_and_a_loss_3_however_won_and_each_board_apart(stack, guests):
    match = await paired(*await guests(stack))
    await match.first.rating_change(await match.finish())
    await beat(match.second, match.first, size=8)
    assert [await record_of(match.first, size) for size in (6, 8)] == [(1006, 1, 0), (997, 0, 1)]
    assert [await record_of(match.second, size) for size in (6, 8)] == [(997, 0, 1), (1006, 1, 0)]


async def test_rule_18_zen_games_aborted_games_challenges_and_dice_games_are_not_rated(stack, guests):
    one, other = await guests(stack)
    await (await challenged(one, other)).finish()
    await one.resign((await paired(one, other)).game)
    await one.resign(await one.move(await one.play_zen("calm", side="soldiers"), "a1"))
    assert (await one.resign(await (await paired(one, other, variant="dice")).play("a1", "b1"))).winner
    async with stack.operator() as operator:
        await operator.catch_up_ratings()
    assert [await record_of(client) for client in (one, other)] == [(1000, 0, 0)] * 2
    assert await one.standing(6) is None


async def test_promise_6_an_end_that_is_delivered_again_moves_ratings_once(stack, guests):
    one, other = await guests(stack)
    game_id = (await beat(one, other)).game_id
    [(_, batch), *_] = await eventually(lambda: stack.stream_entries(game_id, event_streams.RESULTS))
    await stack.sql("UPDATE rating.cursors SET cursor = ''")
    for _ in range(3):
        await stack.bus.redis.xadd(stack.key(event_streams.RESULTS, game_id), {event_streams.FIELD: batch})
    await eventually(lambda: stack.sql("SELECT FROM rating.cursors WHERE cursor <> ''"))
    async with stack.operator() as operator:
        await operator.catch_up_ratings()
    assert [await record_of(client) for client in (one, other)] == [(1006, 1, 0), (997, 0, 1)]


async def test_when_several_of_one_players_games_end_together_all_count_and_the_history_adds_up(
    stack, guests
):
    busy, *opponents = await guests(stack, 7)
    ids = [
        await stored_game(stack, (busy, each), ["a1", "b1"], move_limit=600_000, rated=True)
        for each in opponents
    ]
    game_ids = [game_id for game_id, _ in ids]
    losers = [busy, busy, *opponents[2:]]
    await asyncio.gather(*(loser.resign(game_id) for loser, game_id in zip(losers, game_ids, strict=True)))
    for game_id in game_ids:
        await busy.rating_change(await busy.game(game_id))

    history, page_token = [], ""
    for _ in range(2):
        page = await call(
            stack.address,
            await busy.access_token(),
            "Rating.ListRatingChanges",
            size=6,
            page_size=4,
            page_token=page_token,
        )
        history, page_token = [*history, *page.changes], page.next_page_token
    assert {change.game_id for change in history} == set(game_ids)
    assert [change.rating - change.change for change in history] == [
        change.rating for change in history[1:]
    ] + [1000]
    assert (history[0].rating, page_token, await record_of(busy)) == (1018, "", (1018, 4, 2))


async def test_the_leaderboard_is_paged_with_shared_ranks_and_the_callers_own(servers, guests):
    async with platform(servers, replicas=1) as stack:
        best, second, also_second, worst = await guests(stack, 4)
        for winner in (best, best, second, also_second):
            await beat(winner, worst)
        token = await worst.access_token()
        top = await call(stack.address, token, "Rating.ListStandings", size=6, page_size=2)
        rest = await call(
            stack.address, token, "Rating.ListStandings", size=6, page_token=top.next_page_token
        )
        lines = [(line.rank, line.rating.rating) for line in (*top.standings, *rest.standings)]
        assert lines == [(1, 1012), (2, 1006), (2, 1006), (4, 988)]
        assert (top.standings[0].player_id, top.own_standing) == (await player_id(best), rest.standings[-1])
        assert [line async for line in best.leaderboard(8)] == []
        with refused("BOARD_NOT_OFFERED"):
            await best.standing(4)


async def record(store, changes, cursor):
    await store.count_next(Partition("", 0, 1), lambda _: asyncio.sleep(0, Counted(changes, [], cursor)))


async def test_paging_through_the_leaderboard_while_ratings_change_gives_each_player_once(servers):
    with closing(await Database.open(await new_database(servers), 1, "test")) as database:
        await migrate(database, "rating")
        store, board, rng, games = Store(database), Leaderboard(database), random.Random(1), count()
        players = [derive_id(str(number)) for number in range(30)]

        async def play(times):
            for game in islice(games, times):
                one, other = rng.sample(players, 2)
                changes = [
                    Change(str(game), one, other, 6, game, 6),
                    Change(str(game), other, one, 6, game, -3),
                ]
                await record(store, changes, str(game))

        await play(60)
        whole, _ = await board.page(6, 200, "")
        assert whole == [await board.standing(6, line.player_id) for line in whole]
        paged, token = await board.page(6, 4, "")
        first_token = token
        while token:
            await play(15)
            await board.set_shut_out({rng.choice(players): True})
            more, token = await board.page(6, 4, token)
            paged += more
        assert paged == whole != (await board.page(6, 200, ""))[0]

        await database.rows("UPDATE rating.past_ratings SET until_time = until_time - interval '61 minutes'")
        await board.forget_old_versions()
        with refused("BAD_PAGE_TOKEN", "out of date"):
            await board.page(6, 4, first_token)
        assert (await board.page(6, 4, (await board.page(6, 4, ""))[1]))[0]


async def test_rule_17_a_stored_rating_falls_below_zero(stack, guests):
    match = await paired(*await guests(stack))
    await stack.sql("INSERT INTO rating.ratings VALUES ($1, 6, 1, 0, 333)", await player_id(match.second))
    await match.second.rating_change(await match.finish())
    assert await record_of(match.second) == (-2, 0, 334)


async def test_promise_6_if_one_players_change_cannot_be_saved_nor_is_the_others_or_the_cursor(servers):
    with closing(await Database.open(await new_database(servers), 1, "test")) as database:
        await migrate(database, "rating")
        await database.rows("ALTER TABLE rating.ratings ADD CHECK (player_id <> 'loser')")
        store = Store(database)
        changes = [Change("game", "winner", "loser", 6, 0, 6), Change("game", "loser", "winner", 6, 0, -3)]
        with pytest.raises(asyncpg.CheckViolationError):
            await record(store, changes, "later")
        assert (
            await store.ratings("winner"),
            await database.rows("SELECT FROM rating.cursors WHERE cursor <> ''"),
        ) == ({}, [])
