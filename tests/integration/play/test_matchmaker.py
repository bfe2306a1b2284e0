"""Pools, challenges and rematches, and promise 7."""

import asyncio
from contextlib import AsyncExitStack, closing
from functools import partial
from uuid import uuid4

from t3hex.setups import asked_setup
from t3hex.v1.matchmaker_pb2 import ChallengeState
from t3hex_matchmaker.fair_play.farming import Record
from t3hex_matchmaker.pairing import Pair
from t3hex_matchmaker.seeks import Seek
from t3hex_matchmaker.store import Store
from t3hex_runtime.postgres.database import Database
from t3hex_runtime.postgres.migrations import migrate
from tests.support.calls import (
    Match,
    call,
    challenged,
    once_leased,
    opened,
    outcome_of,
    paired,
    player_id,
    refused,
)
from tests.support.stacks import eventually, new_database

SIX = [asked_setup("t3", 6, 10)]


async def games_of(client):
    return [game async for game in client.games()]


async def waiting_in(client, size, minutes=10):
    return next(
        pool.seek_count for pool in await client.pools() if pool.setup == asked_setup("t3", size, minutes)
    )


async def pool_holds(client, count, size=6, minutes=10):
    async def holds():
        return await waiting_in(client, size, minutes) == count

    await eventually(holds)


async def lease_of(stack, seek_id):
    """When the seek's lease was last renewed. None once its matchmaker has seen the caller go."""
    return (await stack.sql("SELECT seen_time FROM matchmaker.seeks WHERE seek_id = $1", seek_id))[0][0]


async def lease_is_given_up(stack, seek_id):
    async def given_up():
        return await lease_of(stack, seek_id) is None

    await eventually(given_up)


async def lease_is_renewed(stack, seek_id):
    last = await lease_of(stack, seek_id)

    async def renewed():
        return await lease_of(stack, seek_id) != last

    await eventually(renewed)


async def test_rule_9_two_people_are_paired_in_a_rated_game_with_sides_drawn_at_random(stack, guests):
    one, other = await guests(stack)
    matches = []
    for _ in range(24):
        matches.append(await paired(one, other, size=8, minutes=15))
        await one.resign(matches[-1].game)
    game = matches[0].game.message
    assert (game.size, game.bank.seconds, game.rated) == (8, 900, True)
    assert {match.first for match in matches} == {one, other}


async def test_many_seekers_on_two_matchmakers_get_one_game_each(stack, guests):
    clients = await guests(stack, 30)
    games = await asyncio.gather(*(client.seek(size=(6, 8), minutes=(10, 30)) for client in clients))
    assert all(game.you for game in games)
    assert len({game.game_id for game in games}) == 15
    assert [len(await games_of(client)) for client in clients] == [1] * 30


async def test_a_seek_in_several_pools_yields_one_game_and_leaves_them_all(stack, guests):
    one, other = await guests(stack)
    wide = asyncio.create_task(one.seek(size=(6, 8), minutes=60))
    await pool_holds(other, 1, 6, 60)
    await pool_holds(other, 1, 8, 60)
    assert (await other.seek(size=8, minutes=60)).game_id == (await wide).game_id
    assert await waiting_in(other, 6, 60) == 0


async def test_seekers_are_paired_by_their_ratings_and_any_two_in_the_end(stack, guests):
    clients, seeks = await guests(stack, 4), {}
    address, setups = stack.addresses("matchmaker")[0], [asked_setup("t3", 8, 10)]
    redate = (
        "UPDATE matchmaker.seeks SET create_time = now() + $2 * interval '1 minute' WHERE seek_id = ANY($1)"
    )
    async with AsyncExitStack() as held:
        for client, rating in zip(clients, (500_000, 900_000, 500_006, 100_000), strict=True):
            await stack.sql(
                "INSERT INTO rating.ratings VALUES ($1, 8, $2, 0, 0)", await player_id(client), rating
            )
            seek = await held.enter_async_context(
                opened(address, await client.access_token(), "Matchmaker.Seek", setups=setups)
            )
            seeks[(await seek.read()).status.waiting.seek_id] = seek
            await stack.sql(redate, list(seeks), 60)  # A seek dated in the future is not paired yet.
        await stack.sql(redate, list(seeks), -1)
        games = [(await seek.read()).status.matched.game_id for seek in seeks.values()]
    assert len(set(games)) == 2
    assert (games[0], games[1]) == (games[2], games[3])


