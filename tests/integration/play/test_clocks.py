"""Rules 11 to 13 on the running platform, and promise 5."""

import asyncio

from t3hex.audit import Finding, audit_log
from t3hex.client import Operator
from t3hex.log.events import EndReason
from tests.support.calls import call, challenged, claim, first_where, last_of, outcome_of, player_id, refused
from tests.support.deadlines import overdue_game, stored_game, until
from tests.support.games import SOLDIERS_WIN
from tests.support.stacks import eventually


async def verdict_on(client, game_id):
    return audit_log(game_id, await client.log(game_id), await client.log_keys())


async def test_when_both_players_disconnect_the_game_ends_on_time_and_is_rated_once(cramped, guests):
    *players, onlooker = await guests(cramped, 3)
    loser, winner = [await player_id(client) for client in players]
    for client in players:
        await client.close()
    game_id, deadline = await stored_game(cramped, (loser, winner), ["a1", "b1"], move_limit=2000, rated=True)
    query = "SELECT FROM rating.changes WHERE game_id = $1"
    assert len(await eventually(lambda: cramped.sql(query, game_id))) == 2
    ended = await onlooker.game(game_id)
    assert (ended.winner, ended.outcome.reason) == ("t3rminators", EndReason.TIME)
    assert ended.message.end_time.ToMilliseconds() > deadline
    assert [(await onlooker.ratings(player))[6].rating for player in (winner, loser)] == [1006, 997]


async def test_rule_12_a_missed_first_move_aborts_and_moves_no_rating(cramped, guests):
    players = await guests(cramped)
    ended = await last_of(players[0].follow(await overdue_game(cramped, players, ["a1"], rated=True)))
    assert (ended.winner, ended.outcome.reason) == (None, EndReason.TIME)
    async with cramped.operator() as operator:
        await operator.catch_up_ratings()
    assert [(await client.ratings())[6].rating for client in players] == [1000, 1000]


async def test_rule_13_a_late_move_is_refused_and_ends_the_game_with_no_clock_service(cramped, guests):
    soldiers, _ = players = await guests(cramped)
    async with cramped.without("clock"):
        game = await soldiers.game(await overdue_game(cramped, players, ["a1", "b1"]))
        assert not game.over
        with refused("GAME_OVER", "Soldiers ran out of time"):
            await soldiers.move(game, "c1")
        ended = await soldiers.game(game.game_id)
    assert (ended.winner, ended.moves) == ("t3rminators", ["a1", "b1"])


async def test_promise_5_a_claim_that_is_early_stale_or_repeated_changes_nothing(stack, guests):
    match = await challenged(*await guests(stack))
    assert await claim(stack, match.game_id) == match.game.message
    await match.finish()
    assert [await claim(stack, match.game_id, replica) for replica in (0, 1, 0)] == [match.game.message] * 3


async def test_a_move_within_50_ms_of_the_deadline_racing_a_claim_gives_one_result_and_the_right_loser(
    cramped, guests
):
    async def race(players, offset):
        soldiers, _ = players
        game_id, deadline = await stored_game(cramped, players, ["a1", "b1"], move_limit=2000)
        game = await first_where(soldiers.follow(game_id, from_event=3), lambda game: len(game.moves) == 2)
        await until(cramped, deadline + offset)
        answer, _ = await asyncio.gather(outcome_of(soldiers.move(game, "c1")), claim(cramped, game_id))
        await until(cramped, deadline + 100)
        await claim(cramped, game_id, 1)
        updates = [update async for update in soldiers.follow(game_id, from_event=4)]
        in_time, ended = answer != "GAME_OVER", updates[-1]
        assert (ended.winner, len(ended.moves)) == (("soldiers", 3) if in_time else ("t3rminators", 2))
        assert in_time == (updates[0].events[0].time.ToMilliseconds() <= deadline)
        assert (await verdict_on(soldiers, game_id)).finding is Finding.SOUND

    pairs = [(await guests(cramped), offset) for offset in (-1200, -50, -30, -20, -10, -5, -2, 2, 50)]
    await asyncio.gather(*(race(*pair) for pair in pairs))


