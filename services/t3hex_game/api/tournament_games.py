"""Starts the games of a tournament's round, and tells the tournament service how they ended."""

import asyncio

from google.protobuf.message import DecodeError

from t3hex.rules import Side
from t3hex.setups import Setup
from t3hex.tournaments.crosstable import game_id_for
from t3hex.v1.events_pb2 import END_REASON_OPERATOR, Event, Outcome
from t3hex.v1.game_internal_pb2 import PlayTournamentRoundRequest
from t3hex_game.commands.starter import Starter
from t3hex_game.storage.notes import Notes
from t3hex_game.storage.store import Store


class TournamentGames:
    def __init__(self, starter: Starter, store: Store, notes: Notes) -> None:
        self._starter = starter
        self._store = store
        self._notes = notes

    async def play(self, round: PlayTournamentRoundRequest) -> dict[str, Outcome]:
        """Outcomes come from the database and never from the cache, which may be ahead of it after a failover."""
        seated = [(board.top_bottom_player_id, board.left_right_player_id) for board in round.boards]
        boards = {game_id_for(round.tournament_id, round.round, players): players for players in seated}
        over = await self._store.lists.are_over(list(boards))
        if missing := [game_id for game_id in boards if game_id not in over]:
            await self._notes.add_tournament(missing, round.tournament_id, round.round)
            setup, start = Setup.of(round.setup), self._starter.start
            await asyncio.gather(
                *(start(each, setup, boards[each], Side.TOP_BOTTOM, rated=round.rated) for each in missing)
            )
        ended = self._store.shards.reachable(game_id for game_id in over if over[game_id])
        ends = await self._store.ends(ended)
        return {game_id: _outcome_in(ends[game_id][1].event if game_id in ends else b"") for game_id in ended}


def _outcome_in(last_event: bytes) -> Outcome:
    """A game whose log is damaged counts as aborted through nobody's fault, so that its round can end."""
    try:
        outcome = Event.FromString(last_event).ended.outcome
    except DecodeError:
        outcome = Outcome()
    return outcome if outcome.reason else Outcome(reason=END_REASON_OPERATOR)
