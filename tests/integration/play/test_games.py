"""The game service: moves, retries, races, lists and the stored log."""

import asyncio
from itertools import chain

import asyncpg
import pytest

from t3hex.audit import Finding, audit_log
from t3hex.v1 import game_pb2 as pb
from tests.support.calls import call, challenged, outcome_of, player_id, refused
from tests.support.games import SOLDIERS_WIN, T3RMINATORS_WIN
from tests.support.stacks import eventually


@pytest.fixture
async def match(stack, guests):
    return await challenged(*await guests(stack))


async def send_move(address, client, game_id, ply, move):
    return await call(
        address, await client.access_token(), "Game.MakeMove", game_id=game_id, ply=ply, move=move
    )


async def event_count(stack, game_id):
    return (await stack.sql("SELECT count(*) FROM game.events WHERE game_id = $1", game_id))[0][0]


async def test_a_game_with_a_swap_is_played_to_a_sealed_log(match):
    game = await match.play(*T3RMINATORS_WIN)
    assert (game.winner, game.outcome.chain) == ("t3rminators", ("a3", "b3", "c3", "d3", "e3", "f3"))
    verdict = audit_log(game.game_id, await match.first.log(game), await match.first.log_keys())
    assert (verdict.finding, verdict.state.position.moves) == (Finding.SOUND, tuple(T3RMINATORS_WIN))


async def test_each_answer_is_enough_to_draw_the_game(match):
    game = (await match.play("c2", "swap")).message
    assert (list(game.top_bottom.cells), list(game.left_right.cells), game.last_cell) == ([], ["b3"], "b3")
    assert (game.next_ply, len(game.legal_moves), "c2" in game.legal_moves) == (3, 35, True)
    assert game.deadline.ToMilliseconds() - game.move_start_time.ToMilliseconds() == (
        game.top_bottom.bank_left.ToMilliseconds()
    )


async def test_promise_1_an_acknowledged_move_is_in_the_database_with_the_hash_on_its_receipt(stack, match):
    for ply, move in enumerate(SOLDIERS_WIN[:4], 1):
        receipt = (
            await send_move(stack.address, (match.first, match.second)[~ply % 2], match.game_id, ply, move)
        ).receipt
        query = "SELECT hash FROM game.events WHERE game_id = $1 AND number = $2"
        assert [row[0] for row in await stack.sql(query, match.game_id, ply + 1)] == [receipt.hash]


async def test_promise_2_a_move_sent_again_gets_the_first_answer_from_any_replica_even_after_the_end(
    stack, match
):
    one, other = stack.addresses("game")
    first_answer = await send_move(one, match.first, match.game_id, 1, "a1")
    match.game = await match.first.game(match.game_id)
    await match.finish()
    for address in (one, other):
        assert await send_move(address, match.first, match.game_id, 1, " A1 ") == first_answer
    assert await event_count(stack, match.game_id) == 13


async def test_promise_2_starting_a_zen_game_again_with_the_same_request_id_gives_the_same_game(
    stack, guests
):
    [client] = await guests(stack, 1)
    token, request = await client.access_token(), {"request_id": "once", "level": "ZEN_LEVEL_CALM"}
    answers = await asyncio.gather(
        *(call(a, token, "Game.StartZenGame", **request) for a in stack.addresses("game") * 3)
    )
    assert all(answer == answers[0] for answer in answers)
    assert len([game async for game in client.games()]) == 1
    with refused("REQUEST_ID_REUSED"):
        await call(stack.address, token, "Game.StartZenGame", setup=pb.Setup(size=8), **request)


async def test_the_same_move_sent_to_two_replicas_at_once_is_one_event_with_one_answer(stack, match):
    for ply, move in enumerate(SOLDIERS_WIN, 1):
        mover = (match.first, match.second)[~ply % 2]
        one, other = await asyncio.gather(
            *(send_move(a, mover, match.game_id, ply, move) for a in stack.addresses("game"))
        )
        assert one == other
    assert one.game.status == pb.GAME_STATUS_FINISHED
    assert await event_count(stack, match.game_id) == 13


