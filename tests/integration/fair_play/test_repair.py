"""Finding a cheat, and mending the ratings afterwards."""

import json

import asyncpg
import pytest

from tests.auditor.verifier import SEALED, verify
from tests.support.calls import beat, challenged, outcome_of, paired, player_id, refused
from tests.support.sql import execute
from tests.support.stacks import eventually, steady_platform


@pytest.fixture(scope="module")
async def site(servers):
    async with steady_platform(servers, replicas=1) as stack:
        yield stack


@pytest.fixture
def operator(site, shell):
    return shell(site, "operator", T3HEX_OPERATOR_CREDENTIAL=site.secrets.credentials["operator"])


async def record_of(client):
    own = (await client.ratings())[6]
    return own.rating, own.wins, own.losses


async def leaders(client):
    return [line.player_id async for line in client.leaderboard(6)]


async def test_rule_17_a_void_ruling_shows_everywhere_and_survives_rebuild_export_and_restore(
    site, servers, guests, operator, shell, tmp_path
):
    cheat, victim, other = await guests(site, 3)
    game_id = (await beat(cheat, victim)).game_id
    await beat(cheat, other)
    log = await cheat.log(game_id)
    await operator.succeed("audit", "--all", "--checkpoint", checkpoint := tmp_path / "checkpoint")
    await operator.succeed("admin", "void", game_id, "--reason", "An engine\nwas used")
    assert "An engine was used" in (await operator.succeed("admin", "void", game_id, "--reason", "Again")).out

    cheat_id, victim_id = await player_id(cheat), await player_id(victim)

    async def shown(client):
        history = [
            (each.change, each.rating, each.void_reason) async for each in client.rating_changes(6, cheat_id)
        ]
        assert history == [(6, 1006, ""), (0, 1000, "An engine was used")]
        assert (await client.ratings(victim_id))[6].losses == 0
        assert victim_id not in await leaders(client)
        assert (await client.game(game_id)).message.void_ruling.reason == "An engine was used"
        assert await client.log(game_id) == log

    await shown(victim)
    await operator.succeed("rebuild")
    await shown(victim)
    await operator.succeed("audit", "--all", "--checkpoint", checkpoint)
    assert "voided it: An engine was used" in (await shell(site).succeed("audit", game_id)).out

    (export := tmp_path / "export").write_text(text := (await operator.succeed("export", "--all")).out)
    keys = (await operator.succeed("keys")).out
    assert verify(text, keys, checkpoint=checkpoint.read_text()) == (SEALED, "")
    (cut := tmp_path / "cut").write_text(
        "".join(line for line in text.splitlines(True) if '"void"' not in line)
    )
    assert "lost its ruling" in (await operator.run("audit", cut)).out
    async with steady_platform(servers, replicas=1, seal_public_keys=json.loads(keys)["ed25519"]) as new:
        mover = shell(new, "mover", T3HEX_OPERATOR_CREDENTIAL=new.secrets.credentials["operator"])
        await mover.succeed("restore", export)
        await shown(*await guests(new, 1))
        await mover.succeed("audit", "--all")

    for change in ("UPDATE game.voids SET ruling = ''", "DELETE FROM game.voids", "TRUNCATE game.voids"):
        with pytest.raises(asyncpg.InsufficientPrivilegeError, match="append-only"):
            await site.sql(change)
    await execute(
        site.postgres_url, "ALTER TABLE game.voids DISABLE TRIGGER append_only", "DELETE FROM game.voids"
    )
    await operator.succeed("rebuild")
    hidden = await operator.run("audit", "--all", "--since", checkpoint)
    assert (hidden.status, f"Game {game_id}: Its void ruling was removed" in hidden.out) == (1, True)
    await operator.succeed("restore", export)
    await shown(victim)


async def test_only_a_finished_rated_game_with_a_reason_can_be_voided(site, guests):
    players = await guests(site)
    friendly, live = await (await challenged(*players)).finish(), await paired(*players)
    async with site.operator() as operator:
        for game_id, reason, refusal in (
            (friendly.game_id, "Why", "GAME_NOT_RATED"),
            (live.game_id, "Why", "GAME_NOT_OVER"),
            (live.game_id, " ", "BAD_REQUEST"),
            (live.game_id, "x" * 501, "BAD_REQUEST"),
            ("a" * 16, "Why", "GAME_NOT_FOUND"),
        ):
            with refused(refusal):
                await operator.void(game_id, reason)
        await live.first.resign(live.game)
        with refused("GAME_NOT_RATED", "was aborted"):
            await operator.void(live.game_id, "Why")


