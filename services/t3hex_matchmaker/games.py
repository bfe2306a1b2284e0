"""What the matchmaker asks of `game`."""

from t3hex.v1.game_internal_pb2 import CreateGameRequest
from t3hex.v1.game_internal_pb2_grpc import GameInternalServiceStub
from t3hex.v1.game_pb2 import Game
from t3hex_matchmaker.seeks import Match, setup_of
from t3hex_runtime.rpc.peers import Peer, get_game


class Games:
    def __init__(self, game: Peer) -> None:
        self._game = game
        self._create_game = GameInternalServiceStub(game.channel).CreateGame

    async def start(self, match: Match) -> Game:
        """Returns the game as it began. The match id is the request id, so every caller gets the same game."""
        request = CreateGameRequest(
            request_id=match.match_id,
            setup=setup_of(match.pool).message(),
            player_ids=[match.player_id, match.opponent_id],
            rated=match.rated,
            unrated_reason=match.unrated_reason,
        )
        return (await self._game.call(self._create_game, request)).game

    async def current(self, game_id: str) -> Game:
        return await get_game(self._game, game_id)
