"""The auditor's and the operator's commands, on a server of their own, whose rows these tests tamper with."""

import asyncio
import json

import pytest
from redis import ResponseError

from t3hex import DICE
from t3hex.client import Client
from t3hex.client.receipts import receipts_file
from t3hex.exports.logs import write_log
from t3hex.exports.receipts import write_receipt
from t3hex.log.commands import Resign
from t3hex.log.decider import decide
from t3hex.log.entries import stored_log
from t3hex.log.events import Moved
from t3hex.log.game_log import GameLog
from t3hex.log.seals import PrivateKey
from t3hex_clock.store import DEADLINES
from t3hex_runtime.messaging.event_streams import TURNS
from tests.auditor.verifier import UNSEALED, UNSOUND, verify
from tests.deploy.local_pods import execute
from tests.support.calls import paired, play_out, player_id
from tests.support.games import FIRST, REPOSITORY, LocalGame
from tests.support.ledgers import until_entered
from tests.support.stacks import eventually, platform, steady_platform

PROJECTIONS = (
    "SELECT game_id, top_bottom_id, left_right_id, start_ms, end_ms, rated FROM game.games ORDER BY 1",
    "SELECT player_id, size, rating, wins, losses, listed FROM rating.ratings ORDER BY 1, 2",
    "SELECT * FROM rating.changes ORDER BY 1, 2",
    "SELECT * FROM rating.holders WHERE players > 0 ORDER BY 1, 2",
)


@pytest.fixture(scope="module")
async def own(servers):
    """A server with every kind of game on it."""
    async with (
        steady_platform(servers, replicas=1) as stack,
        Client(stack.address) as one,
        Client(stack.address) as other,
    ):
        for _ in range(3):
            await (await paired(one, other)).finish()
        await one.resign(await (await paired(one, other, size=8)).play("c3", "swap"))
        await one.resign((await paired(one, other)).game)
        await play_out(one, await one.play_zen("calm", variant="dice"))
        await (await paired(one, other)).play("a1", "f1")
        yield stack


@pytest.fixture
def operator(own, shell):
    return shell(own, "operator", T3HEX_OPERATOR_CREDENTIAL=own.secrets.credentials["operator"])


@pytest.fixture
async def rated(own, guests):
    """A finished game, which is put back as it was after the test."""
    match = await paired(*await guests(own))
    await match.first.rating_change(await match.finish())
    await until_entered(own)
    await own.sql(f"CREATE TABLE kept AS SELECT * FROM game.events WHERE game_id = '{match.game_id}'")
    yield match
    await own.tamper(
        f"DELETE FROM game.events WHERE game_id = '{match.game_id}';"
        "INSERT INTO game.events TABLE kept; DROP TABLE kept"
    )
    async with own.operator() as operator:
        await operator.rebuild_ratings()


async def projections(stack):
    async with stack.operator() as operator:
        await operator.catch_up_ratings()

    async def clock_has_read_everything():
        turns = [partition.key(TURNS) for partition in stack.bus.partitions]
        try:
            groups = [group for key in turns for group in await stack.bus.redis.xinfo_groups(key)]
        except ResponseError:  # After a flush, until the clock makes its streams again.
            return False
        return not any(group["lag"] or group["pending"] for group in groups)

    await eventually(lambda: stack.sql("SELECT 1 FROM game.outbox HAVING count(*) = 0"))
    await eventually(clock_has_read_everything)
    deadlines = [
        await stack.bus.redis.zrange(each.key(DEADLINES), 0, -1, withscores=True)
        for each in stack.bus.partitions
    ]
    return [*[await stack.sql(query) for query in PROJECTIONS], deadlines]


async def problems(operator, *arguments):
    result = await operator.run("audit", "--all", "--json", *arguments)
    *found, summary = result.objects
    assert (result.status, summary["problems"]) == (1 if found else 0, len(found))
    return {(item["problem"], item.get("game_id") or item.get("player_id")): item["why"] for item in found}


