"""Keeps Zen from advising on a position that is being played for rating, or on one that is nearly the same."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from t3hex.refusals import Reason, Refusal
from t3hex.rules import T3, Board, BySide, Position
from t3hex.v1.game_internal_pb2 import ListRatedPositionsRequest
from t3hex.v1.game_internal_pb2_grpc import GameInternalServiceStub
from t3hex_runtime.rpc.peers import Peer

_OPENING_PIECES = 3  # So few pieces are a common opening, which anyone may study.
_PLAYED_OPENING_PIECES = 5  # Two rated games often share this many.
_NEAR_MOVES = 2
_ADDED_FOR_A_PIECE = 3
_PAUSE_FACTOR = 3  # Reading the games takes a quarter of the time at most, however many ask.


class RatedPositions:
    def __init__(self, game: Peer) -> None:
        self._game = game
        self._list = GameInternalServiceStub(game.channel).ListRatedPositions
        self._one_at_a_time = asyncio.Lock()
        self._next_read = 0.0
        self._latest: dict[int, tuple[float, list[BySide[int]]]] = {}

    async def require_none_in_play(self, positions: Sequence[Position], *, rated: bool = False) -> None:
        """`positions` are one game's, in order. If that was `rated` itself, a longer opening is open."""
        if positions[-1].variant.has_dice:
            return
        for size, games in ({positions[-1].size: [list(positions)]} | smaller_games(positions)).items():
            live = await self._live(size)
            live = [each for each in live if not rated or _count(each) > _PLAYED_OPENING_PIECES]
            if any(any_in_play(game, live) for game in games):
                message = (
                    "A rated game in play has a position like this, so Zen gives no advice. Try again later."
                )
                raise Refusal(Reason.POSITION_IN_PLAY, message)

    async def _live(self, size: int) -> list[BySide[int]]:
        """Comes from a read that begins after this call. Callers who wait together share one."""
        asked = time.monotonic()
        async with self._one_at_a_time:
            if size not in self._latest or self._latest[size][0] < asked:
                await asyncio.sleep(self._next_read - time.monotonic())
                began = time.monotonic()
                live = await self._game.call(self._list, ListRatedPositionsRequest(size=size))
                self._next_read = time.monotonic() + min(_PAUSE_FACTOR * (time.monotonic() - began), 1)
                self._latest[size] = began, list(zip(live.top_bottom, live.left_right, strict=True))
            return self._latest[size][1]


def smaller_games(positions: Sequence[Position]) -> dict[int, list[list[Position]]]:
    """Finds the smaller boards that stones wall in, by filling at least half of the cells next to them.

    Returns the games within those walls, by size. An operator may rate any board that people can choose.
    """
    board, games = positions[-1].board, defaultdict(list)
    for small in range(T3.chosen_sizes[0], board.size):
        for top, left in product(range(board.size - small + 1), repeat=2):
            shifts = [(top + line) * board.size + left for line in range(small)]
            wall = _square(board, top - 1, left - 1, small + 2) ^ _square(board, top, left, small)
            if walled := [each for each in positions if _is_half_filled(each, wall)]:
                games[small].append([_cropped(each, small, shifts) for each in walled])
    return games


def _square(board: Board, top: int, left: int, width: int) -> int:
    """The cells of a square, as far as it lies on the board."""
    rows, columns = (range(max(start, 0), min(start + width, board.size)) for start in (top, left))
    return sum((1 << len(columns)) - 1 << row * board.size + columns.start for row in rows)


def _is_half_filled(position: Position, cells: int) -> bool:
    return 2 * ((position.pieces[0] | position.pieces[1]) & cells).bit_count() >= cells.bit_count()


def _cropped(position: Position, size: int, shifts: Sequence[int]) -> Position:
    """`shifts` has the first cell of each row that is kept."""
    first, second = (
        sum((cells >> shift & (1 << size) - 1) << line * size for line, shift in enumerate(shifts))
        for cells in position.pieces
    )
    return Position(T3, Board.of(size), (first, second))


def any_in_play(positions: Sequence[Position], live: Iterable[BySide[int]]) -> bool:
    """Whether any of one game's positions is near any of the live ones, whatever the order of the moves."""
    asked = [
        list(_forms(position.board, position.pieces))
        for position in positions
        if _count(position.pieces) > _OPENING_PIECES
    ]
    by_form = list(zip(*asked, strict=True))
    return any(
        _is_near(each, pieces)
        for pieces in live
        if _count(pieces) > _OPENING_PIECES
        for forms in by_form
        if _beyond(pieces, forms[-1]) <= _NEAR_MOVES  # What the last position lacks, the earlier ones do too.
        for each in forms
    )


def _is_near(asked: BySide[int], live: BySide[int]) -> bool:
    """The longer a game is, the less likely another is to resemble it by chance, so the more may differ."""
    past_opening, added = _count(live) - _OPENING_PIECES, _beyond(asked, live)
    if missing := _beyond(live, asked):
        return missing <= min(_NEAR_MOVES, (past_opening - 1) // 2) and added <= _NEAR_MOVES
    return added <= _ADDED_FOR_A_PIECE * past_opening


def _forms(board: Board, pieces: BySide[int]) -> Iterator[BySide[int]]:
    """The position, turned by half, and each of those mirrored with the sides exchanged."""

    def mirrored(cells: int) -> int:
        return sum(board.bits[board.mirrored(cell)] for cell in board.named(cells))

    def turned(cells: int) -> int:
        return int(f"{cells:0{len(board.cells)}b}"[::-1], 2)

    for first, second in (pieces, (mirrored(pieces[1]), mirrored(pieces[0]))):
        yield first, second
        yield turned(first), turned(second)


def _count(pieces: BySide[int]) -> int:
    return (pieces[0] | pieces[1]).bit_count()


def _beyond(pieces: BySide[int], others: BySide[int]) -> int:
    """How many of the first position's pieces the second lacks."""
    return (pieces[0] & ~others[0]).bit_count() + (pieces[1] & ~others[1]).bit_count()
