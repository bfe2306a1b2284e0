"""Promise 11: `t3hex verify` against an operator who holds the keys and the database, and cheats."""

import asyncio
import json
from pathlib import Path

import pytest

from t3hex.ledger.tree import Frontier
from t3hex.log.commands import Resign
from t3hex.log.decider import decide
from t3hex.log.entries import Entry
from t3hex.log.game_log import GameLog
from tests.support.calls import beat, player_id
from tests.support.deadlines import stored_game
from tests.support.games import SECOND
from tests.support.ledgers import add_games, entries_on, seal_key_of, until_entered
from tests.support.sql import execute
from tests.support.stacks import eventually, steady_platform

TABLES = [f"game.{name}" for name in ("events", "games", "voids", "ledger", "ledger_hashes")]
UNGUARDED = [f"ALTER TABLE {table} DISABLE TRIGGER USER" for table in TABLES]


@pytest.fixture(scope="module")
async def running(servers):
    async with steady_platform(servers, replicas=1) as stack:
        await execute(stack.postgres_url, *UNGUARDED)
        stack.game_ids = await add_games(stack, range(20))
        yield stack


async def rebuild(site):
    async with site.operator() as operator:
        await operator.rebuild_ratings()


async def cut_ledger(site, size):
    frontier = Frontier()
    for entry in (await entries_on(site))[:size]:
        frontier.append(entry)
    await site.sql("DELETE FROM game.ledger WHERE position >= $1", size)
    await site.sql("DELETE FROM game.ledger_hashes WHERE (position + 1) << 8 * level > $1", size)
    await site.sql(
        "UPDATE game.ledger_head SET size = $1, frontier = $2, writer = DEFAULT", size, frontier.packed
    )


async def delete_games(site, game_ids):
    for table in TABLES[:3]:
        await site.sql(f"DELETE FROM {table} WHERE game_id = ANY($1)", game_ids)
    await rebuild(site)


@pytest.fixture
async def site(running):
    """The honest server, put back as it was after each test."""
    await execute(
        running.postgres_url, *(f"CREATE TABLE kept_{table[5:]} AS TABLE {table}" for table in TABLES[:3])
    )
    size = len(await entries_on(running))
    yield running
    await until_entered(running)
    for table in TABLES[:3]:
        kept = f"kept_{table[5:]}"
        await execute(
            running.postgres_url, f"DELETE FROM {table}; INSERT INTO {table} TABLE {kept}; DROP TABLE {kept}"
        )
    await cut_ledger(running, size)
    await rebuild(running)


@pytest.fixture
def verify(site, shell):
    """Runs as a named outsider. Returns what is wrong by game or player, and the summary."""

    async def run(who="outsider", *options, url=site.web_url):
        result = await shell(name=who).run("verify", url, "--json", *options)
        *found, summary = result.objects
        assert (result.status, summary.get("problems")) == (1 if found else 0, len(found)), result
        return {each.get("game_id") or each.get("player_id") or "": each["why"] for each in found}, summary

    return run


async def proven(shell, summary, status=1):
    """What a third party learns from the evidence, with no server."""
    result = await shell(name="third party").run("verify", summary["evidence"], "--json")
    assert result.status == status, result
    return " ".join(line for each in result.objects for line in each["proven"])


async def test_an_honest_server_passes_while_games_go_on_and_a_second_run_audits_only_new_games(
    site, verify, guests
):
    assert (await verify())[1]["new_games"] == 20
    assert (await verify())[1]["new_games"] == 0
    await add_games(site, range(100, 900))
    done = asyncio.Event()

    async def play_on():
        while not done.is_set():
            await beat(*await guests(site))

    playing = asyncio.create_task(play_on())
    found, summary = await verify()
    done.set()
    await playing
    assert (found, summary["games"] - summary["new_games"], summary["new_games"] >= 800) == ({}, 20, True)


async def test_banned_players_and_void_rulings_are_accounted_for(site, verify, guests):
    cheat, other = await guests(site)
    games = [await beat(cheat, other) for _ in range(2)]
    async with site.operator() as operator:
        await operator.void(games[0].game_id, "Thrown")
        await operator.set_ban(await player_id(cheat), banned=True)
    await eventually(lambda: site.sql("TABLE rating.shut_out"))
    assert (await verify())[0] == {}


