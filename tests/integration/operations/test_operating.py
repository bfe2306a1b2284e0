"""An operator's day: status, the recorded commands, replacing every process, and restoring a backup."""

import asyncio
import shutil
import time
from pathlib import Path
from subprocess import PIPE

import jwt
import pytest

from t3hex.audit import Finding, audit_log
from t3hex.client import Client
from t3hex_cli.launcher.child import Child
from t3hex_runtime.messaging import event_streams
from tests.support.calls import (
    call,
    challenged,
    first_where,
    opened,
    outcome_of,
    paired,
    play_out,
    player_id,
    refused,
)
from tests.support.commands import T3HEX
from tests.support.games import SOLDIERS_WIN
from tests.support.stacks import eventually, new_database, platform


@pytest.fixture
def operator(stack, shell):
    return shell(stack, "operator", T3HEX_OPERATOR_CREDENTIAL=stack.secrets.credentials["operator"])


async def last_action(operator):
    [action] = (await operator.succeed("admin", "history", "--limit", 1, "--json")).objects
    return action["operator"], action["method"], action["request"], action["result"]


async def verdict_on(client, game):
    return audit_log(game.game_id, await client.log(game), await client.log_keys())


async def test_status_shows_every_replica_and_says_what_is_stuck(stack, guests, operator):
    async def all_well():
        result = await operator.run("status")
        return result.status == 0 and result.out

    screen = await eventually(all_well)
    assert (screen.count(" ready "), "Nothing is stuck" in screen) == (15, True)
    assert all(word in screen for word in ("live games", "unpublished", "lag", "seeks", "queue"))
    async with stack.without("bot", only=1):
        result = await operator.run("status", "--json")
        async with stack.without("bot", only=0), stack.operator() as client:
            assert (await client.actions(5)).unreachable == ["bot"]
            assert (await client.set_aside_entries()).unreachable == ["bot"]
    down = [(item["service"], item["address"]) for item in result.objects if not item["ready"]]
    assert (result.status, down) == (1, [("bot", stack.addresses("bot")[1])])


async def test_status_says_that_a_services_credential_is_not_trusted(stack, operator):
    replica = stack.replicas["clock"][0]
    distrusted = Child(
        "clock",
        [T3HEX, "serve", "clock"],
        env={**replica.env, "T3HEX_CREDENTIAL": "wrong" * 8},
        log=replica.log,
        say=print,
    )

    async def status_gives_the_cause():
        return "does not list this T3HEX_CREDENTIAL" in (await operator.run("status")).out

    async with stack.without("clock", only=0):
        await distrusted.start(status_gives_the_cause)
        await distrusted.stop()


async def test_an_operator_with_a_wrong_credential_is_told_which_setting_to_check(stack, shell):
    result = await shell(stack, T3HEX_OPERATOR_CREDENTIAL="wrong").run("status")
    assert (result.status, "Check T3HEX_OPERATOR_CREDENTIAL" in result.err) == (2, True)


async def test_the_record_of_actions_is_paged_across_the_services(stack):
    async with stack.operator() as client:
        for _ in range(2):
            await client.rebuild_deadlines()
            await outcome_of(client.abort("a" * 16))
        whole, paged, token = await client.actions(200), [], ""
        while not paged or token:
            page = await client.actions(1, token)
            paged, token = [*paged, *page.actions], page.next_page_token
        with refused("BAD_PAGE_TOKEN"):
            await client.actions(1, "yesterday")
    assert [action.service for action in paged[:4]] == ["game", "clock"] * 2
    assert (paged, whole.next_page_token) == (list(whole.actions), "")


async def test_an_abort_is_an_event_that_audits_moves_no_rating_and_is_recorded(stack, guests, operator):
    match = await paired(*await guests(stack), variant="dice")
    await match.play("a1", "a2", "a3")
    await operator.succeed("admin", "abort", match.game_id, "--note", "cheating")
    verdict = await verdict_on(match.first, match.game)
    assert (verdict.finding, verdict.state.outcome[:2]) == (Finding.SOUND, (None, "operator"))
    assert await last_action(operator) == (
        "operator",
        "AbortGame",
        f"game_id='{match.game_id}' note='cheating'",
        "OK",
    )
    for form in ("sgf", "hexworld", "moves"):
        await operator.run("export", match.game_id, "--format", form)
    assert "Aborted by an operator" in (await operator.succeed("replay", match.game_id)).out
    assert (await operator.run("admin", "abort", "a" * 16)).status == 2
    assert (await last_action(operator))[3] == "GAME_NOT_FOUND"


