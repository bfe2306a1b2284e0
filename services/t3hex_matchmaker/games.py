"""What the matchmaker asks of `game`."""

from t3hex.setups import Setup
from t3hex.v1.game_internal_pb2 import StartMatchRequest
from t3hex.v1.game_internal_pb2_grpc import GameInternalServiceStub
from t3hex.v1.game_pb2 import Game
from t3hex_matchmaker.seeks import Match, setup_of
from t3hex_runtime.rpc.peers import Peer, get_game, live_games


class Games:
    def __init__(self, game: Peer) -> None:
        self._game = game
        self._start_match = GameInternalServiceStub(game.channel).StartMatch

    async def start(self, match: Match) -> Game:
        """Returns the game as it began. The match id is the request id, so every caller gets the same game."""
        if match.rematch_of:
            earlier = await self.current(match.rematch_of)
            setup, players = Setup.of(earlier), [earlier.left_right.player_id, earlier.top_bottom.player_id]
        else:
            setup, players = setup_of(match.pool), [match.player_id, match.opponent_id]
        request = StartMatchRequest(
            request_id=match.match_id,
            setup=setup.message(),
            player_ids=players,
            seated=bool(match.rematch_of),
            rated=match.rated,
            unrated_reason=match.unrated_reason,
        )
        return (await self._game.call(self._start_match, request)).game

    async def current(self, game_id: str) -> Game:
        return await get_game(self._game, game_id)

    async def live_at_a_site(self, player_id: str) -> list[Game]:
        return [
            game async for page in live_games(self._game, player_id) for game in page if game.HasField("site")
        ]