async def rewrite(stack, match):
    """As the holder of the key could: the Soldiers now resign after two moves."""
    log = GameLog(match.game_id, (await match.first.log(match.game))[:3])
    key = PrivateKey(bytes.fromhex(stack.replicas["game"][0].env["T3HEX_SEAL_KEYS"]))
    [entry] = log.draft(decide(log.state, Resign(FIRST), log.state.time), key).entries
    await stack.tamper(f"DELETE FROM game.events WHERE game_id = '{match.game_id}' AND number > 3")
    await stack.sql("INSERT INTO game.events VALUES ($1, 4, $2, $3, $4, $5)", match.game_id, *entry)


async def test_rebuild_makes_every_projection_again_just_as_it_was(own, operator):
    before = await projections(own)
    assert all(before[:-1]) and any(before[-1])
    await own.sql("DELETE FROM game.games WHERE end_ms IS NULL")
    await own.sql("UPDATE game.games SET start_ms = 0, end_ms = NULL")
    await own.sql("INSERT INTO game.games VALUES ('zzzzzzzzzzzzzzzz', 'a', 'b', 1)")
    await own.sql("UPDATE rating.ratings SET rating = 5")
    await own.sql("DELETE FROM rating.changes WHERE change > 0")
    await own.empty_redis()
    await operator.succeed("rebuild")
    assert await projections(own) == before


async def test_a_log_is_audited_with_no_server_and_an_edit_is_named(own, rated, shell, tmp_path):
    user, log, keys = shell(own), tmp_path / "log", tmp_path / "keys"
    log.write_text(text := (await user.succeed("export", rated.game_id)).out)
    keys.write_text((await user.succeed("keys")).out)
    offline = shell(name="offline", T3HEX_SERVER="127.0.0.1:1")
    assert "sound (13 events). Soldiers won" in (await offline.succeed("audit", log, "--keys", keys)).out
    for edited, status, saying in (
        (text.replace('"move": "a3"', '"move": "b3"'), 1, "BROKEN at event 6"),
        ("".join(text.splitlines(keepends=True)[:5]), 1, "sound so far (5 events), but not sealed"),
        ("a1 f1", 2, "not an exported log"),
    ):
        log.write_text(edited)
        result = await offline.run("audit", log, "--keys", keys)
        assert (result.status, saying in result.out + result.err) == (status, True), result
    assert "--keys" in (await offline.run("audit", log)).err


async def test_the_independent_verifier_reads_a_servers_export_manifest_and_checkpoint(operator, tmp_path):
    assert await problems(operator, "--checkpoint", tmp_path / "checkpoint") == {}
    checkpoint = (tmp_path / "checkpoint").read_text()
    export, keys = (await operator.succeed("export", "--all")).out, (await operator.succeed("keys")).out
    assert verify(export, keys, checkpoint=checkpoint) == (UNSEALED, "")

    promise, *events, manifest = export.splitlines(keepends=True)
    end = next(line for line in events if "END_REASON_RESIGN" in line)
    fewer = "".join(line for line in events if json.loads(end)["game_id"] not in line)
    reopened = "".join(line for line in events if line != end)
    assert verify(promise + fewer + manifest, keys) == (UNSOUND, "the manifest counts the games")
    assert verify(fewer, keys, checkpoint=checkpoint) == (UNSOUND, "the checkpoint counts the games")
    assert verify(promise + "".join(events), keys)[0] == UNSOUND
    assert verify(export, keys, checkpoint=checkpoint.replace('"time_ms": 1', '"time_ms": 2')) == (
        UNSOUND,
        "the signature is right",
    )
    assert verify(promise + reopened + manifest, keys) == (UNSOUND, "the manifest covers the games")
    assert verify(reopened, keys, checkpoint=checkpoint) == (UNSOUND, "the checkpoint covers the games")