async def test_a_ban_can_be_lifted_and_an_erased_accounts_logs_still_verify(stack, guests, operator):
    one, other = await guests(stack)
    await one.register("Mallory", "a long password")
    game, erased_id = await (await paired(one, other)).finish(), await player_id(one)
    await operator.succeed("admin", "ban", "mallory")
    with refused("BANNED"):
        await one.sign_in("Mallory", "a long password")
    await operator.succeed("admin", "ban", "mallory", "--lift")
    await one.sign_in("Mallory", "a long password")
    await operator.succeed("admin", "erase", "mallory", "--yes")
    assert (await other.player(erased_id)).display_name == f"Erased {erased_id[:6]}"
    assert (await verdict_on(other, game)).finding is Finding.SOUND
    assert await stack.sql("SELECT 1 FROM account.accounts AS row WHERE row::text ILIKE '%mallory%'") == []
    assert await last_action(operator) == ("operator", "EraseAccount", f"player_id='{erased_id}'", "OK")
    assert "mallory" not in (await operator.succeed("admin", "history")).out.lower()


async def test_every_kind_of_key_is_rotated_in_mid_game_with_no_call_refused(stack, guests, operator):
    players = await guests(stack)
    before, dice = await (await challenged(*players)).finish(), await challenged(*players, variant="dice")
    old_token, [old_key, *_] = await players[0].access_token(), await players[0].log_keys()
    async with stack.operator() as client:
        new = {kind: await client.rotate_key(kind) for kind in ("seal", "dice", "token")}
    in_use = False
    while not in_use:
        in_use = time.time() * 1000 > new["token"][1] + 1
        token = (await call(stack.address, "", "Account.SignInAsGuest")).tokens.access_token
        for address in stack.addresses("game"):
            for each in (token, old_token):
                await call(address, each, "Game.GetGame", game_id=dice.game_id)
    assert jwt.get_unverified_header(token)["kid"] == new["token"][0]
    after, _ = await asyncio.gather(*(play_out(client, dice.game) for client in players))
    assert [(await players[0].log(game))[-1].key_id for game in (before, after)] == [
        old_key.key_id,
        new["seal"][0],
    ]
    assert [(await verdict_on(players[0], game)).finding for game in (before, after)] == [Finding.SOUND] * 2
    assert "comes into use" in (await operator.succeed("admin", "rotate-key", "dice")).out
    assert (await last_action(operator))[1] == "RotateDiceKey"


async def test_a_service_will_not_start_without_the_key_that_opens_its_stored_keys(stack, shell):
    async with stack.operator() as client:
        await client.rotate_key("dice")
    result = await shell(**{**stack.replicas["game"][0].env, "T3HEX_DICE_KEYS": "00" * 32}).run(
        "serve", "game"
    )
    assert (result.status, "No key in T3HEX_DICE_KEYS opens" in result.err) == (2, True)


async def test_an_unreadable_entry_becomes_a_dead_letter_that_is_listed_and_retried_while_the_stream_goes_on(
    stack, guests, operator
):
    [client] = await guests(stack, 1)
    await stack.bus.redis.xadd(stack.key(event_streams.ZEN_TURNS), {event_streams.FIELD: b"\xff\xff"})
    game = await client.play_zen("calm", side="t3rminators")
    await first_where(client.follow(game), lambda game: game.my_turn)
    await eventually(lambda: stack.bus.redis.xlen(stack.key("set-aside:bot")))
    assert "bot: Dead letters: 1" in (await operator.run("status")).out
    assert "ffff" in (await operator.succeed("admin", "set-aside")).out

    [(_, readable), *_] = await stack.stream_entries(game.game_id, event_streams.ZEN_TURNS)
    await stack.bus.redis.xadd(
        stack.key("set-aside:bot"), {event_streams.FIELD: readable, "stream": "", "entry": ""}
    )
    retried = await operator.run("admin", "retry", "bot")
    assert (retried.status, "Handled: 1. Still unreadable: 1" in retried.out) == (1, True)
    await operator.succeed("admin", "retry", "bot", "--discard")
    assert "no dead letters" in (await operator.succeed("admin", "set-aside")).out
    assert (await last_action(operator))[1:3] == ("RetrySetAsideEntries", "service='bot' discard=True")


