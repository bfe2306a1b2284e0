"""Tournaments played from start to finish."""

import asyncio
from datetime import UTC, datetime, timedelta

from t3hex.v1 import tournament_pb2 as pb
from tests.support.calls import play_out, player_id, refused
from tests.support.stacks import eventually
from tests.support.tournaments import event, points, statuses


async def games_stored(stack, made):
    query = "SELECT game_id FROM game.games WHERE top_bottom_id = ANY($1) ORDER BY game_id"
    return [row[0] for row in await stack.sql(query, list(made.players))]


def games_paired(view):
    return sorted(pairing.game_id for pairing in view.pairings if pairing.game_id)


async def test_each_player_of_a_round_robin_is_given_each_of_their_games_in_turn(stack, guests):
    players = await guests(stack, 3)
    made = await event(players[0], players, "round_robin", size=5, minutes=3, move_seconds=170)

    async def take_part(client):
        return [(game, await play_out(client, game)) async for game in client.tournament_games(made.id)]

    async def follow():
        return [view async for view in players[1].follow_tournament(made.id)]

    *played, views = await asyncio.gather(*map(take_part, players), follow())
    for client, games in zip(players, played, strict=True):
        assert sorted(game.you for game, _ in games) == ["soldiers", "t3rminators"]
        assert points(views[-1])[await player_id(client)] == sum(end.winner == end.you for _, end in games)
        for game in (game.message for game, _ in games):
            assert (game.size, game.bank.seconds, game.move_limit.seconds, game.rated) == (5, 180, 170, False)
            assert game.tournament.tournament_id == made.id
    assert (views[-1].tournament.status, views[-1].tournament.round) == (pb.TOURNAMENT_STATUS_FINISHED, 3)


async def test_a_swiss_takes_a_late_entry_and_a_withdrawal_and_gives_a_bye(stack, guests):
    *players, late, too_late = await guests(stack, 5)
    made = await event(players[0], players, rounds=2)
    [board] = await made.boards(1)
    leaver = max(board.top_bottom_player_id, board.left_right_player_id)
    await made.enter(late)
    await made.players[leaver].withdraw(made.id)
    await made.play(board)
    [board] = await made.boards(2)
    with refused("ENTRIES_CLOSED", "last round"):
        await too_late.join_tournament(made.id)
    await made.play(board)
    view = await made.end()
    assert [each.winner_id for each in view.pairings if each.ending == pb.PAIRING_ENDING_BYE][1:] == [
        await player_id(late)
    ]
    assert [row.points for row in view.standings] == [2, 1, 1, 0]
    assert statuses(view)[leaver] == "withdrawn"
    assert list((await late.tournament(made.id, round=1)).pairings) == view.pairings[:2]


async def test_rule_26_a_no_show_forfeits_and_is_not_paired_again_until_they_return(stack, guests):
    players = await guests(stack, 2)
    made = await event(players[0], players, rounds=2, move_seconds=5, pause_seconds=3600)
    [board] = await made.boards(1)
    view = await made.view_where(lambda view: view.tournament.HasField("next_round_time"))
    absent, present = board.top_bottom_player_id, board.left_right_player_id
    assert (view.pairings[0].ending, points(view)) == (pb.PAIRING_ENDING_FORFEIT, {present: 1, absent: 0})
    assert statuses(view) == {present: "active", absent: "no_show"}
    assert (await players[0].game(board.game_id)).winner is None
    assert [game async for game in made.players[absent].tournament_games(made.id)] == []
    await made.enter(made.players[absent])
    assert set(statuses(await players[0].tournament(made.id)).values()) == {"active"}


async def test_a_swiss_ends_early_when_only_one_player_is_left(stack, guests):
    players = await guests(stack, 2)
    made = await event(players[0], players, rounds=5)
    [board] = await made.boards(1)
    await players[1].withdraw(made.id)
    await players[1].resign(board.game_id)
    view = await made.end()
    assert (view.tournament.terms.round_count, view.standings[0].player_id) == (
        1,
        await player_id(players[0]),
    )


