"""Zen through the bot service, in both variants."""

import asyncio
from random import Random

import pytest

from t3hex import T3
from t3hex.audit import Finding, audit_log
from t3hex_runtime.messaging import event_streams
from t3hex_zen.exact import exact_move
from tests.support.calls import call, challenged, first_where, paired, play_out, refused
from tests.support.stacks import eventually


@pytest.mark.parametrize("level", ["calm", "master"])
@pytest.mark.parametrize(
    ("variant", "size", "sides"),
    [
        ("t3", 4, ("soldiers", "t3rminators")),
        ("t3", 6, ("soldiers", "t3rminators")),
        ("t3", 8, ("soldiers", "t3rminators")),
        ("dice", 7, ("red", "blue")),
    ],
)
async def test_rule_9_zen_takes_whichever_side_is_left_and_plays_to_the_end(
    stack, guests, level, variant, size, sides
):
    [client] = await guests(stack, 1)
    games = [await client.play_zen(level, variant=variant, size=size, side=side) for side in sides]
    assert tuple(game.you for game in games) == sides
    for game in await asyncio.gather(*(play_out(client, game) for game in games)):
        assert (game.outcome.reason, game.message.rated) == ("chain", False)
        assert (
            audit_log(game.game_id, await client.log(game), await client.log_keys()).finding is Finding.SOUND
        )


@pytest.mark.parametrize(("opening", "swaps"), [("b3", True), ("a1", False)])
async def test_rule_10_zen_master_swaps_just_the_winning_openings_on_4x4(stack, guests, opening, swaps):
    [client] = await guests(stack, 1)
    game = await client.move(await client.play_zen("master", size=4, side="soldiers"), opening)
    game = await first_where(client.follow(game), lambda game: game.my_turn)
    assert (game.moves[1] == "swap", (await play_out(client, game)).winner) == (swaps, "t3rminators")


async def test_dice_hex_is_played_between_people_with_the_throws_in_every_update(stack, guests):
    players = await guests(stack)
    match = await paired(*players, variant="dice", minutes=15)
    assert (len(match.game.message.rolls), match.game.message.other_has_moved, match.game.message.rated) == (
        1,
        False,
        False,
    )
    assert "d4" not in match.game.legal_moves
    with refused("CENTRE_NOT_WINNING"):
        await match.mover.move(match.game, "d4")
    assert (await match.play("a1")).message.other_has_moved
    before, second = match.game, match.mover
    after = await match.play("a2")
    assert (len(after.message.rolls), (await second.move(before, "a2")).message) == (2, after.message)
    ended, _ = await asyncio.gather(
        *(play_out(client, match.game, seed) for seed, client in enumerate(players))
    )
    assert ended.outcome.reason == "chain"
    rematches = await asyncio.gather(*(client.rematch(ended) for client in players))
    assert {(game.message.variant, game.message.bank.seconds) for game in rematches} == {("dice", 900)}


async def test_the_dice_secret_is_in_no_reply_stream_row_or_log_line_until_the_game_ends(stack, guests):
    match = await challenged(*await guests(stack), variant="dice")
    await match.play("a1", "a2", "a3", "a4", "a5")
    seen = [
        match.game.message.SerializeToString(),
        *(entry.event for entry in await match.first.log(match.game)),
        *(
            batch
            for _, batch in await eventually(lambda: stack.stream_entries(match.game_id, event_streams.TURNS))
        ),
    ]
    await match.first.resign(match.game)
    [last] = [game async for game in match.first.follow(match.game)]
    secret = last.events[-1].ended.dice_secret
    assert len(secret) == 32
    assert not any(secret in data for data in seen)
    assert secret.hex() not in stack.log_text()
    assert not any(replica.env["T3HEX_DICE_KEYS"] for replica in stack.replicas["bot"])


async def test_promise_8_the_bot_cannot_move_for_the_person_that_it_plays(stack, guests):
    [client] = await guests(stack, 1)
    game, credential = await client.play_zen("calm", side="soldiers"), stack.secrets.credentials["bot"]
    with refused("NOT_YOUR_TURN"):
        await call(stack.address, credential, "Game.MakeMove", game_id=game.game_id, ply=1, move="a1")


async def test_rule_10_zen_master_wins_on_4x4_after_every_opening_against_the_best_play(stack, guests):
    [client] = await guests(stack, 1)

    async def winner_after(opening):
        start = await client.move(await client.play_zen("master", size=4, side="soldiers"), opening)
        async for game in client.follow(start):
            if game.my_turn:
                await client.move(game, exact_move(game.position, Random(0)))
        return game.winner

    assert set(await asyncio.gather(*map(winner_after, T3.start(4).legal_moves))) == {"t3rminators"}
