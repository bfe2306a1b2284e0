"""Where `game` publishes its facts, so that each consumer reads only those that it needs."""

from t3hex.rules import Zen
from t3hex.v1 import events_pb2, game_pb2

FIELD = b"fact"

TURNS = "turns"
"""Every commit: each one moves or ends a deadline."""

ZEN_TURNS = "zen-turns"
"""The commits that put Zen on turn."""

RESULTS = "results"
"""The commits that finish a rated game."""


def streams_for(game: game_pb2.Game) -> list[str]:
    if zen_to_move(game):
        return [TURNS, ZEN_TURNS]
    if moves_ratings(game):
        return [TURNS, RESULTS]
    return [TURNS]


def zen_to_move(game: game_pb2.Game) -> Zen | None:
    if game.status != game_pb2.GAME_STATUS_PLAYING:
        return None
    return Zen.of(
        (game.top_bottom if game.to_move == events_pb2.SIDE_TOP_BOTTOM else game.left_right).player_id
    )


def moves_ratings(game: game_pb2.Game) -> bool:
    return game.rated and game.status == game_pb2.GAME_STATUS_FINISHED
