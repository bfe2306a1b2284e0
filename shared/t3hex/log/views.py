"""A step of a log as the API shows it."""

from collections.abc import Iterable

from t3hex.log.codec import SIDE_CODES, decode_roll, encode_outcome, encode_roll
from t3hex.log.game_log import GameLog, Step
from t3hex.log.state import State
from t3hex.rules import Position, Side, variant_named
from t3hex.times import duration, timestamp
from t3hex.v1 import game_pb2 as pb


def game_view(step: Step) -> pb.Game:
    """Depends on the log alone, so that every replica gives the same answer, whenever it is asked."""
    state = step.state
    terms, position, mover = state.terms, state.position, state.to_move
    game = pb.Game(
        game_id=step.game_id,
        variant=terms.variant.name,
        size=terms.size,
        rated=terms.rated,
        bank=duration(terms.bank),
        move_limit=duration(terms.move_limit),
        start_time=timestamp(state.start_time),
        top_bottom=_seat(state, Side.TOP_BOTTOM),
        left_right=_seat(state, Side.LEFT_RIGHT),
        event_number=step.last_number,
        moves=position.moves,
        last_cell=position.last_cell or "",
        next_ply=state.next_ply,
        rolls=map(encode_roll, position.rolls),
    )
    if mover is not None:
        game.status = pb.GAME_STATUS_PLAYING
        game.to_move = SIDE_CODES[mover]
        game.legal_moves.extend(position.legal_moves)
        game.move_start_time.CopyFrom(timestamp(state.clock_start))
        game.deadline.CopyFrom(timestamp(state.deadline(mover)))
        game.other_has_moved = len(position.moves) % 2 == 1
    elif state.outcome is not None:
        game.status = pb.GAME_STATUS_ABORTED if state.outcome.winner is None else pb.GAME_STATUS_FINISHED
        game.outcome.CopyFrom(encode_outcome(state.outcome))
        game.end_time.CopyFrom(timestamp(state.time))
    return game


def latest_views(logs: Iterable[GameLog]) -> list[pb.Game]:
    return [game_view(log.steps[-1]) for log in logs]


def position_in(game: pb.Game) -> Position:
    """The position that a view shows."""
    return variant_named(game.variant).start(game.size).replay(game.moves, map(decode_roll, game.rolls))


def receipt(step: Step) -> pb.Receipt:
    return pb.Receipt(game_id=step.game_id, event_number=step.last_number, hash=step.entries[-1].hash)


def _seat(state: State, side: Side) -> pb.Seat:
    position = state.position
    return pb.Seat(
        player_id=state.terms.players[side],
        side_name=position.variant.side_names[side],
        cells=position.board.named(position.pieces[side]),
        bank_left=duration(state.banks[side]) if state.banks else None,
    )
