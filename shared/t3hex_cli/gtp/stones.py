"""A board as GTP sees it: either colour may play at any time, which is how positions are set up."""

from typing import NamedTuple

from t3hex.records.referee import SWAP_SIDES, SWAPS
from t3hex.refusals import IllegalMove, Reason
from t3hex.rules import T3, Board, Position, Side


class Play(NamedTuple):
    side: Side
    move: str
    """A cell, or the swap under the name that it came with."""


class Stones(NamedTuple):
    board: Board
    history: tuple[Play, ...] = ()

    def play(self, side: Side, move: str) -> "Stones":
        if move in SWAPS and not self.may_swap(side):
            raise IllegalMove(Reason.SWAP_NOT_ALLOWED, "Only white may swap, and only as the second move.")
        if any(move == stone.move for stone in self._on_the_board(side)):
            raise IllegalMove(Reason.CELL_OCCUPIED, f"{move} is already taken.")
        return self._replace(history=(*self.history, Play(side, move)))

    def undo(self) -> "Stones":
        return self._replace(history=self.history[:-1])

    def may_swap(self, side: Side) -> bool:
        return side is Side.LEFT_RIGHT and [play.side for play in self.history] == [Side.TOP_BOTTOM]

    @property
    def position(self) -> Position:
        """The stones as they lie. Its `to_move` means nothing."""
        return _position(self.board, self._on_the_board(Side.TOP_BOTTOM))

    def facing(self, side: Side) -> tuple[Position, bool]:
        """A position that has this side's choice to make, and whether it is the mirror image.

        The rules tell who is on turn from the number of moves. Where that gives the other side, exchanging
        both the colours and the columns and rows gives the same game with the right side to move.
        """
        stones = self._on_the_board(side)
        mirrored = len(stones) % 2 != side
        return _position(self.board, [self._mirror(s) for s in stones] if mirrored else stones), mirrored

    def _on_the_board(self, next_side: Side) -> list[Play]:
        if len(self.history) < 2 or self.history[1].move not in SWAPS:
            return list(self.history)
        first, swap, *rest = self.history
        # Older programs say swap-pieces but leave the stone in place. White then moves again, which reveals it.
        stays = swap.move == SWAP_SIDES or (rest[0].side if rest else next_side) is Side.LEFT_RIGHT
        return [first if stays else self._mirror(first), *rest]

    def _mirror(self, stone: Play) -> Play:
        return Play(stone.side.other, self.board.mirrored(stone.move))


def _position(board: Board, stones: list[Play]) -> Position:
    position = T3.start(board.size)
    for side, cell in stones:
        winner = position.winner
        position = position.after(side, cell)
        position = position if winner is None else position._replace(winner=winner)
    return position
