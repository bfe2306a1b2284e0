"""What the pools do about farming, second games and no-shows, with the default settings."""

import asyncio
import math

import pytest

from t3hex import T3, Side, Zen
from t3hex.client.rpc.transport import open_channel
from t3hex.records import Record
from t3hex.v1.matchmaker_pb2 import SeekRequest
from t3hex.v1.matchmaker_pb2_grpc import MatchmakerServiceStub
from tests.support.calls import beat, call, challenged, paired, refused
from tests.support.stacks import eventually, steady_platform

_SEAT = """
INSERT INTO matchmaker.seats (
    match_id, player_id, opponent_id, seek_id, address, pool, rated, unrated_reason, opponent_standing, on_trial,
    may_decline, end_time, attendance, away
) VALUES (random(), '', '', '', '127.0.0.1', '', false, '', 'new', false, false, now(), $1, $2)
"""


@pytest.fixture(scope="module")
async def running(servers):
    async with steady_platform(servers, replicas=1, no_show_seconds=None, analysis_seconds=0.05) as stack:
        yield stack


@pytest.fixture
async def site(running):
    """Every test's players share an address, so each test starts with none of its history."""
    await running.sql("TRUNCATE matchmaker.seats")
    return running


async def age(site, interval):
    await site.sql(
        f"UPDATE matchmaker.seats SET create_time = create_time - interval '{interval}', "
        f"end_time = end_time - interval '{interval}'"
    )


async def seek_from(site, address, client):
    """The first answer to a seek that has come through a proxy from this address."""
    metadata = (("authorization", f"Bearer {await client.access_token()}"), ("x-forwarded-for", address))
    async with open_channel(site.addresses("matchmaker")[0]) as channel:
        return (
            await MatchmakerServiceStub(channel)
            .Seek(SeekRequest(setups=[{"size": 6}]), metadata=metadata)
            .read()
        )


@pytest.mark.parametrize("partners", [1, 7])
async def test_rule_18_the_sixth_doubtful_win_of_a_day_is_unrated_and_both_players_see_why(
    site, guests, partners
):
    cheat, *others = await guests(site, 1 + partners)
    for number in range(5):
        assert (await beat(cheat, others[number % partners], size=(6, 8)[number % 2])).message.rated
    games = await asyncio.gather(cheat.seek(), others[-1].seek())
    for game in (*games, await cheat.game(games[0].game_id), await anext(cheat.games())):
        assert (game.message.rated, "could be farmed" in game.message.unrated_reason) == (False, True)
    await cheat.resign(games[0])
    assert sum(own.rating - 1000 for own in (await cheat.ratings()).values()) == 30
    await age(site, "25 hours")
    assert (await beat(cheat, others[-1])).message.rated


async def test_rule_18_a_farmers_game_against_an_established_player_is_rated(site, guests):
    cheat, regular, *others = await guests(site, 4)
    for other in others:
        await beat(other, regular)
    await beat(regular, others[0])
    await age(site, "25 hours")
    for guest in await guests(site, 5):
        await beat(cheat, guest)
    assert (await beat(regular, cheat)).message.rated


async def test_a_player_in_a_live_rated_game_is_not_paired_into_another(site, guests):
    one, other, third = await guests(site, 3)
    match = await paired(one, other)
    await match.play("a1", "b1")
    with refused("IN_RATED_GAME") as caught:
        await one.seek(size=8)
    assert caught.value.details == {"game_id": match.game_id}
    assert not (await paired(one, third, variant="dice")).game.message.rated
    await one.resign(match.game)
    assert (await paired(one, other)).game.message.rated


async def test_no_shows_earn_a_growing_wait_that_a_new_guest_does_not_escape(site, guests):
    ghost, regular, disguised, stranger = await guests(site, 4)
    await beat(regular, stranger)

    async def fail_to_come():
        await ghost.resign((await paired(ghost, regular)).game)

    async def wait_of(client):
        with refused("NO_SHOW_WAIT", "without playing") as caught:
            await client.seek()
        return int(caught.value.details["wait_seconds"])

    for _ in range(3):
        await fail_to_come()
    assert max(await wait_of(ghost), await wait_of(disguised)) <= 60
    assert (await seek_from(site, "192.0.2.1", disguised)).status.HasField("waiting")
    assert (await challenged(ghost, disguised)).game_id
    await age(site, "61 seconds")
    await fail_to_come()
    assert 60 < await wait_of(ghost) <= 120
    assert (await beat(regular, stranger)).winner


async def test_only_the_player_who_is_not_the_cause_may_leave_an_unrated_pairing_freely(site, guests):
    cheat, other = await guests(site)
    for _ in range(5):
        await beat(cheat, other)
    for leaver in (other,) * 4 + (cheat,) * 3:
        await leaver.resign((await paired(cheat, other)).game)
    with refused("NO_SHOW_WAIT", "You have"):
        await cheat.seek()


async def test_games_at_home_neither_clear_an_addresss_no_shows_elsewhere_nor_lock_its_newcomers_out_for_long(
    site, guests
):
    [newcomer] = await guests(site, 1)

    async def wait_after(*seats):
        for attendance, away in seats:
            await site.sql(_SEAT, attendance, away)
        with refused("NO_SHOW_WAIT", "at your address") as caught:
            await newcomer.seek()
        return math.ceil(int(caught.value.details["wait_seconds"]) / 60)

    assert await wait_after(*[("no_show", False)] * 10) == 4
    assert await wait_after(*[("no_show", True)] * 6, *[("came", False)] * 20) == 8


async def test_a_no_show_is_noticed_though_neither_player_seeks_again(site, guests):
    match = await paired(*await guests(site))
    await match.second.resign(await match.play("a1"))
    await eventually(lambda: site.sql("SELECT FROM matchmaker.seats WHERE attendance = 'no_show'"))


async def test_a_ghost_in_an_unrated_pool_holds_up_two_players_at_most(site, guests):
    ghost, *honest = await guests(site, 3)
    for each in honest:
        await paired(ghost, each, variant="dice")
    with refused("NO_SHOW_WAIT", "waiting for your first move"):
        await ghost.seek(variant="dice")


async def test_nobody_gets_analysis_of_a_live_rated_position_until_the_game_is_over(site, guests):
    one, other, helper, partner = await guests(site, 4)
    moves, match = ["c3", "d4", "b5", "e2", "c5", "d2"], await paired(one, other)
    position = (await match.play(*moves)).position
    copy = await challenged(helper, partner)
    await helper.resign(await copy.play(*moves[2:], *moves[:2], "a1", "f6", "a2", "f5"))
    with refused("GAME_NOT_OVER"):
        await helper.review(match.game_id)
    for asking in (
        helper.analyse(position),
        helper.analyse(position.play("f1", "a6")),
        helper.review(copy.game_id),
        helper.zen_move(position),
        helper.zen_move(position, Zen.CALM),
        helper.analyse(set_up := T3.set_up(6, position.stones, Side.LEFT_RIGHT)),
        helper.zen_move(set_up),
        helper.review(Record(set_up.play("a1"))),
        call(
            site.address,
            await helper.access_token(),
            "Bot.AnalysePosition",
            position={"moves": moves},
            every_move=True,
        ),
    ):
        with refused("POSITION_IN_PLAY"):
            await asking
    assert (await helper.analyse(position.variant.start(6).play(*moves[:2]))).moves
    await one.resign(match.game)
    assert (await helper.analyse(position)).moves