async def test_one_account_seeking_from_two_connections_is_never_paired_with_itself(stack, guests):
    one, other = await guests(stack)
    token = await one.access_token()
    seeks = [
        asyncio.create_task(outcome_of(call(address, token, "Matchmaker.Seek", setups=SIX)))
        for address in stack.addresses("matchmaker")
    ]
    [replaced], [standing] = await asyncio.wait(seeks, return_when=asyncio.FIRST_COMPLETED)
    assert replaced.result() == "SEEK_REPLACED"
    game = await other.seek()
    assert (await standing)[-1].status.matched.game_id == game.game_id
    assert len(await games_of(one)) == 1


async def test_promise_2_a_seek_sent_again_returns_its_game_and_makes_no_other(stack, guests):
    one, other = await guests(stack)
    token, request = await one.access_token(), {"request_id": "again", "setups": SIX}
    first, game = await asyncio.gather(call(stack.address, token, "Matchmaker.Seek", **request), other.seek())
    assert await call(stack.address, token, "Matchmaker.Seek", **request) == first[-1:]
    assert first[-1].status.matched == game.message
    with refused("REQUEST_ID_REUSED"):
        await call(stack.address, token, "Matchmaker.Challenge", request_id="again")


async def test_promise_7_a_seeker_whose_process_is_killed_is_not_paired(stack, guests, shell):
    one, other = await guests(stack)
    async with shell(stack).start("play", "--vs", "player", "--json") as ghost:
        await pool_holds(one, 1)
        [(seek_id,)] = await stack.sql(
            "SELECT seek_id FROM matchmaker.seeks ORDER BY create_time DESC LIMIT 1"
        )
        ghost.kill()
        await lease_is_given_up(stack, seek_id)
    assert await waiting_in(one, 6) == 0
    await paired(one, other)


async def test_promise_7_a_seek_whose_matchmaker_is_killed_is_not_paired(stack, guests):
    ghost, one, other = await guests(stack, 3)
    doomed, survivor = stack.addresses("matchmaker")
    async with AsyncExitStack() as held:
        seek = await held.enter_async_context(
            opened(doomed, await ghost.access_token(), "Matchmaker.Seek", setups=SIX)
        )
        await seek.read()
        async with stack.without("matchmaker", only=0):
            seeks = [
                call(survivor, await client.access_token(), "Matchmaker.Seek", setups=SIX)
                for client in (one, other)
            ]
            first, second = await asyncio.gather(*seeks)
    assert first[-1] == second[-1]
    assert await games_of(ghost) == []


async def test_a_challenge_is_taken_up_by_its_code_once_and_rule_18_is_not_rated(stack, guests):
    host, friend, latecomer = await guests(stack, 3)
    setup = asked_setup("t3", 8, 30)
    async with opened(
        stack.address, await host.access_token(), "Matchmaker.Challenge", setup=setup
    ) as challenge:
        waiting = (await challenge.read()).status.waiting
        assert await lease_of(stack, waiting.seek_id)
        code, token = waiting.code, await friend.access_token()
        shown = await once_leased(lambda: call(stack.address, token, "Matchmaker.GetChallenge", code=code))
        assert (shown.player_id, shown.setup, await waiting_in(friend, 8, 30)) == (
            await player_id(host),
            setup,
            0,
        )
        with refused("OWN_CHALLENGE"):
            await once_leased(lambda: host.accept(code))
        game = await once_leased(lambda: friend.accept(f" {code.upper()} "))
        assert (await challenge.read()).status.matched == game.message
    assert (game.message.rated, (await friend.accept(code)).message) == (False, game.message)
    with refused("CHALLENGE_NOT_FOUND"):
        await latecomer.accept(code)


async def test_a_challenge_stands_only_while_its_caller_does_and_keeps_its_code_when_resumed(stack, guests):
    host, friend = await guests(stack)
    token = await host.access_token()
    async with opened(stack.address, token, "Matchmaker.Challenge", request_id="mine") as challenge:
        code = (await challenge.read()).status.waiting.code
    await eventually(
        lambda: stack.sql("SELECT FROM matchmaker.seeks WHERE code = $1 AND seen_time IS NULL", code)
    )
    with refused("CHALLENGE_NOT_FOUND"):
        await friend.accept(code)
    async with opened(stack.address, token, "Matchmaker.Challenge", request_id="mine") as challenge:
        assert (await challenge.read()).status.waiting.code == code
        assert (await once_leased(lambda: friend.accept(code))).you


