import asyncio
import os
import re
from subprocess import PIPE

from tests.support.games import REPOSITORY

EXAMPLE = REPOSITORY / "examples" / "node"


async def play(address):
    process = await asyncio.create_subprocess_exec(
        "node", "play.js", cwd=EXAMPLE, env={**os.environ, "T3HEX_SERVER": address}, stdout=PIPE, stderr=PIPE
    )
    try:
        out, err = await asyncio.wait_for(process.communicate(), 60)
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
    assert process.returncode == 0, err.decode()
    return out.decode()


async def test_two_node_clients_play_a_rated_game_and_miss_nothing_when_they_reconnect(stack, guests):
    outputs = await asyncio.gather(*map(play, stack.addresses("gateway")))

    assert sorted(output.splitlines()[-1] for output in outputs) == ["lost: rated 997", "won: rated 1006"]
    (game_id,) = {re.search(r"^game (\w+),", output, re.MULTILINE)[1] for output in outputs}
    (spectator,) = await guests(stack, 1)
    game = await spectator.game(game_id)
    for output in outputs:
        first, resumed, *_ = map(int, re.findall(r"watching from event (\d+)", output))
        assert first == 1 < resumed
        assert re.findall(r"event (\d+): (\w+)", output) == [
            (str(number), move) for number, move in enumerate(game.moves, 2)
        ]