async def test_of_two_different_moves_for_one_ply_exactly_one_lands(stack, match):
    for ply in range(1, 7):
        mover = (match.first, match.second)[~ply % 2]
        racing = zip(stack.addresses("game"), (f"a{ply}", f"f{ply}"), strict=True)
        results = await asyncio.gather(
            *(outcome_of(send_move(a, mover, match.game_id, ply, m)) for a, m in racing)
        )
        assert results.count("STALE_PLY") == 1
    assert await event_count(stack, match.game_id) == 7


async def test_a_move_meant_for_ply_n_that_arrives_at_ply_n_plus_2_is_refused(match):
    before = match.game
    await match.play("a1", "b1")
    with refused("STALE_PLY"):
        await match.first.move(before, "c3")


async def test_a_replica_that_is_behind_reads_the_log_before_it_refuses(stack, match):
    for ply, move in enumerate(SOLDIERS_WIN, 1):
        mover, address = (match.first, match.second)[~ply % 2], stack.addresses("game")[ply % 2]
        assert (await send_move(address, mover, match.game_id, ply, move)).game.moves[-1] == move


async def test_rule_14_resigning_twice_gives_the_same_answer_and_the_other_player_is_too_late(match):
    await match.play("a1", "b1")
    ended = await match.second.resign(match.game)
    assert (ended.winner, (await match.second.resign(match.game)).message) == ("soldiers", ended.message)
    with refused("GAME_OVER", "T3rminators resigned"):
        await match.first.resign(match.game)


async def test_promise_8_anyone_signed_in_may_watch_but_only_the_players_may_act(stack, guests, match):
    [stranger] = await guests(stack, 1)
    assert (await stranger.game(match.game_id)).you is None
    with refused("NOT_A_PLAYER"):
        await stranger.move(match.game, "a1")
    with refused("NOT_A_PLAYER"):
        await stranger.resign(match.game)
    with refused("NOT_YOUR_TURN"):
        await match.second.move(match.game, "a1")
    with refused("NOT_A_PLAYER"):
        await call(
            stack.address,
            stack.secrets.credentials["bot"],
            "Game.MakeMove",
            game_id=match.game_id,
            ply=1,
            move="a1",
        )
    assert await event_count(stack, match.game_id) == 1


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE game.events SET event = ''",
        "DELETE FROM game.events",
        "TRUNCATE game.events",
        "INSERT INTO game.events TABLE game.events ON CONFLICT (game_id, number) DO UPDATE SET event = ''",
    ],
)
async def test_the_database_refuses_to_change_an_event_even_for_a_superuser(stack, match, statement):
    with pytest.raises(asyncpg.InsufficientPrivilegeError, match="append-only"):
        await stack.sql(statement)


async def test_a_replica_that_remembers_more_than_the_database_leaves_no_gap(stack, match):
    address = stack.addresses("game")[0]
    await send_move(address, match.first, match.game_id, 1, "a1")
    await stack.tamper(f"DELETE FROM game.events WHERE game_id = '{match.game_id}' AND number = 2")
    with refused("STALE_PLY"):
        await send_move(address, match.second, match.game_id, 2, "b1")
    assert (await send_move(address, match.first, match.game_id, 1, "c1")).game.moves == ["c1"]


async def test_a_list_shows_the_moves_that_another_replica_took_of_a_game_in_memory(stack, guests):
    match, (here, there) = await challenged(*await guests(stack)), stack.addresses("game")
    await send_move(here, match.first, match.game_id, 1, "a1")
    await send_move(there, match.second, match.game_id, 2, "b1")
    page = await call(here, await match.first.access_token(), "Game.ListGames")
    assert [game.moves for game in page.games] == [["a1", "b1"]]


