"""A watch is a place in a log. It holds no queue, so a slow watcher costs the game nothing."""

from collections.abc import AsyncGenerator

from t3hex.refusals import Reason, Refusal
from t3hex.v1.game_pb2 import GameUpdate
from t3hex_game.relay import Relay
from t3hex_game.tables import Tables


async def updates(tables: Tables, relay: Relay, game_id: str, number: int) -> AsyncGenerator[GameUpdate]:
    """From the event with this number, or from the latest step if it is 0, to the end of the game."""
    table = await tables.current(game_id)
    if not 0 <= number <= table.log.last_number + 1:
        message = f"A watch cannot start at event {number}: the game has {table.log.last_number} so far."
        raise Refusal(Reason.EVENT_NOT_FOUND, message)
    number = number or table.log.steps[-1].first_number
    with relay.watching(table):
        while number <= table.log.last_number or not table.log.over:
            if number > table.log.last_number:
                await table.changed()
                continue
            step = table.log.step_holding(number)
            update = GameUpdate(game=table.view(step))
            for entry in step.entries[number - step.first_number :]:
                update.events.add().ParseFromString(entry.event)
            number = step.last_number + 1
            yield update
