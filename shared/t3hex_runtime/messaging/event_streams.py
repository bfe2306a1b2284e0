"""The Redis streams that `game` publishes events to. Each consumer reads only the one that it needs."""

from t3hex.log.state import State
from t3hex.rules import Zen
from t3hex.v1 import events_pb2, game_pb2

FIELD = b"facts"
"""An entry's one field, which holds an encoded `PublishedBatch`. Replicas of 1.0.0 read it by this name."""

PER_ENTRY = 16

TURNS = "turns"
"""Every step: each one moves or ends a deadline."""

ZEN_TURNS = "zen-turns"
"""The steps that put Zen on turn."""

RESULTS = "results"
"""The steps that finish a rated game."""


def streams_for(state: State) -> list[str]:
    if state.outcome is not None:
        return [TURNS, RESULTS] if state.moves_ratings else [TURNS]
    mover = state.position.to_move
    return [TURNS, ZEN_TURNS] if mover is not None and Zen.of(state.terms.players[mover]) else [TURNS]


def zen_to_move(game: game_pb2.Game) -> Zen | None:
    if game.status != game_pb2.GAME_STATUS_PLAYING:
        return None
    return Zen.of(
        (game.top_bottom if game.to_move == events_pb2.SIDE_TOP_BOTTOM else game.left_right).player_id
    )


def moves_ratings(game: game_pb2.Game) -> bool:
    return game.rated and game.status == game_pb2.GAME_STATUS_FINISHED