async def test_a_cheat_is_reported_suspected_voided_and_banned(site, guests, operator, shell):
    cheat, honest, *feeders = await guests(site, 7)
    cheat_id, player = await player_id(cheat), shell(site)
    await beat(honest, cheat)
    games = [await beat(cheat, feeder) for feeder in feeders]

    for reason in ("Hm", "\x9b<b>farming", "Hm"):
        await player.succeed("report", "--player", cheat_id, "--game", games[0].game_id, "--reason", reason)
    [report] = (await operator.succeed("admin", "reports", "--json")).objects
    assert (report["player_id"], report["game_id"], report["reason"]) == (
        cheat_id,
        games[0].game_id,
        "Hm / \x9b<b>farming",
    )
    assert "?<b>farming" in (await operator.succeed("admin", "reports")).out
    await operator.succeed("admin", "reports", "--close", report["report_id"])
    assert "no open reports" in (await operator.succeed("admin", "reports")).out

    [suspect] = (await operator.succeed("admin", "suspects", "--json")).objects
    assert (suspect["player_id"], set(suspect["game_ids"])) == (cheat_id, {game.game_id for game in games})
    assert await record_of(cheat) == (1027, 5, 1)

    await operator.succeed("admin", "void", "--wins-of", cheat_id, "--reason", "Farming")
    assert [await record_of(each) for each in (cheat, honest, feeders[0])] == [
        (997, 0, 1),
        (1006, 1, 0),
        (1000, 0, 0),
    ]
    assert (await operator.succeed("admin", "suspects", "--json", "--top", 0)).objects == []
    await operator.succeed("audit", "--all")


async def test_banned_and_erased_players_leave_the_leaderboard_and_a_lifted_ban_brings_one_back(site, guests):
    banned, erased, loser = await guests(site, 3)
    ids = [await player_id(each) for each in (banned, erased)]
    for winner in (banned, erased):
        await beat(winner, loser)
    rank = (await loser.standing(6)).rank

    async def listed(expected):
        return [each in await leaders(loser) for each in ids] == expected

    async with site.operator() as operator:
        await operator.set_ban(ids[0], banned=True)
        await operator.erase(ids[1])
        await eventually(lambda: listed([False, False]))
        await operator.rebuild_ratings()
        assert (await listed([False, False]), (await loser.standing(6)).rank) == (True, rank - 2)
        await operator.set_ban(ids[0], banned=False)
        await eventually(lambda: listed([True, False]))


async def test_reports_name_something_real_and_are_limited(site, guests):
    [client] = await guests(site, 1)
    for subject, refusal in (
        ({}, "BAD_REQUEST"),
        ({"game": "a" * 16}, "GAME_NOT_FOUND"),
        ({"player_id": "a" * 16}, "PLAYER_NOT_FOUND"),
    ):
        with refused(refusal):
            await client.report("Why", **subject)
    client.patience = 0
    outcomes = [await outcome_of(client.report("Why", player_id="zen-calm")) for _ in range(21)]
    assert "RATE_LIMITED" in outcomes
    async with site.operator() as operator:
        assert await operator.close_report(outcomes[0])


async def test_promise_6_a_game_that_fails_its_audit_is_counted_once_it_is_sound(site, guests, operator):
    match = await paired(*await guests(site))
    where = f"WHERE game_id = '{match.game_id}' AND number = 13"
    async with site.without("rating"):
        await match.finish()
        await site.tamper(f"UPDATE game.events SET key_id = reverse(key_id) {where}")
    await eventually(lambda: site.sql("TABLE game.uncounted"))
    status = await operator.run("status")
    assert (status.status, "fail their audit or cannot be read: 1" in status.out) == (1, True)
    assert await record_of(match.first) == (1000, 0, 0)
    await site.tamper(f"UPDATE game.events SET key_id = reverse(key_id) {where}")
    assert (await match.first.rating_change(await match.first.game(match.game_id))).rating == 1006
    assert "fail their audit" not in (await operator.run("status")).out
