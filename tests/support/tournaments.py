"""A tournament on a stack, with its players, for a test to play through."""

from t3hex.v1.tournament_pb2 import EntryStatus
from tests.support.calls import player_id
from tests.support.stacks import eventually


class Event:
    def __init__(self, organiser, tournament_id):
        self.organiser, self.id, self.players = organiser, tournament_id, {}

    async def enter(self, *clients):
        for client in clients:
            await client.join_tournament(self.id)
            self.players[await player_id(client)] = client

    async def view_where(self, condition, **asked):
        async def found():
            return condition(view := await self.organiser.tournament(self.id, **asked)) and view

        return await eventually(found)

    async def boards(self, round):
        """The pairings that have a game, once the round's games have begun."""
        view = await self.view_where(
            lambda view: view.tournament.round == round and all(p.game_id or p.ending for p in view.pairings)
        )
        return [pairing for pairing in view.pairings if pairing.game_id]

    async def play(self, pairing, winner_of=min):
        ids = pairing.top_bottom_player_id, pairing.left_right_player_id
        first, second = map(self.players.get, ids)
        game = await second.move(await first.move(await first.game(pairing.game_id), "a1"), "b1")
        return await (second if winner_of(ids) == ids[0] else first).resign(game)

    async def play_round(self, round, winner_of=min):
        return [await self.play(pairing, winner_of) for pairing in await self.boards(round)]

    async def end(self):
        return await self.view_where(lambda view: view.tournament.HasField("end_time"), all_rounds=True)


async def event(organiser, players, format="swiss", *, start=True, **terms):
    created = await organiser.create_tournament("Club night", format, **{"pause_seconds": 0, **terms})
    made = Event(organiser, created.tournament_id)
    await made.enter(*players)
    if start:
        await organiser.start_tournament(made.id)
    return made


def statuses(view):
    return {row.player_id: EntryStatus.Name(row.status)[13:].lower() for row in view.standings}


def points(view):
    return {row.player_id: row.points for row in view.standings}