async def test_receipts_and_the_ledger_each_expose_a_rewrite_by_the_holder_of_the_key(
    own, rated, shell, tmp_path
):
    player, stranger, receipt = shell(own, "player"), shell(own, "stranger"), rated.first.receipt(rated.game)
    (receipts := receipts_file(player.home, rated.game_id)).parent.mkdir(parents=True)
    receipts.write_text(write_receipt(receipt))
    assert "of the ledger. It agrees with" in (await player.succeed("audit", rated.game_id)).out
    await rewrite(own, rated)
    (log := tmp_path / "log").write_text(write_log(await rated.first.log(rated.game)))
    await stranger.succeed("audit", log)
    for result, saying in (
        (await player.run("audit", rated.game_id), "receipt"),
        (await stranger.run("audit", log, "--receipts", receipts), "receipt"),
        (await stranger.run("audit", rated.game_id), "ledger has another end"),
    ):
        assert (result.status, saying in result.out) == (1, True)
    await own.tamper(f"DELETE FROM game.events WHERE game_id = '{rated.game_id}'")
    assert "no such game, but there is a receipt" in (await player.run("audit", rated.game_id)).out


async def test_audit_all_is_for_operators_only(own, guests, shell):
    [client] = await guests(own, 1)
    assert (await shell(own).run("audit", "--all")).status == 2
    result = await shell(own, T3HEX_OPERATOR_CREDENTIAL=await client.access_token()).run(
        "audit", "--all", "--json"
    )
    assert (result.status, result.objects[0]["error"]) == (2, "NOT_ALLOWED")


async def test_audit_all_finds_nothing_wrong_while_play_goes_on(own, guests, operator, tmp_path):
    players, done = await guests(own), asyncio.Event()

    async def play_on():
        while not done.is_set():
            await (await paired(*players)).finish()

    playing, checkpoint = asyncio.create_task(play_on()), tmp_path / "checkpoint"
    assert await problems(operator, "--checkpoint", checkpoint) == {}
    for _ in range(3):
        assert await problems(operator, "--since", checkpoint, "--checkpoint", checkpoint) == {}
    done.set()
    await playing


async def test_audit_all_names_an_edited_row(own, rated, operator):
    await own.tamper(
        f"UPDATE game.events SET event = event || '\\x1001' WHERE game_id = '{rated.game_id}' AND number = 5"
    )
    assert "BROKEN at event 5" in (await problems(operator))["broken", rated.game_id]


async def test_audit_all_works_out_every_rating_again(own, rated, operator):
    winner = await player_id(rated.first)
    await own.sql(
        "UPDATE rating.ratings SET rating = rating + 6, wins = wins + 1 WHERE player_id = $1", winner
    )
    found = await problems(operator)
    assert found["rating", winner] == "On 6x6 the logs give 1006 (1 won, 0 lost), not 1012 (2 won, 0 lost)."
    assert found.keys() == {("rating", winner), ("history", winner)}
    await operator.succeed("rebuild")
    assert await problems(operator) == {}


async def test_a_checkpoint_finds_a_game_that_was_replaced_or_removed(own, rated, operator, tmp_path):
    checkpoint = tmp_path / "checkpoint"
    assert await problems(operator, "--checkpoint", checkpoint) == {}
    await rewrite(own, rated)
    assert "replaced" in (await problems(operator, "--since", checkpoint))["checkpoint", rated.game_id]
    await own.tamper(f"DELETE FROM game.events WHERE game_id = '{rated.game_id}'")
    assert "removed" in (await problems(operator, "--since", checkpoint))["checkpoint", rated.game_id]
    fields = json.loads(checkpoint.read_text())
    checkpoint.write_text(json.dumps(fields | {"games": fields["games"] - 1}))
    forged = await operator.run("audit", "--all", "--since", checkpoint)
    assert (forged.status, "signature is false" in forged.err) == (2, True)


async def test_audit_all_lists_a_game_that_is_past_its_deadline_and_one_that_is_not_listed(own, operator):
    log = LocalGame(now=1_700_000_000_000).play("a1").log
    for number, entry in enumerate(log.entries, 1):
        await own.sql("INSERT INTO game.events VALUES ($1, $2, $3, $4, $5, $6)", log.game_id, number, *entry)
    assert (await problems(operator)).keys() == {
        (kind, log.game_id) for kind in ("overdue", "list", "ledger")
    }
    await operator.succeed("rebuild")
    await eventually(
        lambda: own.sql("SELECT 1 FROM game.games WHERE game_id = $1 AND end_ms > 0", log.game_id)
    )


