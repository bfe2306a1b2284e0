"""Creating, listing, joining and leaving, and the limits on them."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from t3hex.v1 import tournament_pb2 as pb
from tests.support.bots import named
from tests.support.calls import call, outcome_of, player_id, refused
from tests.support.tournaments import event, statuses

NOW = datetime.now(UTC)


async def listed(client, which="current"):
    return [each.tournament_id async for each in client.tournaments(which)]


@pytest.mark.parametrize(
    ("terms", "reason", "saying"),
    [
        ({"name": " "}, "BAD_NAME", "1 to 60"),
        ({"name": "x" * 61}, "BAD_NAME", "1 to 60"),
        ({"name": "Open\u202e"}, "BAD_NAME", "u202e"),
        ({"format": "arena"}, "BAD_REQUEST", "formats are"),
        ({"format": "knockout", "rounds": 3}, "BAD_REQUEST", "Only a Swiss"),
        ({"rounds": 16}, "BAD_REQUEST", "1 to 15"),
        ({"max_players": 129}, "BAD_REQUEST", "2 to 128"),
        ({"format": "round_robin", "max_players": 33}, "BAD_REQUEST", "2 to 32"),
        ({"pause_seconds": -1}, "BAD_REQUEST", "pause"),
        ({"start": NOW - timedelta(minutes=1)}, "BAD_REQUEST", "future"),
        ({"start": NOW + timedelta(days=32)}, "BAD_REQUEST", "30 days"),
        ({"move_seconds": 4}, "MOVE_LIMIT_NOT_OFFERED", "at least 5 seconds"),
        ({"size": 4}, "BOARD_NOT_OFFERED", "5 × 5 to 19 × 19"),
    ],
)
async def test_bad_terms_are_refused_with_their_cause(stack, guests, terms, reason, saying):
    [client] = await guests(stack, 1)
    with refused(reason, saying):
        await client.create_tournament(**{"name": "Open", **terms})


async def test_rule_18_only_an_operators_tournament_is_rated_and_only_on_a_rated_board(stack, guests):
    [client] = await guests(stack, 1)
    with refused("NOT_ALLOWED", "operator's"):
        await client.create_tournament("Farm", rated=True)
    await client.create_tournament("Friendly")
    async with stack.operator() as operator:
        with refused("BOARD_NOT_OFFERED", "Choose 6 × 6 or 8 × 8"):
            await operator.create_tournament("Wide", size=11, rated=True)
        created = await operator.create_tournament("Championship", size=8, rated=True)
        actions = [each for each in (await operator.actions(20)).actions if each.method == "CreateTournament"]
    assert (created.organiser_id, created.terms.max_players) == ("", 512)
    assert 'name: "Championship"' in actions[0].request
    assert {action.operator for action in actions} == {"operator"}


async def test_rule_18_a_bot_account_may_enter_only_an_unrated_tournament(stack, guests):
    [bot] = await guests(stack, 1)
    await named(bot, bot=True)
    async with stack.operator() as operator:
        await event(operator, [bot], start=False)
        with refused("ENTRIES_CLOSED", "never rated"):
            await event(operator, [bot], start=False, rated=True)


async def test_a_retry_gets_the_same_tournament_from_any_replica(stack, guests):
    [client] = await guests(stack, 1)
    token = await client.access_token()

    def create(address, name):
        terms = pb.TournamentTerms(name=name)
        return call(address, token, "Tournament.CreateTournament", request_id="mine", terms=terms)

    one, other = await asyncio.gather(*(create(address, "Open") for address in stack.addresses("tournament")))
    assert (one, await listed(client, "own")) == (other, [one.tournament.tournament_id])
    with refused("REQUEST_ID_REUSED"):
        await create(stack.address, "Another")


async def test_promise_8_only_the_organiser_or_an_operator_starts_cancels_or_removes(stack, guests):
    organiser, entrant, stranger = await guests(stack, 3)
    made, entrant_id = await event(organiser, [entrant], start=False), await player_id(entrant)
    for act in (
        stranger.start_tournament,
        entrant.cancel_tournament,
        lambda id: stranger.withdraw(id, entrant_id),
    ):
        with refused("NOT_ALLOWED", "organiser"):
            await act(made.id)
    with refused("TOO_FEW_PLAYERS"):
        await organiser.start_tournament(made.id)
    for _ in range(2):
        assert (await organiser.withdraw(made.id, entrant_id)).player_count == 0
    with refused("ENTRIES_CLOSED", "removed"):
        await made.enter(entrant)
    async with stack.operator() as operator:
        assert (await operator.cancel_tournament(made.id)).cancel_reason == "An operator cancelled it."
    with refused("TOURNAMENT_OVER"):
        await made.enter(stranger)
    with refused("TOURNAMENT_NOT_FOUND"):
        await stranger.join_tournament("a" * 16)


async def test_racing_entries_never_overfill_a_tournament_and_leaving_frees_a_place(stack, guests):
    players = await guests(stack, 6)
    made = await event(players[0], [], start=False, max_players=3)
    answers = await asyncio.gather(*(outcome_of(client.join_tournament(made.id)) for client in players * 2))
    view = await players[0].tournament(made.id)
    assert (answers.count("TOURNAMENT_FULL"), len(view.standings), view.tournament.takes_entries) == (
        6,
        3,
        False,
    )
    inside = [client for client in players if await player_id(client) in statuses(view)]
    for _ in range(2):
        after = await inside[0].withdraw(made.id)
        assert (after.player_count, after.takes_entries) == (2, True)


async def test_the_lists_put_the_operators_first_and_leave_out_the_unlisted(stack, guests):
    organiser, entrant = await guests(stack)
    async with stack.operator() as operator:
        official = (await operator.create_tournament("Official")).tournament_id
        public, private = [
            await event(organiser, [entrant], start=False, unlisted=flag) for flag in (False, True)
        ]
        assert private.id in await listed(operator)
    current = await listed(entrant)
    assert (current.index(official) < current.index(public.id), private.id in current) == (True, False)
    assert await listed(entrant, "entered") == await listed(organiser, "own") == [private.id, public.id]
    await public.enter(organiser)
    await organiser.start_tournament(public.id)
    await public.play_round(1)
    await public.end()
    assert (public.id in await listed(entrant, "finished"), await listed(entrant, "entered")) == (
        True,
        [private.id],
    )
    assert (await organiser.cancel_tournament(public.id)).status == pb.TOURNAMENT_STATUS_FINISHED
    assert public.id not in await listed(entrant, "finished")


async def test_promise_10_a_player_may_organise_three_tournaments_at_once_and_be_in_five(stack, guests):
    one, other = await guests(stack)
    ids = [(await client.create_tournament("Open")).tournament_id for client in (one, other) * 3]
    with refused("TOO_MANY_TOURNAMENTS", "You have 3"):
        await one.create_tournament("Another")
    for id in ids[:5]:
        await one.join_tournament(id)
    with refused("TOO_MANY_TOURNAMENTS", "You are in 5"):
        await one.join_tournament(ids[5])
    await one.cancel_tournament(ids[0])
    await one.join_tournament((await one.create_tournament("Another")).tournament_id)


async def test_promise_10_one_address_can_fill_neither_the_list_nor_a_tournament(stack, guests):
    players, replica = await guests(stack, 4), stack.replicas["tournament"][0]
    before = dict(replica.env)

    async def ask(client, address, method, **fields):
        forwarded = [("x-forwarded-for", address)]
        token, name = await client.access_token(), f"Tournament.{method}Tournament"
        return await outcome_of(call(replica.address, token, name, metadata=forwarded, **fields))

    try:
        async with stack.without("tournament", only=0):
            replica.env.update(T3HEX_TOURNAMENTS_PER_ADDRESS="2", T3HEX_ENTRIES_PER_ADDRESS="2")
        addresses, terms = ["192.0.2.1"] * 3 + ["192.0.2.2"], pb.TournamentTerms(name="Open")
        made = [await ask(*each, "Create", terms=terms) for each in zip(players, addresses, strict=True)]
        id = made[0].tournament.tournament_id
        joined = [await ask(*each, "Join", tournament_id=id) for each in zip(players, addresses, strict=True)]
        assert [each for each in made + joined if isinstance(each, str)] == [made[2], joined[2]]
        assert (made[2], joined[2]) == ("TOO_MANY_TOURNAMENTS", "TOURNAMENT_FULL")
    finally:
        async with stack.without("tournament", only=0):
            replica.env.update(before)
