"""Builds the API's `Game` message from a step of a log."""

from collections.abc import Callable
from functools import cache, lru_cache
from operator import getitem

from t3hex.log.codec import SIDE_CODES, decode_roll, encode_outcome, encode_roll
from t3hex.log.events import Terms
from t3hex.log.game_log import Step
from t3hex.rules import SWAP, Board, BySide, Position, Side, variant_named
from t3hex.times import duration, encoded_time, timestamp
from t3hex.v1 import game_pb2 as pb
from t3hex.wire import field

_SEATS = field(pb.Game, "top_bottom"), field(pb.Game, "left_right")
_MOVE, _LEGAL_MOVE = field(pb.Game, "moves"), field(pb.Game, "legal_moves")
_LAST_CELL = field(pb.Game, "last_cell")
_MOVE_START_TIME, _DEADLINE = field(pb.Game, "move_start_time"), field(pb.Game, "deadline")
_CELL, _BANK_LEFT = field(pb.Seat, "cells"), field(pb.Seat, "bank_left")


def game_view(step: Step) -> pb.Game:
    """The view depends only on the log, so every replica returns the same one at any time."""
    return pb.Game.FromString(encoded_view(step))


def encoded_view(step: Step) -> bytes:
    """Returns the serialized `Game`. This runs for every move, so it joins cached encodings of the cells."""
    state = step.state
    position, mover, banks = state.position, state.to_move, state.banks
    board = position.board
    unchanging, seats = _unchanging(step.game_id, state.terms, state.start_time)
    parts = [unchanging, *map(_moves(board).__getitem__, position.moves)]
    for side, seat in enumerate(seats):
        seat += joined_cells(_CELL, board, position.pieces[side])
        parts.append(_SEATS[side](seat + _BANK_LEFT(encoded_time(banks[side])) if banks else seat))
    parts.append(_turn(step.last_number, state.next_ply, mover))
    if last_cell := position.last_cell:
        parts.append(_LAST_CELL(last_cell.encode()))
    if position.rolls:
        parts.append(pb.Game(rolls=map(encode_roll, position.rolls)).SerializeToString())
    if mover is not None:
        parts += (
            joined_cells(_LEGAL_MOVE, board, position.open_cells(mover)),
            _MOVE_START_TIME(encoded_time(state.clock_start)),
            _DEADLINE(encoded_time(state.deadline(mover))),
        )
        if position.may_swap(mover):
            swap = pb.Game(legal_moves=[SWAP], swap_cell=board.mirrored(position.moves[-1]))
            parts.append(swap.SerializeToString())
    elif outcome := state.outcome:
        status = pb.GAME_STATUS_ABORTED if outcome.winner is None else pb.GAME_STATUS_FINISHED
        end = pb.Game(status=status, outcome=encode_outcome(outcome), end_time=timestamp(state.time))
        parts.append(end.SerializeToString())
    return b"".join(parts)


def position_in(game: pb.Game) -> Position:
    """Rebuilds the position from a `Game` message."""
    return variant_named(game.variant).start(game.size).replay(game.moves, map(decode_roll, game.rolls))


def receipt(step: Step) -> pb.Receipt:
    return pb.Receipt(game_id=step.game_id, event_number=step.last_number, hash=step.entries[-1].hash)


@cache
def _moves(board: Board) -> dict[str, bytes]:
    return {move: _MOVE(move.encode()) for move in (*board.cells, SWAP)}


def joined_cells(encode: Callable[[bytes], bytes], board: Board, cells: int) -> bytes:
    """Encodes each of a set of cells, in reading order."""
    octets = _octets(encode, board)
    return b"".join(map(getitem, octets, cells.to_bytes(len(octets), "little")))


@cache
def _octets(encode: Callable[[bytes], bytes], board: Board) -> list[list[bytes]]:
    """Builds a lookup table: for each byte of a cell mask, the encoded repeated field of each of its values."""
    octets = []
    for start in range(0, len(board.cells), 8):
        values = [b""]
        for cell in board.cells[start : start + 8]:
            encoded = encode(cell.encode())
            values += [lower + encoded for lower in values]
        octets.append(values)
    return octets


@lru_cache(4096)
def _turn(event_number: int, next_ply: int, mover: Side | None) -> bytes:
    game = pb.Game(event_number=event_number, next_ply=next_ply)
    if mover is not None:
        game.status, game.to_move = pb.GAME_STATUS_PLAYING, SIDE_CODES[mover]
        game.other_has_moved = next_ply % 2 == 0
    return game.SerializeToString()


@lru_cache(10_000)
def _unchanging(game_id: str, terms: Terms, start_time: int) -> tuple[bytes, BySide[bytes]]:
    """Encodes the fields of the game, and of each seat, that never change."""
    top_bottom, left_right = (
        pb.Seat(player_id=player_id, side_name=name).SerializeToString()
        for player_id, name in zip(terms.players, terms.variant.side_names, strict=True)
    )
    game = pb.Game(
        game_id=game_id,
        variant=terms.variant.name,
        size=terms.size,
        rated=terms.rated,
        bank=duration(terms.bank),
        move_limit=duration(terms.move_limit),
        start_time=timestamp(start_time),
        guarded_cell=terms.variant.guarded_cell(Board.of(terms.size)) or "",
    )
    return game.SerializeToString(), (top_bottom, left_right)