async def test_a_game_that_has_lost_its_end_is_not_reopened_and_an_export_mends_it(
    own, rated, operator, tmp_path
):
    (tmp_path / "log").write_text((await operator.succeed("export", rated.game_id)).out)
    await own.tamper(f"DELETE FROM game.events WHERE game_id = '{rated.game_id}' AND number > 11")
    assert "lost its end" in (await problems(operator))["broken", rated.game_id]
    result = await operator.run("rebuild")
    assert (result.status, rated.game_id in result.err, await own.deadline_held(rated.game_id)) == (
        1,
        True,
        None,
    )
    assert "Restored 1 games" in (await operator.succeed("restore", tmp_path / "log")).out
    assert await problems(operator) == {}


async def test_the_manuals_steps_mend_an_edited_log(own, rated, operator, tmp_path):
    manual = (REPOSITORY / "docs/operations.md").read_text()
    deletion = manual.partition("### Mending a log")[2].partition("```sql")[2].partition("```")[0]
    (tmp_path / "log").write_text((await operator.succeed("export", rated.game_id)).out)
    await own.tamper(f"UPDATE game.events SET hash = sha256(hash) WHERE game_id = '{rated.game_id}'")
    assert "has a different log" in (await operator.run("restore", tmp_path / "log")).err
    await execute(own.postgres_url, *deletion.replace("GAME_ID", rated.game_id).strip().splitlines())
    await operator.succeed("restore", tmp_path / "log")
    await operator.succeed("rebuild")
    assert await problems(operator) == {}


async def test_a_forged_result_moves_no_rating_in_a_rebuild(own, rated, operator):
    await rewrite(own, rated)
    await own.tamper(
        f"UPDATE game.events SET signature = hash WHERE game_id = '{rated.game_id}' AND number = 4"
    )
    assert (await operator.run("rebuild")).status == 1
    assert [(await client.ratings())[6].rating for client in (rated.first, rated.second)] == [1000, 1000]


async def test_all_games_are_exported_and_restored_into_an_empty_database(
    servers, own, operator, shell, tmp_path
):
    export, checkpoint = tmp_path / "all.jsonl", tmp_path / "checkpoint"
    assert await problems(operator, "--checkpoint", checkpoint) == {}
    text = (await operator.succeed("export", "--all")).out
    old_key = (await operator.succeed("keys")).objects[0]["ed25519"]
    async with platform(servers, replicas=1, seal_public_keys=old_key) as new:
        restorer = shell(new, "restorer", T3HEX_OPERATOR_CREDENTIAL=new.secrets.credentials["operator"])
        assert [key["ed25519"] for key in (await restorer.succeed("keys")).objects][1:] == [old_key]
        for damaged in (
            text.replace('"move": "a3"', '"move": "a4"', 1),
            text.rpartition('{"manifest": 1')[0],
        ):
            export.write_text(damaged)
            assert (await restorer.run("restore", export)).status == 1
        assert await new.sql("SELECT 1 FROM game.events") == []

        export.write_text(text)
        assert "; 0 were here already" in (await restorer.succeed("restore", export)).out
        assert "Restored 0 games" in (await restorer.succeed("restore", export)).out
        assert await problems(restorer, "--since", checkpoint) == {}
        assert (await projections(new))[:-1] == (await projections(own))[:-1]
        [(live,)] = await new.sql("SELECT game_id FROM game.games WHERE end_ms IS NULL")
        assert "given back" in (await restorer.succeed("replay", live)).out


async def test_the_server_audits_what_it_is_asked_to_restore(own, rated):
    illegal = LocalGame(game_id="e" * 16).play("a1")
    illegal.record(Moved(illegal.now, FIRST.other, "a1"))
    other, dice = LocalGame(game_id=rated.game_id), LocalGame(DICE, game_id="f" * 16)
    async with own.operator() as operator:
        answer = await operator.restore(
            [stored_log(each.log.game_id, each.log.entries) for each in (illegal, other, dice)]
        )
    reasons = [answer.skipped[each.log.game_id] for each in (illegal, other, dice)]
    assert all(map(str.__contains__, reasons, ("CELL_OCCUPIED", "a different log", "the key to its dice")))
    assert answer.new_count == 0