async def test_a_deleted_game_is_caught_with_or_without_an_earlier_run(site, verify, shell):
    await verify()
    game_id = site.game_ids[3]
    [players] = await site.sql(
        "SELECT top_bottom_id, left_right_id FROM game.games WHERE game_id = $1", game_id
    )
    await delete_games(site, [game_id])
    (found, summary), (afresh, _) = await asyncio.gather(verify(), verify("newcomer"))
    assert found.keys() == {game_id, *players}
    assert "does not give its log" in afresh[game_id]
    assert f"is: seal {game_id}" in await proven(shell, summary, status=2)


async def test_a_replaced_game_is_caught_though_its_seal_is_true(site, verify):
    game_id = site.game_ids[0]
    rows = await site.sql(
        "SELECT event, hash FROM game.events WHERE game_id = $1 ORDER BY number LIMIT 31", game_id
    )
    log = GameLog(game_id, [Entry(*row) for row in rows])
    [end] = log.draft(decide(log.state, Resign(SECOND), log.state.time), seal_key_of(site)).entries
    await site.sql("DELETE FROM game.events WHERE game_id = $1 AND number = 32", game_id)
    await site.sql("INSERT INTO game.events VALUES ($1, 32, $2, $3, $4, $5)", game_id, *end)
    await rebuild(site)
    assert "has been replaced" in (await verify())[0][game_id]


async def test_a_hidden_ruling_is_caught_whether_it_is_withdrawn_or_never_entered(site, verify, guests):
    withdrawn, secret = [(await beat(*await guests(site))).game_id for _ in range(2)]
    async with site.operator() as operator:
        await operator.void(withdrawn, "Thrown")
        await until_entered(site)
        size = len(await entries_on(site))
        await operator.void(secret, "A favour")
    await until_entered(site)
    await cut_ledger(site, size)
    await site.sql("DELETE FROM game.voids WHERE game_id = $1", withdrawn)
    await rebuild(site)
    found, _ = await verify()
    assert "void ruling on it, which the server does not give" in found[withdrawn]
    query = "SELECT unnest(ARRAY[top_bottom_id, left_right_id]) FROM game.games WHERE game_id = ANY($1)"
    assert found.keys() == {withdrawn, *(row[0] for row in await site.sql(query, [withdrawn, secret]))}


async def test_a_wrong_rating_is_caught_even_on_a_board_where_nobody_has_played(site, verify):
    [(friend,)] = await site.sql(
        "UPDATE rating.ratings SET rating = rating + 6, wins = wins + 1 "
        "WHERE player_id = (SELECT min(player_id) FROM rating.ratings) RETURNING player_id"
    )
    await site.sql("INSERT INTO rating.ratings VALUES ($1, 13, 1006, 1, 0)", invented := "f" * 16)
    found, _ = await verify()
    assert found.keys() == {friend, invented}
    assert "On 8x8 the ledger's games give" in found[friend]
    assert "On 13x13 the ledger's games give" in found[invented]


async def test_a_game_that_began_long_ago_and_never_ended_is_named(site, verify, guests):
    game_id, _ = await stored_game(
        site, await guests(site), ["a1"], move_limit=10**9, bank=None, age=7 * 3_600_000
    )
    await until_entered(site)
    assert "has never ended" in (await verify())[0][game_id]


async def test_a_rollback_is_caught_unless_a_restore_is_declared(site, verify, shell, tmp_path):
    size, mirror = len(await entries_on(site)), tmp_path / "mirror"
    lost = await add_games(site, [50, 51])
    await verify("outsider", "--mirror", mirror)
    await delete_games(site, lost)
    await cut_ledger(site, size)
    found, summary = await verify()
    assert f"rolled back to its first {size} entries, and declares no restore" in found[""]
    assert all(game_id in found[""] and game_id in Path(summary["evidence"]).read_text() for game_id in lost)

    await add_games(site, [52, 53, 54])
    found, summary = await verify()
    assert "been rewritten" in found[""]
    assert "signed two ledgers that differ" in await proven(shell, summary)

    operator = shell(site, "operator", T3HEX_OPERATOR_CREDENTIAL=site.secrets.credentials["operator"])
    await operator.succeed("admin", "declare-restore", "--reason", "Too little", "--kept", size + 1)
    assert f"its restore claims to have kept {size + 1}" in (await verify())[0][""]
    await operator.succeed("admin", "declare-restore", "--reason", "A disk failed", "--kept", size)
    found, summary = await verify("outsider", "--mirror", mirror)
    said = " ".join(summary["restores"])
    assert (found, "A disk failed" in said, lost[0] in said) == ({}, True, True)
    sizes = [(await verify("offline", url=folder))[1]["games"] for folder in (mirror, tmp_path / "mirror.1")]
    assert sizes == [23, 22]
    assert f"is: seal {lost[0]}" in await proven(shell, summary)
    assert (
        await shell().run("verify", site.web_url, "--compare", tmp_path / "mirror.1/checkpoint")
    ).status == 2

    # The declaration is no excuse for a second rewrite.
    assert (await verify())[0] == {}
    declaration, kept = (await entries_on(site))[-1], len(await entries_on(site)) - 4
    await cut_ledger(site, kept)
    await site.sql("INSERT INTO game.ledger VALUES ($1, 'restore', '', $2)", kept, declaration)
    await cut_ledger(site, kept + 1)
    assert "declares no restore" in (await verify())[0][""]