async def test_games_are_listed_newest_first_in_pages_and_the_live_ones_apart(stack, guests):
    [client] = await guests(stack, 1)
    sides = ["soldiers", "t3rminators"] * 3
    games = [await client.play_zen("calm", size=4, side=side) for side in sides[:5]]
    await client.resign(games[1])
    newest_first = sorted(games, key=lambda game: (game.message.start_time.ToMilliseconds(), game.game_id))[
        ::-1
    ]
    token, pages, page_token = await client.access_token(), [], ""
    for _ in range(3):
        page = await call(stack.address, token, "Game.ListGames", page_size=2, page_token=page_token)
        pages.append([game.game_id for game in page.games])
        page_token = page.next_page_token
    assert (list(chain(*pages)), list(map(len, pages)), page_token) == (
        [g.game_id for g in newest_first],
        [2, 2, 1],
        "",
    )
    live = {game.game_id for game in games} - {games[1].game_id}
    assert {game.game_id async for game in client.live_games(await player_id(client))} == live
    assert {game.game_id async for game in client.live_games()} >= live


async def test_many_games_at_once_share_commits(stack, guests):
    [client] = await guests(stack, 1)
    games = await asyncio.gather(*(client.play_zen("calm", size=6, side="soldiers") for _ in range(40)))
    # The lock holds up the first commit, so that the other commands queue behind it however fast the machine is.
    async with stack.locking("game.events IN EXCLUSIVE MODE"):
        resigning = asyncio.gather(*(client.resign(game) for game in games))
        await eventually(lambda: stack.sql("SELECT FROM pg_locks WHERE NOT granted"))
        await client.ratings()
    await resigning
    query = (
        "SELECT count(*), count(DISTINCT xmin::text) FROM game.events WHERE game_id = ANY($1) AND number = 2"
    )
    [(events, commits)] = await stack.sql(query, [game.game_id for game in games])
    assert events == 40
    assert commits < events


async def test_promise_1_a_move_waits_for_its_commit_and_is_refused_if_that_fails(stack, match):
    async with stack.locking("game.events IN SHARE MODE") as blocker:
        moving = asyncio.create_task(
            outcome_of(send_move(stack.address, match.first, match.game_id, 1, "a1"))
        )

        async def answered():
            """Another game's commit may be ahead of the move's, so all that wait are made to fail."""
            await blocker.execute(
                "SELECT pg_stat_clear_snapshot(); SELECT pg_cancel_backend(pid) FROM pg_stat_activity "
                "WHERE datname = current_database() AND query LIKE 'SELECT game.append%'"
            )
            return moving.done()

        await eventually(answered)
    assert moving.result() == "UNAVAILABLE"


async def test_promise_2_a_zen_game_started_again_gets_the_first_answer_after_play_has_gone_on(stack, guests):
    [client] = await guests(stack, 1)
    token, request = await client.access_token(), {"request_id": "once", "level": "ZEN_LEVEL_CALM"}
    first_answer = await call(stack.address, token, "Game.StartZenGame", **request)
    await client.resign(first_answer.game.game_id)
    for address in stack.addresses("game"):
        assert await call(address, token, "Game.StartZenGame", **request) == first_answer


async def test_promise_8_two_players_who_choose_the_same_request_id_get_a_game_each(stack, guests):
    for client in await guests(stack):
        await call(stack.address, await client.access_token(), "Game.StartZenGame", request_id="1", level=1)
        assert len([game async for game in client.games()]) == 1


async def test_rule_9_sides_are_drawn_whichever_player_the_matchmaker_names_first(stack, guests):
    players = [await player_id(client) for client in await guests(stack)]
    address, credential = stack.addresses("game")[0], stack.secrets.credentials["matchmaker"]
    answers = [
        await call(address, credential, "GameInternal.StartMatch", player_ids=players) for _ in range(24)
    ]
    assert {answer.game.top_bottom.player_id for answer in answers} == set(players)


async def test_the_database_refuses_to_change_an_event_even_with_ordinary_triggers_switched_off(stack):
    with pytest.raises(asyncpg.InsufficientPrivilegeError, match="append-only"):
        await stack.sql(
            "DO $$ BEGIN SET session_replication_role = replica; DELETE FROM game.events WHERE number < 0; END $$"
        )


async def test_every_replica_shows_a_move_as_soon_as_it_is_acknowledged(stack, match):
    token = await match.first.access_token()
    for move in SOLDIERS_WIN[:2]:
        game = await match.play(move)
        for address in stack.addresses("game"):
            assert (await call(address, token, "Game.GetGame", game_id=match.game_id)).game == game.message