async def test_a_resignation_a_timeout_and_a_winning_move_race_to_one_result_and_one_rating_change(
    cramped, guests
):
    async def race(players, offset):
        token = await players[0].access_token()
        one, other = cramped.addresses("game")
        game_id, deadline = await stored_game(
            cramped, players, SOLDIERS_WIN[:-1], move_limit=1000, rated=True
        )
        await until(cramped, deadline + offset)
        await asyncio.gather(
            outcome_of(call(one, token, "Game.MakeMove", game_id=game_id, ply=11, move="a6")),
            outcome_of(call(other, token, "Game.Resign", game_id=game_id)),
            claim(cramped, game_id),
        )
        changes = [
            (await client.rating_change(await last_of(client.follow(game_id)))).rating for client in players
        ]
        verdict = await verdict_on(players[0], game_id)
        assert verdict.finding is Finding.SOUND
        assert changes == ([1006, 997] if verdict.state.outcome.reason is EndReason.CHAIN else [997, 1006])

    pairs = [(await guests(cramped), offset) for offset in (-300, -20, -8, 0)]
    await asyncio.gather(*(race(*pair) for pair in pairs))


async def test_the_clock_service_reads_a_running_clock_and_a_stopped_one(stack, guests):
    match = await challenged(*await guests(stack), minutes=15)
    game = (await match.play("a1")).message

    async def current():
        clock = await match.first.clock(match.game)
        return clock.event_number == 2 and clock

    clock = await eventually(current)
    spent = clock.read_time.ToMilliseconds() - game.move_start_time.ToMilliseconds()
    assert (clock.to_move, clock.deadline, clock.top_bottom_bank_left) == (
        game.to_move,
        game.deadline,
        game.top_bottom.bank_left,
    )
    assert clock.left_right_bank_left.ToMilliseconds() == 15 * 60_000 - spent
    assert await match.first.server_time() >= clock.read_time.ToMilliseconds()

    await match.second.resign(match.game)

    async def stopped():
        return not (await match.first.clock(match.game)).HasField("deadline")

    async def forgotten():
        return await stack.deadline_held(match.game_id) is None

    await eventually(stopped)
    await eventually(forgotten)


async def test_a_game_with_no_watcher_is_intact_after_it_has_left_every_cache(cramped, guests):
    one, other, crowd = await guests(cramped, 3)
    match, token = await challenged(one, other), await crowd.access_token()
    for move in SOLDIERS_WIN:
        await match.play(move)
        starts = [call(a, token, "Game.StartZenGame", level=1, side=1) for a in cramped.addresses("game") * 3]
        await asyncio.gather(*starts)
    assert (match.game.moves, match.game.winner) == (SOLDIERS_WIN, "soldiers")


async def test_replicas_whose_clocks_are_half_a_minute_fast_cannot_change_who_wins(cramped, guests):
    fast, started = cramped.addresses("clock")[0], await cramped.now()
    async with cramped.planted("fast_clock", "clock", "game"):
        players = await guests(cramped)

        async def tells_the_games_time():
            told = (await call(fast, "", "Clock.GetServerTime")).time.ToMilliseconds()
            return await cramped.now() - 20_000 < told <= await cramped.now()

        await eventually(tells_the_games_time)
        async with Operator(cramped.secrets.credentials["operator"], fast) as operator:
            [status] = await operator.status()
        assert status.start_time.ToMilliseconds() > started + 28_000, "its own clock is not fast"
        game_id, _ = await stored_game(cramped, players, [], move_limit=25_000)
        for ply, move in enumerate(SOLDIERS_WIN, 1):
            token = await players[1 - ply % 2].access_token()
            address = cramped.addresses("game")[ply % 2]
            answer = await call(address, token, "Game.MakeMove", game_id=game_id, ply=ply, move=move)
            assert await claim(cramped, game_id) == answer.game
        assert answer.game.outcome.chain
