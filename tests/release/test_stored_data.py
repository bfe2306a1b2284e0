"""What each release stored still opens, migrates, audits and plays on."""

import asyncio
import json
import shutil
from pathlib import Path

import pytest

from t3hex.client import Client
from t3hex.v1.events_pb2 import EndReason, Event
from tests.auditor.verifier import UNSEALED, verify
from tests.release.record import PASSWORD
from tests.support.calls import play_out, player_id, refused
from tests.support.sql import execute
from tests.support.stacks import new_database, platform
from tests.support.tournaments import event

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/expected.json"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)

# A sign-in that is not used lapses, and the record only grows older.
_KEEP_SIGN_INS = """
UPDATE account.sign_ins SET expire_time = now() + interval '1 day' WHERE expire_time > create_time + interval '1 day'
"""


def expected_of(release):
    return json.loads((release / "expected.json").read_text())


def lines_of(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


async def restored_database(servers, release):
    url = await new_database(servers)
    await execute(
        url, "SET check_function_bodies = off", (release / "database.sql").read_text(), _KEEP_SIGN_INS
    )
    return url


def data_folder(release, tmp_path):
    (data := tmp_path / "data").mkdir()
    shutil.copy(release / "secrets.json", data)
    return data


def operator_of(stack, shell):
    return shell(stack, "operator", T3HEX_OPERATOR_CREDENTIAL=stack.secrets.credentials["operator"])


def test_the_records_hold_every_kind_of_event_and_ending():
    lines = [line for release in RELEASES for line in lines_of(release / "games.jsonl")]
    kinds = {field.name for field in Event.DESCRIPTOR.oneofs_by_name["kind"].fields}
    outcomes = [line["ended"]["outcome"] for line in lines if "ended" in line]
    assert {name for line in lines for name in line} >= kinds
    assert {outcome["reason"] for outcome in outcomes} == set(EndReason.keys()[1:])
    assert len({(outcome["reason"], "winner" in outcome) for outcome in outcomes}) == 6


@each_release
async def test_its_exported_logs_audit_and_replay_to_the_same_results(release, shell):
    games, keys, offline = release / "games.jsonl", release / "keys.jsonl", shell()
    receipts = [option for file in release.glob("home/receipts/*") for option in ("--receipts", file)]
    verdicts = (await offline.run("audit", games, "--keys", keys, *receipts, "--json")).objects
    replays = (await offline.succeed("replay", games, "--json")).objects
    expected = expected_of(release)["games"].values()
    assert {each["game_id"]: each["finding"] for each in verdicts} == {
        game["game_id"]: "sound" if game["over"] else "unsealed" for game in expected
    }
    assert {each["game_id"]: (each["moves"], each["winner"]) for each in replays} == {
        game["game_id"]: (game["moves"], game["winner"]) for game in expected
    }
    assert any(each["receipts"] for each in verdicts)
    assert verify(games.read_text(), keys.read_text(), "")[0] == UNSEALED


@each_release
async def test_its_database_opens_whole_and_its_games_in_play_are_finished(release, servers, shell, tmp_path):
    expected, home = expected_of(release), shutil.copytree(release / "home", tmp_path / "guest")
    url, data = await restored_database(servers, release), data_folder(release, tmp_path)
    async with (
        platform(servers, replicas=1, folder=data, postgres_url=url) as stack,
        Client(stack.address) as ada,
        Client(stack.address, home=home) as guest,
    ):
        with refused("BANNED"):
            await ada.sign_in("TheBanned", PASSWORD)
        await ada.sign_in("TheAda", PASSWORD)
        assert [await player_id(ada), await player_id(guest)] == list(expected["players"].values())[:2]
        assert (await ada.player(expected["players"]["Erased"])).display_name.startswith("Erased")
        assert {str(size): own.rating for size, own in (await ada.ratings()).items()} == expected["ratings"]

        listed = {game.game_id: game for client in (ada, guest) async for game in client.games()}
        assert len(listed) == len(expected["games"])
        for before in expected["games"].values():
            game = listed[before["game_id"]]
            if not before["over"]:
                game, _ = await asyncio.gather(play_out(ada, game), play_out(guest, game))
                assert (game.outcome.reason, game.moves[: len(before["moves"])]) == ("chain", before["moves"])
            else:
                assert (game.moves, game.winner) == (before["moves"], before["winner"])
        rated = await ada.game(expected["games"]["rated, in play"]["game_id"])
        change = await ada.rating_change(rated)
        assert change.rating - change.change == expected["ratings"]["6"]

        knockout = await event(ada, [ada, guest], "knockout")
        listed |= {game.game_id: game for game in await knockout.play_round(1)}
        assert [row.points for row in (await knockout.end()).standings] == [1, 0]

        operator = operator_of(stack, shell)
        audit = ("audit", "--all", "--keys", release / "keys.jsonl", "--since", release / "checkpoint.json")
        assert f"{len(listed)} sealed" in (await operator.succeed(*audit)).out
        await operator.succeed("rebuild")
        await operator.succeed(*audit)
        assert "for the record" in (await operator.succeed("admin", "history")).out


@each_release
async def test_its_export_is_restored_to_a_new_server(release, servers, shell):
    keys = ",".join(line["ed25519"] for line in lines_of(release / "keys.jsonl"))
    games = expected_of(release)["games"]
    async with platform(servers, replicas=1, seal_public_keys=keys) as stack, Client(stack.address) as client:
        operator = operator_of(stack, shell)
        result = await operator.run("restore", release / "games.jsonl")
        # A new server lacks the key to its dice.
        assert games.pop("dice, in play")["game_id"] in result.out + result.err
        for before in games.values():
            assert (await client.game(before["game_id"])).moves[: len(before["moves"])] == before["moves"]
        assert f"Checked {len(games)} games" in (await operator.succeed("audit", "--all")).out
