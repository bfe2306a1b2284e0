"""The ledger as the server keeps and serves it."""

import asyncio
import os
from pathlib import Path

import asyncpg
import pytest

from t3hex.ledger import files
from t3hex.ledger.notes import TreeHead
from tests.deploy.programs import from_conda, run
from tests.support.calls import challenged
from tests.support.ledgers import add_games, entries_on, root_of, until_entered
from tests.support.stacks import eventually, steady_platform
from tests.support.web import fetch


@pytest.fixture(scope="module")
async def site(servers):
    async with steady_platform(servers, key_notice_seconds=3) as stack:
        yield stack


async def checkpoint_of(site):
    return (await fetch(f"{site.web_url}/ledger/checkpoint")).body


async def test_gos_checksum_database_packages_accept_the_tiles_checkpoints_and_proofs(site, guests, tmp_path):
    await add_games(site, range(20))
    (old := tmp_path / "old").write_bytes(await checkpoint_of(site))
    match = await challenged(*await guests(site))
    await add_games(site, range(20, 300))
    await match.finish()
    (export := tmp_path / "export").write_text(await match.first.export_log(match.game))

    go = await asyncio.to_thread(from_conda, "go")
    (tmp_path / "src").symlink_to(Path(go).parents[1] / "go/src/cmd/vendor")  # Go's own copy of the packages.
    env = {
        **os.environ,
        "GOPATH": str(tmp_path),
        "GO111MODULE": "off",
        "CGO_ENABLED": "0",
        "GOCACHE": f"{tmp_path}/c",
    }
    program = go, "run", Path(__file__).with_name("sumdb.go"), site.web_url, old, export
    assert int((await asyncio.to_thread(run, *program, env=env)).stdout) == len(await entries_on(site)) > 600
    export.write_text(export.read_text().replace('"entry": "seal', '"entry": "start'))
    assert (
        "invalid transparency proof" in (await asyncio.to_thread(run, *program, env=env, check=False)).stderr
    )


async def test_the_files_need_no_credential_and_say_how_long_they_may_be_cached(site):
    await until_entered(site)
    answers = {
        path: await fetch(f"{site.web_url}/ledger/{path}")
        for path in (
            "checkpoint",
            "tile/0/000.p/1",
            "tile/entries/000.p/1",
            "tile/0/999",
            "tile/0/0",
            "../index.html",
        )
    }
    assert [(answer.status, answer.headers["cache-control"]) for answer in answers.values()] == [
        (200, "public, max-age=1"),
        *[(200, "public, max-age=31536000, immutable")] * 2,
        *[(404, "no-store")] * 3,
    ]
    assert answers["checkpoint"].headers["content-type"] == "text/plain; charset=utf-8"
    assert files.read_bundle(answers["tile/entries/000.p/1"].body)[0].startswith(b"key ")
    for change in (
        "UPDATE game.ledger SET kind = ''",
        "DELETE FROM game.ledger",
        "TRUNCATE game.ledger_hashes",
    ):
        with pytest.raises(asyncpg.InsufficientPrivilegeError, match="append-only"):
            await site.sql(change)


async def test_promise_11_replicas_that_are_killed_never_sign_two_trees_and_enter_each_game_once(
    site, guests
):
    notes = set()

    async def collect():
        while True:
            notes.add(await checkpoint_of(site))
            await asyncio.sleep(0.05)

    collecting = asyncio.create_task(collect())
    for turn in range(4):
        await add_games(site, range(1000 + 50 * turn, 1050 + 50 * turn), wait=False)
        # The replica dies in the middle of a round: it has taken the games from the queue, and cannot store them.
        async with site.locking("game.ledger IN SHARE MODE"):
            await eventually(
                lambda: site.sql(
                    "SELECT FROM pg_locks WHERE relation = 'game.ledger'::regclass AND NOT granted"
                )
            )
            await site.replicas["game"][turn % 2].kill()
        await site.replicas["game"][turn % 2].start_serving()
        await until_entered(site)
    collecting.cancel()
    await site.settle()
    entries, [client] = await entries_on(site), await guests(site, 1)
    heads = [
        TreeHead.read(note.decode(), await client.log_keys()) for note in notes if note.startswith(b"t3hex/")
    ]
    assert len(heads) > 3
    assert all(head.root == root_of(entries[: head.size]) for head in heads)
    [(games,)] = await site.sql("SELECT count(*) + count(end_ms) FROM game.games")
    assert len({entry for entry in entries if not entry.startswith(b"key")}) == games == len(entries) - 2


async def test_a_move_does_not_wait_for_the_ledger(site, guests):
    players = await guests(site)
    async with site.locking("game.ledger, game.ledger_head, game.ledger_hashes"):
        assert (await (await challenged(*players)).finish()).winner


async def test_a_verifier_follows_a_change_of_keys_from_the_one_that_it_trusts(site, guests, shell, tmp_path):
    outsider, [client, other] = shell(), await guests(site)
    (keys := tmp_path / "keys").write_text((await shell(site).succeed("keys")).out)
    await outsider.succeed("verify", site.web_url)
    async with site.operator() as operator:
        key_id, _ = await operator.rotate_key("seal")
        await operator.rotate_key("dice")

    async def sealed_by_the_new_key():
        return (await client.log(await (await challenged(client, other)).finish()))[-1].key_id == key_id

    await eventually(sealed_by_the_new_key)
    await until_entered(site)
    assert [entry.split()[-1] for entry in await entries_on(site) if entry.startswith(b"key")].count(
        b"dice"
    ) == 2
    await outsider.succeed("verify", site.web_url)
    await outsider.succeed("verify", site.web_url, "--keys", keys, "--state", tmp_path / "state")
