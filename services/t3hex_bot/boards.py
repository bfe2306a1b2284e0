"""The rules and the file readers, for an analysis board that has none of its own. Nothing here is advice."""

import asyncio
from collections.abc import Iterator

from t3hex.analysis.codec import decode_position, encode_position
from t3hex.audit.files import FileAudit
from t3hex.exports.logs import looks_like_log
from t3hex.log.codec import SIDE_CODES
from t3hex.records import Record, read_records
from t3hex.records.limits import bad_record
from t3hex.refusals import Refusal
from t3hex.rules import SWAP, Position
from t3hex.v1 import bot_pb2 as pb
from t3hex_bot.fair_queue import Asker, FairQueue
from t3hex_bot.places import Places

_MOST_GAMES = 200


class Replays:
    """Replays records in a queue of their own, so that a move on the analysis board never waits for Zen to think."""

    def __init__(self, places: int) -> None:
        self._places = Places(places, "replays")
        self._turns = FairQueue(1)

    async def replay(self, asker: Asker, record: pb.GameRecord) -> pb.ReplayGameResponse:
        with self._places.held_by(asker):
            async with self._turns.place(asker):
                return await asyncio.to_thread(_replayed, record)


def _replayed(record: pb.GameRecord) -> pb.ReplayGameResponse:
    last = decode_position(record, any_size=True)
    return pb.ReplayGameResponse(
        steps=map(_step, Record(last).positions()), guarded_cell=last.variant.guarded_cell(last.board) or ""
    )


def _step(position: Position) -> pb.ReplayStep:
    moves, side = position.moves, position.to_move
    return pb.ReplayStep(
        move=moves[-1] if moves else "",
        side=SIDE_CODES[position.movers[-1] if moves else None],
        cell=position.last_cell or "",
        vacated_cell=moves[-2] if moves[-1:] == (SWAP,) else "",
        to_move=SIDE_CODES[side],
        swap_cell=position.board.mirrored(moves[0]) if side is not None and position.may_swap(side) else "",
        winner=SIDE_CODES[position.winner],
        chain=position.chain,
    )


def games_in(data: bytes, size: int | None) -> pb.ReadRecordsResponse:
    games = list(_logs(data)) if looks_like_log(data) else read_records(data, size=size)
    if len(games) > _MOST_GAMES:
        raise bad_record(f"The file holds {len(games):,} games, and the limit is {_MOST_GAMES}. Split it.")
    return pb.ReadRecordsResponse(games=map(_saved_game, games))


def _logs(data: bytes) -> Iterator[Record | Refusal]:
    for _, verdict in FileAudit([data], None):
        yield Record(verdict.state.position) if verdict.state else bad_record(f"The log is {verdict}")


def _saved_game(game: Record | Refusal) -> pb.SavedGame:
    if isinstance(game, Refusal):
        return pb.SavedGame(problem=game.message)
    return pb.SavedGame(
        record=encode_position(game.position),
        top_bottom_name=game.names[0],
        left_right_name=game.names[1],
        result=game.outcome.describe(game.position.variant) if game.outcome else "",
    )