async def test_a_stopping_server_tells_its_streams_to_reconnect_and_exits_cleanly(stack, guests):
    match, replica = await challenged(*await guests(stack)), stack.replicas["game"][0]
    token = await match.first.access_token()
    try:
        with refused("UNAVAILABLE", "stopping"):
            async with opened(replica.address, token, "Game.WatchGame", game_id=match.game_id) as watch:
                await watch.read()
                await replica.stop()
                await watch.read()
        assert '"event": "stopped"' in replica.log.read_text().splitlines()[-1]
    finally:
        await replica.start_serving()


async def test_replacing_every_process_in_turn_during_play_loses_no_move_and_no_game(stack):
    replacing, played = True, []

    async def keep_playing(against_zen):
        async with Client(",".join(stack.addresses("gateway"))) as one, Client(one.server) as other:
            while replacing:
                await asyncio.sleep(0.2)
                if against_zen:
                    game = await play_out(one, await one.play_zen("calm"))
                else:
                    match = await paired(one, other, minutes=30)
                    for move in SOLDIERS_WIN:
                        await match.play(move)
                        await asyncio.sleep(0.05)
                    game = match.game
                verdict = await verdict_on(one, game)
                assert (verdict.finding, verdict.state.position.moves) == (Finding.SOUND, tuple(game.moves))
                played.append(verdict.state.outcome.reason)

    playing = asyncio.gather(keep_playing(True), keep_playing(False))
    for replicas in stack.replicas.values():
        before = len(played)
        for replica in replicas:
            await replica.stop()
            await replica.start_serving()
        await eventually(lambda before=before: len(played) > before or playing.done())
    replacing = False
    await playing
    assert set(played) == {"chain"}


async def run_program(name, *arguments, beside):
    """PostgreSQL's own tools, of the version that the server is."""
    process = await asyncio.create_subprocess_exec(beside / name, *arguments, stderr=PIPE)
    assert (await process.communicate())[1] == b""


async def test_after_a_backup_is_restored_into_a_new_server_all_audits_and_live_games_go_on(
    servers, shell, tmp_path
):
    old_data, new_data, dump = tmp_path / "old", tmp_path / "new", tmp_path / "dump"
    homes = [tmp_path / "one", tmp_path / "other"]
    async with (
        platform(servers, replicas=1, folder=old_data, postgres_url=None, key_notice_seconds=3) as old,
        Client(old.address, home=homes[0]) as one,
        Client(old.address, home=homes[1]) as other,
        old.operator() as client,
    ):
        _, start = await client.rotate_key("dice")
        await one.rating_change(await one.game((await (await paired(one, other)).finish()).game_id))
        await asyncio.sleep(start / 1000 - time.time())
        ratings, live = await one.ratings(), await (await challenged(one, other, variant="dice")).play("a1")
        programs = Path((await old.sql("SELECT setting FROM pg_config WHERE name = 'BINDIR'"))[0][0])
        await run_program("pg_dump", "--format=custom", f"--file={dump}", old.postgres_url, beside=programs)
        for _ in range(2):  # Each start refreshes the sign-in, which the backup then knows nothing of.
            async with Client(old.address, home=homes[0]) as later:
                await later.me()

    new_data.mkdir()
    shutil.copy(old_data / "secrets.json", new_data)
    url = await new_database(servers)
    await run_program("pg_restore", "--no-owner", f"--dbname={url}", dump, beside=programs)
    async with (
        platform(servers, replicas=1, folder=new_data, postgres_url=url) as new,
        Client(new.address, home=homes[0]) as one,
        Client(new.address, home=homes[1]) as other,
    ):
        assert await one.ratings() == ratings
        ended, _ = await asyncio.gather(play_out(one, live), play_out(other, live))
        assert (ended.outcome.reason, ended.moves[0]) == ("chain", "a1")
        operator = shell(new, "operator", T3HEX_OPERATOR_CREDENTIAL=new.secrets.credentials["operator"])
        assert "2 sealed" in (await operator.succeed("audit", "--all")).out