async def test_a_knockout_is_seeded_by_rating_and_goes_on_past_a_game_that_an_operator_aborts(stack, guests):
    players = await guests(stack, 4)
    async with stack.operator() as operator:
        rated = await event(operator, players[:2], "knockout", rated=True)
        [game] = await rated.play_round(1)
        winner, loser = sorted(rated.players)
        change = await rated.players[winner].rating_change(await rated.players[winner].game(game.game_id))
        assert change.change == 6

        made = await event(players[0], players, "knockout")
        first, second = await made.boards(1)
        assert {first.top_bottom_player_id, first.left_right_player_id} == {winner, loser}
        await operator.abort(first.game_id)
        await made.view_where(lambda view: statuses(view)[winner] == "eliminated")
        with refused("ENTRIES_CLOSED", "knocked out"):
            await made.enter(made.players[loser])
        assert [each async for each in made.players[loser].tournaments("entered")] == []
        await made.play(second)
    view = await made.end()
    assert [(row.rank, row.points) for row in view.standings] == [(1, 2), (2, 0), (2, 0), (2, 0)]
    assert {row.player_id: row.seed for row in view.standings}.items() >= {(winner, 1), (loser, 4)}


async def test_voiding_an_unrated_game_corrects_the_standings_of_a_finished_tournament(stack, guests):
    players = await guests(stack, 2)
    made = await event(players[0], players)
    [game] = await made.play_round(1)
    assert [row.rank for row in (await made.end()).standings] == [1, 2]
    async with stack.operator() as operator:
        await operator.void(game.game_id, "The winner used an engine")
    view = await made.view_where(lambda view: view.pairings[0].voided)
    assert [(row.rank, row.points) for row in view.standings] == [(1, 0), (1, 0)]


async def test_a_tournament_starts_by_itself_on_time_or_is_cancelled_for_want_of_players(stack, guests):
    players = await guests(stack, 2)
    made = await event(players[0], players, start=False)
    start = datetime.now(UTC) + timedelta(days=1)
    full, empty = [(await players[1].create_tournament("Later", start=start)).tournament_id for _ in range(2)]
    for client in players:
        await client.join_tournament(full)
    await stack.sql(
        "UPDATE tournament.tournaments SET due_ms = 0 WHERE tournament_id = ANY($1)", [made.id, full, empty]
    )
    assert "did not start it" in (await made.end()).tournament.cancel_reason
    made.id = empty
    assert "Fewer than two" in (await made.end()).tournament.cancel_reason
    made.id = full
    assert len(await made.play_round(1)) == 1


async def test_a_cancelled_tournament_counts_its_games_in_play_and_pairs_no_more(stack, guests):
    players = await guests(stack, 2)
    made = await event(players[0], players, rounds=3)
    [board] = await made.boards(1)
    assert (await players[0].cancel_tournament(made.id)).cancel_reason == "Its organiser cancelled it."
    await made.play(board)
    query = (
        "SELECT 1 FROM tournament.tournaments WHERE tournament_id = $1 AND due_ms IS NULL AND address = ''"
    )
    await eventually(lambda: stack.sql(query, made.id))
    assert [row.points for row in (await made.end()).standings] == [1, 0]
    assert await games_stored(stack, made) == [board.game_id]


async def test_a_crash_at_each_step_of_a_round_neither_repeats_nor_skips_a_game(stack, guests):
    """A lock holds the service at each of its writes, and both replicas are killed there."""
    players = await guests(stack, 4)
    made = await event(players[0], players, rounds=2, start=False)

    async def crash_at(table, cause):
        async with stack.locking(f"{table} IN SHARE MODE"):
            await cause()
            waiting = "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = $1::text::regclass"
            await eventually(lambda: stack.sql(waiting, table))
            await asyncio.gather(*(replica.kill() for replica in stack.replicas["tournament"]))

    def restart():
        return stack.replicas["tournament"][0].start_serving()

    try:
        await crash_at("tournament.pairings", lambda: players[0].start_tournament(made.id))
        assert await games_stored(stack, made) == []
        await crash_at("game.tournament_games", restart)
        # The games have begun, or the next try will begin them, and the service has no record of that.
        await crash_at("tournament.pairings", restart)
        for client in players:
            game = await anext(client.tournament_games(made.id))
            if game.my_turn and not game.moves:
                await client.move(game, "a1")
        for game_id in await games_stored(stack, made):
            await made.players[(await players[0].game(game_id)).seats[1].player_id].resign(game_id)
    finally:
        async with stack.without("tournament"):
            pass
    await made.play_round(2)
    view = await made.end()
    assert (await games_stored(stack, made), len(view.pairings)) == (games_paired(view), 4)
    assert [row.points for row in view.standings] == [2, 1, 1, 0]
