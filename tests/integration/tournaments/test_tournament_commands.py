"""`t3hex tournament`, as an organiser, a player and an auditor use it."""

import re

from tests.support.commands import next_object, send
from tests.support.tournaments import Event


async def test_a_tournament_is_created_played_exported_and_recomputed_offline(stack, guests, shell, tmp_path):
    [rival], terminal = await guests(stack, 1), shell(stack)
    operator = shell(stack, "operator", T3HEX_OPERATOR_CREDENTIAL=stack.secrets.credentials["operator"])
    terms = ("Zoë's <Cup>", "--rounds", 2, "--pause", 0, "--size", 7, "--start", "2h")
    made = Event(rival, (await operator.succeed("admin", "tournament", "create", *terms)).out.strip())
    await made.enter(rival)
    async with terminal.start(
        "tournament", "play", f"https://hex.example/tournament/{made.id}", "--json"
    ) as process:
        await made.view_where(lambda view: view.tournament.player_count == 2)
        await operator.succeed("admin", "tournament", "start", made.id)
        async for game in rival.tournament_games(made.id):
            while (await next_object(process)).get("game_id") != game.game_id:
                pass
            send(process, "resign")  # In the second game, it is the first line that is typed.
        while "standings" not in (last := await next_object(process)):
            pass
        assert await process.wait() == 0
        assert (await process.stderr.read()).count(b"you lose this game by forfeit") == 2
    assert (last["status"], [row["points"] for row in last["standings"]]) == ("finished", [2, 0])

    shown = (await terminal.succeed("tournament", "standings", made.id, "--round", 1)).out
    assert "Zoë's <Cup>: Swiss, T-3 Hex 7x7, 10 minutes each, 2 players. Finished." in shown
    assert all(word in shown for word in ("Buchholz", "Round 1", "forfeit"))
    listed = (await terminal.succeed("tournament", "list", "--own")).out
    assert re.search(f"Official\n{made.id}  Zoë's <Cup>  Swiss .* Finished  yes", listed), listed

    async with stack.operator() as client:
        await client.void(game.game_id, "It was agreed beforehand")
    await made.view_where(lambda view: view.pairings[0].voided)
    file, keys, offline = tmp_path / "cup.jsonl", tmp_path / "keys.jsonl", shell(name="offline")
    file.write_text(exported := (await terminal.succeed("tournament", "export", made.id)).out)
    keys.write_text((await terminal.succeed("keys")).out)
    [audit] = (await offline.succeed("tournament", "audit", file, "--keys", keys, "--json")).objects
    assert (audit["games"], [row["points"] for row in audit["standings"]]) == (2, [1, 0])
    file.write_text(exported.replace('"points": 1', '"points": 2'))
    result = await offline.run("tournament", "audit", file, "--keys", keys)
    assert (result.status, "the logs give points 1, and the standings 2" in result.out) == (1, True)
    file.write_text(exported.partition("\n")[2])
    result = await offline.run("tournament", "audit", file, "--keys", keys)
    assert (result.status, "does not begin with" in result.err) == (2, True)
