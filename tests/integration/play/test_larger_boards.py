"""Rule 25: games on the boards and with the clocks that their makers choose, and what an operator adds."""

import asyncio
from uuid import uuid4

from t3hex import T3
from tests.support.calls import beat, challenged, last_of, once_leased, paired, refused
from tests.support.commands import next_object, send
from tests.support.games import longest_game
from tests.support.ledgers import until_entered
from tests.support.sites import new_site
from tests.support.stacks import steady_platform
from tests.support.web import post

EXTRAS = {"extra_pools": "11/20/900,13/30", "extra_rated_boards": "11,19"}


async def test_the_longest_game_is_played_watched_exported_audited_read_and_restored(
    stack, guests, shell, tmp_path
):
    match = await challenged(*await guests(stack), size=19, minutes=120, move_seconds=7200)
    ended = await match.play(*(moves := longest_game(19)))
    assert (ended.winner, len(ended.moves), len(ended.outcome.chain)) == ("soldiers", 361, 19)
    watched = [game.moves async for game in match.second.follow(ended, from_event=1)]
    assert list(map(list, watched)) == [moves[:ply] for ply in range(362)]

    user = shell(stack, T3HEX_OPERATOR_CREDENTIAL=stack.secrets.credentials["operator"])
    token, files = await match.first.access_token(), {"SGF": tmp_path / "a.sgf", "LOG": tmp_path / "a.jsonl"}
    for kind, file in files.items():
        request = {"gameId": ended.game_id, "format": f"EXPORT_FORMAT_{kind}"}
        file.write_text((await post(stack, token, "Game.ExportGame", request))["text"])
    audit, replay, restore = await asyncio.gather(
        user.succeed("audit", files["LOG"]),
        user.succeed("replay", *files.values(), "--json"),
        user.succeed("restore", files["LOG"]),
    )
    assert "sound (363 events). Soldiers won" in audit.out
    assert [(each["size"], each["moves"]) for each in replay.objects] == [(19, moves)] * 2
    assert "1 were here already" in restore.out


async def test_a_challenge_from_the_terminal_keeps_the_clocks_that_its_maker_chose(stack, guests, shell):
    [friend], options = await guests(stack, 1), ("--size", 13, "--minutes", 20.5, "--move-seconds", 900)
    async with shell(stack).start("challenge", *options, "--json") as host:
        code = (await next_object(host))["code"]
        game = await once_leased(lambda: friend.accept(code))
        assert (game.message.bank.seconds, game.message.move_limit.seconds) == (1230, 900)
        await next_object(host)
        if game.my_turn:
            await friend.move(game, "a1")
            await next_object(host)
        send(host, "M13")
        assert (await next_object(host))["moves"][-1] == "m13"
    await friend.resign(game)
    shown = (await shell(stack).succeed("watch", game.game_id)).out
    assert "13x13, unrated.\n1230 seconds each, and at most 15 minutes for one move." in shown


async def test_a_chosen_move_limit_ends_the_game_in_place_of_the_servers(stack, guests):
    match = await challenged(*await guests(stack), size=5, move_seconds=1)
    assert (await last_of(match.second.follow(match.game))).outcome.reason == "time"


async def test_a_site_chooses_the_board_and_clocks_and_a_retry_may_not_change_them(stack):
    site, request_id = await new_site(stack), str(uuid4())
    pair, setup = await site.pair(), {"size": 14, "bank": "2700s", "moveLimit": "1800s"}
    game = await site.create(*pair, requestId=request_id, setup=setup)
    assert setup.items() <= game.items()
    assert await site.create(*pair, requestId=request_id, setup=setup) == game
    with refused("REQUEST_ID_REUSED"):
        await site.create(*pair, requestId=request_id, setup=setup | {"moveLimit": "60s"})
    with refused("BOARD_NOT_OFFERED", "no rating. T-3 Hex is rated on 6 × 6 or 8 × 8"):
        await site.create(*pair, setup=setup, rated=True)


async def test_zen_neither_plays_nor_reviews_a_larger_board_and_says_so(stack, guests):
    match = await challenged(*await guests(stack), size=9)
    await match.play("e5", "d6")
    with refused("BOARD_NOT_OFFERED", "Zen plays T-3 Hex on 4 × 4, 6 × 6 or 8 × 8, not 9 × 9"):
        await match.first.play_zen("master", size=9)
    ended = await match.first.resign(match.game)
    with refused("BOARD_NOT_OFFERED", "Zen knows boards from 2 to 8 cells wide, not 9"):
        await match.first.review(ended)


async def test_an_operators_pools_and_ratings_pass_every_audit_while_they_last_and_once_they_are_withdrawn(
    servers, guests, shell
):
    async with steady_platform(servers, replicas=1, **EXTRAS) as stack:
        winner, loser, *others = await guests(stack, 4)
        [t3, _] = (await post(stack, "", "Game.ListVariants"))["variants"]
        assert t3["ratedSizes"] == [6, 8, 11, 19]
        assert [(each["setup"], each["rated"]) for each in t3["offers"][-2:]] == [
            ({"variant": "t3", "size": 11, "bank": "1200s", "moveLimit": "900s"}, True),
            ({"variant": "t3", "size": 13, "bank": "1800s"}, False),
        ]
        game = (await beat(winner, loser, size=11)).message
        assert (game.rated, game.bank.seconds, game.move_limit.seconds) == (True, 1200, 900)
        assert not (await beat(winner, loser, size=13)).message.rated
        site = await new_site(stack)
        at_site = {"requestId": "final", "setup": {"size": 19}, "rated": True}
        site_game_id = await site.won_game(**at_site)

        live = await paired(*others, size=11)
        await live.play("k11", "j11", "k10", "j10", "a1")
        assert (await winner.analyse(T3.start(8).play("a1", "b1", "c1", "d1"), seconds=0.01)).moves
        with refused("IN_RATED_GAME"):
            await live.first.seek(size=11)

        async with stack.without("game", "matchmaker", "rating"):
            for replicas in stack.replicas.values():
                replicas[0].env.update({f"T3HEX_{name.upper()}": "" for name in EXTRAS})
        with refused("BOARD_NOT_OFFERED", "not 11 × 11"):
            await winner.seek(size=11)
        assert (await site.create(*await site.pair(), **at_site))["gameId"] == site_game_id
        await live.first.rating_change(await live.first.resign(live.game))
        assert {size: each.rating for size, each in (await winner.ratings()).items()} == {
            6: 1000,
            8: 1000,
            11: 1006,
        }
        for size, ratings in ((11, [1006, 1006, 997, 997]), (19, [1006, 997])):
            assert [line.rating.rating async for line in winner.leaderboard(size)] == ratings

        await until_entered(stack)
        operator = shell(stack, T3HEX_OPERATOR_CREDENTIAL=stack.secrets.credentials["operator"])
        await asyncio.gather(
            operator.succeed("audit", "--all"), shell(name="outsider").succeed("verify", stack.web_url)
        )
