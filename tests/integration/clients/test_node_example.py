import asyncio
import re

from tests.support.games import REPOSITORY
from tests.support.node import output_of

EXAMPLE = REPOSITORY / "examples" / "node"


async def play(address):
    return await output_of(EXAMPLE, "node", "play.js", T3HEX_SERVER=address)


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