async def test_a_challenge_says_whether_it_is_away_used_withdrawn_or_unknown(stack, guests):
    host, friend, latecomer = await guests(stack, 3)
    hosts, token = await host.access_token(), await latecomer.access_token()

    async def closed(code, state, saying):
        for method in ("GetChallenge", "AcceptChallenge"):
            with refused("CHALLENGE_NOT_FOUND", saying):
                await call(stack.address, token, f"Matchmaker.{method}", code=code)
        found = await call(stack.address, token, "Matchmaker.GetChallenge", code=code, any_state=True)
        assert (found.player_id, ChallengeState.Name(found.status.state)) == ("", f"CHALLENGE_STATE_{state}")
        return found.status

    async with opened(stack.address, hosts, "Matchmaker.Challenge") as challenge:
        waiting = (await challenge.read()).status.waiting
    await lease_is_given_up(stack, waiting.seek_id)
    assert (await closed(waiting.code, "AWAY", "is away")).maker_id == await player_id(host)
    async with opened(stack.address, hosts, "Matchmaker.Challenge") as challenge:
        code = (await challenge.read()).status.waiting.code
        game = await once_leased(lambda: friend.accept(code))
    await closed(waiting.code, "WITHDRAWN", "withdrawn")
    assert (await closed(code, "USED", "Someone else")).game_id == game.game_id
    for unknown in ("aaaaaaaa", "no\0code", ""):
        await closed(unknown, "UNKNOWN", "mistyped")


async def test_a_seek_is_cancelled_by_its_request_id_even_before_it_arrives_unless_it_is_matched(
    stack, guests
):
    one, other = await guests(stack)
    token = await one.access_token()
    cancel = partial(call, stack.address, token, "Matchmaker.CancelSeek")
    seek = partial(call, stack.address, token, "Matchmaker.Seek", setups=SIX)
    for _ in range(2):
        await cancel(request_id="overtaken")
    with refused("SEEK_CANCELLED"):
        await seek(request_id="overtaken")
    for number in range(10):
        racing = outcome_of(seek(request_id=str(number))), cancel(request_id=str(number))
        assert (await asyncio.gather(*racing))[0] == "SEEK_CANCELLED"
    _, game = await asyncio.gather(seek(request_id="paired"), other.seek())
    with refused("ALREADY_MATCHED", game.game_id):
        await cancel(request_id="paired")
    with refused("BAD_REQUEST", "not both"):
        await cancel(request_id="paired", seek_id="a" * 16)


async def test_when_cancel_races_accept_a_successful_cancel_means_no_game(stack, guests):
    async def race(delay):
        host, friend = await guests(stack)
        waiting = asyncio.get_running_loop().create_future()
        hosting = asyncio.create_task(outcome_of(host.challenge(waiting.set_result)))
        seek = await waiting
        accept = partial(friend.accept, seek.code)
        accepting = asyncio.create_task(outcome_of(once_leased(accept) if delay is None else accept()))
        await (asyncio.shield(accepting) if delay is None else asyncio.sleep(delay))
        cancelled = await outcome_of(host.cancel_seek(seek.seek_id))
        hosted, accepted = await hosting, await accepting
        if cancelled is None:
            assert (hosted, accepted, await games_of(host)) == ("SEEK_CANCELLED", "CHALLENGE_NOT_FOUND", [])
        else:
            assert (cancelled, hosted.game_id) == ("ALREADY_MATCHED", accepted.game_id)
        return cancelled

    outcomes = await asyncio.gather(*map(race, [*(n / 60 for n in range(20)), None]))
    assert "ALREADY_MATCHED" in outcomes


async def test_a_cancelled_seek_stays_cancelled_and_only_its_owner_can_cancel_it(stack, guests):
    one, other = await guests(stack)
    token, request = await one.access_token(), {"request_id": str(uuid4()), "setups": SIX}
    with refused("SEEK_CANCELLED"):
        async with opened(stack.address, token, "Matchmaker.Seek", **request) as seek:
            seek_id = (await seek.read()).status.waiting.seek_id
            with refused("SEEK_NOT_FOUND"):
                await other.cancel_seek(seek_id)
            await one.cancel_seek(seek_id)
            await seek.read()
    await one.cancel_seek(seek_id)
    with refused("SEEK_CANCELLED"):
        await call(stack.address, token, "Matchmaker.Seek", **request)


