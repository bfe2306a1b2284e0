"""Records a release: its protos, and what it stores of games with every kind of event and ending.

The keys, passwords and sign-ins in the record guard nothing else.
"""

import asyncio
import json
import shutil
import sys
import tempfile
import time
from contextlib import AsyncExitStack
from importlib.metadata import version
from pathlib import Path
from subprocess import check_call, check_output

from t3hex.client import Client
from tests.support.calls import challenged, last_of, paired, play_out, player_id
from tests.support.commands import Shell
from tests.support.games import T3RMINATORS_WIN
from tests.support.servers import servers
from tests.support.stacks import new_database, platform

PASSWORD = "a recorded password"
PLAYERS = ("Ada", "guest", "Banned", "Erased")


async def time_out(stack, ada, guest):
    """On a stack with a short move limit."""
    lost = await (await paired(ada, guest)).play("a1", "b1")
    never_begun = (await challenged(ada, guest, variant="dice")).game
    async with stack.without("bot"):
        against_zen = await ada.play_zen("calm", side="t3rminators")
        games = {"lost on time": lost, "never begun": never_begun, "Zen was away": against_zen}
        return {name: await last_of(ada.follow(game)) for name, game in games.items()}


async def end_otherwise(stack, operator, ada, guest, banned, erased):
    games = {"swap and chain": await (await paired(ada, erased)).play(*T3RMINATORS_WIN)}
    match = await paired(ada, banned, size=8)
    await match.play("c3", "d4")
    async with stack.without("game"):
        await asyncio.sleep(1.5)
    games["resigned after an outage"] = await match.first.resign(match.game)
    games["resigned before moving"] = await guest.resign((await paired(ada, guest)).game)
    match = await challenged(ada, guest, variant="dice")
    games["dice"], _ = await asyncio.gather(play_out(ada, match.game), play_out(guest, match.game))
    games["against Zen"] = await play_out(guest, await guest.play_zen("master", size=4))
    aborted = await (await paired(ada, guest)).play("a1", "b1")
    await operator.abort(aborted.game_id, "for the record")
    games["aborted by an operator"] = await ada.game(aborted.game_id)
    await operator.set_ban(await player_id(banned), banned=True)
    await operator.erase(await player_id(erased))
    return games


async def leave_in_play(stack, ada, guest):
    await stack.replicas["bot"][0].stop()
    return {
        "rated, in play": await (await paired(ada, guest)).play("c2", "swap"),
        "dice, in play": await (await challenged(ada, guest, variant="dice")).play("a1", "b2", "c3"),
        "Zen to move": await ada.move(await ada.play_zen("master", side="soldiers"), "a1"),
    }


async def sign_in(held, stack, home):
    return [await held.enter_async_context(Client(stack.address, home=home / name)) for name in PLAYERS]


def dump(programs, url):
    """As plain SQL, without the lines that only psql or only this version of PostgreSQL would take."""
    options = ["--inserts", "--rows-per-insert=100", "--no-owner", "--no-privileges"]
    lines = check_output([f"{programs}/pg_dump", *options, url], text=True).splitlines()
    return "".join(f"{line}\n" for line in lines if line and not line.startswith(("\\", "--", "SET ")))


async def record(folder, scratch):
    data, homes = scratch / "data", scratch / "homes"
    async with servers() as running:
        same = {"replicas": 1, "folder": data, "postgres_url": await new_database(running)}
        async with platform(running, move_seconds=3, **same) as stack, AsyncExitStack() as held:
            ada, guest, *_ = clients = await sign_in(held, stack, homes)
            for client, name in zip(clients, PLAYERS, strict=True):
                await (client.me() if name == "guest" else client.register(f"The{name}", PASSWORD))
            games = await time_out(stack, ada, guest)
        async with platform(running, key_notice_seconds=3, **same) as stack, AsyncExitStack() as held:
            ada, guest, *_ = clients = await sign_in(held, stack, homes)
            ids = {name: await player_id(client) for name, client in zip(PLAYERS, clients, strict=True)}
            operator = await held.enter_async_context(stack.operator())
            starts = [(await operator.rotate_key(kind))[1] for kind in ("seal", "dice", "token")]
            await asyncio.sleep(max(starts) / 1000 - time.time())
            games |= await end_otherwise(stack, operator, *clients)
            games |= await leave_in_play(stack, ada, guest)
            await operator.catch_up_ratings()
            expected = {
                "players": ids,
                "ratings": {size: rating.rating for size, rating in (await ada.ratings()).items()},
                "games": {
                    name: {
                        "game_id": game.game_id,
                        "moves": game.moves,
                        "winner": game.winner,
                        "over": game.over,
                    }
                    for name, game in games.items()
                },
            }
            credential = stack.secrets.credentials["operator"]
            shell = Shell(scratch / "operator", stack.address, T3HEX_OPERATOR_CREDENTIAL=credential)
            folder.mkdir()
            await shell.succeed("audit", "--all", "--checkpoint", folder / "checkpoint.json")
            (folder / "keys.jsonl").write_text((await shell.succeed("keys")).out)
            (folder / "games.jsonl").write_text((await shell.succeed("export", "--all")).out)
            [(programs,)] = await stack.sql("SELECT setting FROM pg_config WHERE name = 'BINDIR'")
            (folder / "database.sql").write_text(dump(programs, stack.postgres_url))
    (folder / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")
    shutil.copy(data / "secrets.json", folder)
    shutil.copytree(homes / "guest", folder / "home", ignore=shutil.ignore_patterns("*.lock"))


def main():
    folder = Path(__file__).with_name(version("t3hex"))
    if folder.exists():
        sys.exit(f"{folder.name} is recorded, and a record is never made again. Raise the version first.")
    with tempfile.TemporaryDirectory(prefix="t3hex-release-") as scratch:
        asyncio.run(record(folder, Path(scratch)))
    buf = Path(sys.executable).with_name("buf")
    check_call([buf, "build", "--exclude-source-info", "--output", folder / "api.binpb"])


if __name__ == "__main__":
    main()