async def test_a_database_that_is_loaded_from_a_dump_declares_its_own_restore(site, verify):
    size, lost = len(await entries_on(site)), await add_games(site, [60])
    await verify()
    await delete_games(site, lost)
    await cut_ledger(site, size)
    await site.sql(
        "WITH dump AS (DELETE FROM game.ledger_head RETURNING *) INSERT INTO game.ledger_head TABLE dump"
    )
    found, summary = await verify()
    assert (found, f"kept {size} entries: The database was restored" in summary["restores"][0]) == ({}, True)


async def test_two_verifiers_who_are_shown_different_trees_find_out_by_comparing(
    site, verify, shell, tmp_path
):
    size, shown_to_one = len(await entries_on(site)), await add_games(site, [70])
    note = Path((await verify("one"))[1]["checkpoint"]).read_text()
    (mailed := tmp_path / "mailed").write_bytes(note.replace("\n", "\r\n").encode("utf-16"))
    assert (await verify("friend", "--compare", mailed))[0] == {}
    await delete_games(site, shown_to_one)
    await cut_ledger(site, size)
    await add_games(site, [71])
    assert (await verify("other"))[0] == {}
    found, summary = await verify("other", "--compare", mailed)
    assert "Someone was shown another ledger" in found[""]
    assert "signed two ledgers that differ" in await proven(shell, summary)

    forged = json.loads((evidence := Path(summary["evidence"])).read_text())
    forged["proofs"][0]["entry"] += "0"
    evidence.write_text(json.dumps(forged))
    assert "proof does not lead" in (await shell().run("verify", evidence)).err


async def test_a_mirror_verifies_offline_and_keeps_a_game_that_the_server_deletes(site, verify, tmp_path):
    mirror = tmp_path / "mirror"
    await verify()
    await verify("outsider", "--mirror", mirror)
    await add_games(site, range(100, 250))
    await verify("outsider", "--mirror", mirror)
    (mirror / "tile/entries/000").write_bytes(b"")
    await site.sql("DELETE FROM game.events WHERE game_id = ANY($1)", site.game_ids[:1])
    assert (await verify("newcomer", "--mirror", mirror))[0]
    found, summary = await verify("offline", url=mirror)
    assert (found, summary["games"], len(list(mirror.glob("logs/*.p/*")))) == ({}, 170, 1)
    (bundle := mirror / "logs/000").write_bytes(bundle.read_bytes().replace(b"\x02c3", b"\x02c4", 1))
    assert "BROKEN" in "".join((await verify("offline", url=mirror))[0].values())


async def test_what_cannot_be_checked_exits_with_2_and_says_why(site, shell, tmp_path):
    (notes := tmp_path / "notes").write_text("Not a database, and long enough to be mistaken for one.")
    for arguments, saying in (
        (["hex.example"], "is not a web address"),
        ([f"{site.web_url}/leaders"], "no t3hex ledger there"),
        ([site.web_url, "--state", notes], "cannot be used"),
        ([site.web_url, "--compare", notes], "not a checkpoint"),
        ([site.web_url, "--mirror", tmp_path], "holds other files"),
    ):
        result = await shell().run("verify", *arguments)
        assert (result.status, saying in result.err) == (2, True), result
    assert notes.read_text().startswith("Not a database")