async def test_both_players_asking_for_a_rematch_at_once_get_one_game_and_rule_18_it_is_not_rated(
    stack, guests
):
    players = await guests(stack)
    match = await paired(*players, size=8, minutes=30)
    await match.first.resign(match.game)
    asks = zip(
        stack.addresses("matchmaker"), [await client.access_token() for client in players], strict=True
    )
    one, other = await asyncio.gather(
        *(call(a, token, "Matchmaker.Rematch", game_id=match.game_id) for a, token in asks)
    )
    game = one[-1].status.matched
    assert (game, game.size, game.bank.seconds, game.rated) == (other[-1].status.matched, 8, 1800, False)
    assert (await match.first.rematch(match.game)).game_id == game.game_id
    assert len(await games_of(match.first)) == 2
    await match.first.resign(game.game_id)
    with refused("REMATCH_NOT_ALLOWED", game.game_id):
        await match.first.rematch(match.game)


async def test_rule_9_ten_rematches_in_a_row_exchange_the_sides_and_keep_the_board_and_clocks(stack, guests):
    match = await challenged(*await guests(stack), size=11, minutes=25, move_seconds=900)
    for _ in range(10):
        await match.first.resign(match.game)
        before, players = match, (match.first, match.second)
        match = Match(players, await asyncio.gather(*(each.rematch(before.game) for each in players)))
        assert (match.first, match.second) == (before.second, before.first)
        game = match.game.message
        assert (game.size, game.bank.seconds, game.move_limit.seconds) == (11, 1500, 900)


async def test_accepting_a_challenge_withdraws_ones_own_seek(stack, guests):
    host, busy = await guests(stack)
    seeking = asyncio.create_task(outcome_of(busy.seek()))
    await pool_holds(host, 1)
    await challenged(host, busy)
    assert await seeking == "SEEK_REPLACED"


async def test_promise_7_nobody_is_matched_while_no_game_could_begin(stack, guests):
    leaver, stayer, newcomer = await guests(stack, 3)
    async with stack.without("game"):
        waits = asyncio.Queue()
        leaving = asyncio.create_task(leaver.seek(on_waiting=waits.put_nowait))
        seek_ids = [(await waits.get()).seek_id]
        staying = asyncio.create_task(stayer.seek(on_waiting=waits.put_nowait))
        seek_ids.append((await waits.get()).seek_id)
        for seek_id in (
            seek_ids * 3
        ):  # Each renewal begins a round of pairing, and only a waiting seek is renewed.
            await lease_is_renewed(stack, seek_id)
        leaving.cancel()
        await lease_is_given_up(stack, seek_ids[0])
    assert (await newcomer.seek()).game_id == (await staying).game_id


async def test_a_rematch_is_only_for_the_players_of_a_game_between_people_that_is_over(stack, guests):
    one, other, stranger = await guests(stack, 3)
    match = await challenged(one, other)
    with refused("REMATCH_NOT_ALLOWED", "still being played"):
        await one.rematch(match.game)
    with refused("NOT_A_PLAYER"):
        await stranger.rematch(await one.resign(match.game))
    with refused("REMATCH_NOT_ALLOWED", "Zen"):
        await one.rematch(await one.resign(await one.play_zen("calm")))
    with refused("GAME_NOT_FOUND"):
        await one.rematch("a" * 16)


async def test_promise_7_a_challenge_whose_lease_is_no_longer_renewed_cannot_be_accepted(stack, guests):
    ghost, friend = await guests(stack)
    await stack.sql(
        "INSERT INTO matchmaker.seeks (seek_id, player_id, pools, ratings, code, seen_time)"
        " VALUES ($1, $1, '{t3/6/600000}', '{1000}', left($1, 8), now())",
        ghost_id := await player_id(ghost),
    )
    with refused("CHALLENGE_NOT_FOUND"):
        await friend.accept(ghost_id[:8])


async def test_promise_7_a_pair_is_not_made_if_one_of_its_seeks_has_been_matched_or_has_gone_since(servers):
    with closing(await Database.open(await new_database(servers), 1, "test")) as database:
        await migrate(database, "matchmaker")
        store = Store(database)
        a, b, c, d = [await store.open(Seek(name, name, ["six"], [1000])) for name in "abcd"]
        await database.rows("UPDATE matchmaker.seeks SET seen_time = now() + interval '1 hour'")
        await store.renew_leases([], gone=["d"])
        for first, second in ((a, b), (b, c), (c, d)):
            await store.match(
                [Pair(0, 0, "t3/6/600000", first, second)], {name: Record(name) for name in "abcd"}
            )
        matched = {seek.player_id: seek.opponent_id for seek in await store.settled(["a", "b", "c", "d"])}
    assert matched == {"a": "b", "b": "a"}
