"""Rules 11 to 13 on the running platform, and promise 5."""

import asyncio
import time

from t3hex.audit import Finding, audit_log
from t3hex.log.events import EndReason
from t3hex.v1.game_internal_pb2 import ClaimTimeoutsRequest
from tests.faults.world import PLANTED
from tests.support.calls import call, challenged, last_of, outcome_of, paired, player_id, refused
from tests.support.games import SOLDIERS_WIN
from tests.support.stacks import eventually


async def until(instant):
    await asyncio.sleep(instant / 1000 - time.time())


def deadline_of(game):
    return game.message.deadline.ToMilliseconds()


async def claim(stack, game_id, replica=0):
    address, credential = stack.addresses("game")[replica], stack.secrets.credentials["clock"]
    requests = iter([ClaimTimeoutsRequest(game_id=game_id)])
    [answer] = await call(address, credential, "GameInternal.ClaimTimeouts", requests)
    return answer.game


async def test_when_both_players_disconnect_the_game_ends_on_time_and_is_rated_once(hasty, guests):
    one, other, onlooker = await guests(hasty, 3)
    match = await paired(one, other)
    game = await match.play("a1", "b1")
    loser, winner = await player_id(match.first), await player_id(match.second)
    await one.close()
    await other.close()
    query = "SELECT FROM rating.changes WHERE game_id = $1"
    assert len(await eventually(lambda: hasty.sql(query, game.game_id))) == 2
    ended = await onlooker.game(game.game_id)
    assert (ended.winner, ended.outcome.reason) == ("t3rminators", EndReason.TIME)
    assert ended.message.end_time.ToMilliseconds() > deadline_of(game)
    assert [(await onlooker.ratings(player))[6].rating for player in (winner, loser)] == [1006, 997]


async def test_rule_12_a_missed_first_move_aborts_and_moves_no_rating(hasty, guests):
    match = await paired(*await guests(hasty))
    ended = await last_of(match.first.follow(await match.play("a1")))
    assert (ended.winner, ended.outcome.reason) == (None, EndReason.TIME)
    async with hasty.operator() as operator:
        await operator.catch_up_ratings()
    assert [(await client.ratings())[6].rating for client in (match.first, match.second)] == [1000, 1000]


async def test_rule_13_a_late_move_is_refused_and_ends_the_game_with_no_clock_service(hasty, guests):
    players = await guests(hasty)
    async with hasty.without("clock"):
        match = await challenged(*players)
        game = await match.play("a1", "b1")
        await until(deadline_of(game) + 700)
        assert not (await match.first.game(game.game_id)).over
        with refused("GAME_OVER", "Soldiers ran out of time"):
            await match.first.move(game, "c1")
        ended = await match.first.game(game.game_id)
    assert (ended.winner, ended.moves) == ("t3rminators", ["a1", "b1"])


async def test_promise_5_a_claim_that_is_early_stale_or_repeated_changes_nothing(stack, guests):
    match = await challenged(*await guests(stack))
    assert await claim(stack, match.game_id) == match.game.message
    await match.finish()
    assert [await claim(stack, match.game_id, replica) for replica in (0, 1, 0)] == [match.game.message] * 3


async def test_a_move_within_50_ms_of_the_deadline_racing_a_claim_gives_one_result_and_the_right_loser(
    hasty, guests
):
    async def race(players, offset):
        match = await challenged(*players)
        game = await match.play("a1", "b1")
        await until(deadline_of(game) + offset)
        answer, _ = await asyncio.gather(outcome_of(match.first.move(game, "c1")), claim(hasty, game.game_id))
        await until(deadline_of(game) + 100)
        await claim(hasty, game.game_id, 1)
        ended = await last_of(match.first.follow(game))
        in_time = answer != "GAME_OVER"
        assert (ended.winner, len(ended.moves)) == (("soldiers", 3) if in_time else ("t3rminators", 2))
        assert in_time == (offset < 0) or -50 <= offset < 0
        verdict = audit_log(game.game_id, await match.first.log(game), await match.first.log_keys())
        assert verdict.finding is Finding.SOUND

    pairs = [(await guests(hasty), offset) for offset in (-1200, -50, -30, -20, -10, -5, -2, 2, 50)]
    await asyncio.gather(*(race(*pair) for pair in pairs))


async def test_a_resignation_a_timeout_and_a_winning_move_race_to_one_result_and_one_rating_change(
    hasty, guests
):
    async def race(match, offset):
        game = await match.play(*SOLDIERS_WIN[:-1])
        token = await match.first.access_token()
        one, other = hasty.addresses("game")
        await until(deadline_of(game) + offset)
        await asyncio.gather(
            outcome_of(call(one, token, "Game.MakeMove", game_id=game.game_id, ply=11, move="a6")),
            outcome_of(call(other, token, "Game.Resign", game_id=game.game_id)),
            claim(hasty, game.game_id),
        )
        verdict = audit_log(game.game_id, await match.first.log(game), await match.first.log_keys())
        assert verdict.finding is Finding.SOUND
        changes = [
            (await client.rating_change(await client.game(game.game_id))).rating
            for client in (match.first, match.second)
        ]
        assert changes == ([1006, 997] if verdict.state.outcome.reason is EndReason.CHAIN else [997, 1006])

    races = []
    for offset in (-300, -20, -8, 0):
        races.append(asyncio.create_task(race(await paired(*await guests(hasty)), offset)))
    await asyncio.gather(*races)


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

    await eventually(stopped)
    assert await stack.deadline_held(match.game_id) is None


async def test_a_game_with_no_watcher_is_intact_after_it_has_left_every_cache(hasty, guests):
    one, other, crowd = await guests(hasty, 3)
    match, token = await challenged(one, other), await crowd.access_token()
    for move in SOLDIERS_WIN:
        await match.play(move)
        starts = [call(a, token, "Game.StartZenGame", level=1, side=1) for a in hasty.addresses("game") * 3]
        await asyncio.gather(*starts)
    assert (match.game.moves, match.game.winner) == (SOLDIERS_WIN, "soldiers")


async def test_replicas_whose_clocks_are_half_a_minute_fast_cannot_change_who_wins(hasty, guests):
    skewed = [hasty.replicas["game"][0], hasty.replicas["clock"][0]]
    try:
        async with hasty.without("clock", "game", only=0):
            for replica in skewed:
                replica.env.update(PYTHONPATH=str(PLANTED), PLANTED_FAULT="fast_clock")
        match = await challenged(*await guests(hasty))
        assert (await call(skewed[1].address, "", "Clock.GetServerTime")).time.seconds > time.time() + 20
        for ply, move in enumerate(SOLDIERS_WIN, 1):
            token = await (match.second, match.first)[ply % 2].access_token()
            address = hasty.addresses("game")[ply % 2]
            answer = await call(address, token, "Game.MakeMove", game_id=match.game_id, ply=ply, move=move)
            assert await claim(hasty, match.game_id) == answer.game
        assert answer.game.outcome.chain
    finally:
        async with hasty.without("clock", "game", only=0):
            for replica in skewed:
                del replica.env["PLANTED_FAULT"]
