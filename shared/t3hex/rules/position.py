"""`Position`, and the `Variant` interface that supplies its rules."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import NamedTuple

from t3hex.refusals import IllegalMove, Reason, Refusal, UnreadableMove, quoted
from t3hex.rules.board import SWAP, Board
from t3hex.rules.dice import Roll, leader
from t3hex.rules.offers import Offer, boards_in_words
from t3hex.rules.sides import SIDES, BySide, Side, replaced


class Variant(ABC):
    """One way to play Hex: who moves next, and which moves are legal."""

    name: str
    display_name: str
    side_names: BySide[str]
    offers: tuple[Offer, ...]
    chosen_sizes = range(0)
    """The boards on which people may also play with the clocks that the game's maker chooses."""
    default_size: int
    has_dice = False

    @abstractmethod
    def next_side(self, position: "Position") -> Side | None:
        """Who moves in this unfinished position; None while a roll is due."""

    @abstractmethod
    def objection(self, position: "Position", side: Side, move: str) -> IllegalMove | None:
        """Returns the variant's reason to forbid this empty cell or swap, or None if the move is legal.

        A variant may forbid only the guarded cell and the swap. It may allow the swap only as the second move.
        """

    def guarded_cell(self, board: Board) -> str | None:
        """The cell that only a winning move may take, if there is one."""
        return None

    def __repr__(self) -> str:
        return self.name.upper()

    def start(self, size: int | None = None) -> "Position":
        return Position(self, Board.of(self.default_size if size is None else size))

    def set_up(self, size: int, stones: BySide[Iterable[str]], to_move: Side) -> "Position":
        """A position that starts from each side's stones, with that side on turn. Nobody may swap in it."""
        if self.has_dice:
            raise Refusal(Reason.BAD_REQUEST, f"{self.display_name} starts only from an empty board.")
        board = Board.of(size)
        pieces = board.read_cells(stones[0]), board.read_cells(stones[1])
        if shared := next(board.named(pieces[0] & pieces[1]), None):
            raise IllegalMove(Reason.CELL_OCCUPIED, f"Both sides have a stone on {shared}.")
        return Start(pieces, to_move).position(self, board)

    def offer(self, size: int | None = None) -> Offer:
        size = self.default_size if size is None else size
        for offer in self.offers:
            if offer.size == size:
                return offer
        boards = boards_in_words(offer.size for offer in self.offers)
        raise Refusal(
            Reason.BOARD_NOT_OFFERED, f"{self.display_name} is played on {boards}, not {size} × {size}."
        )

    def side_named(self, name: str) -> Side:
        for side in SIDES:
            if self.side_names[side] == name.strip().lower():
                return side
        sides = " and ".join(self.side_names)
        raise Refusal(
            Reason.BAD_REQUEST, f"The sides in {self.display_name} are {sides}, not {quoted(name)}."
        )


class Start(NamedTuple):
    """The stones that a position was set up with, and the side that moves first from there."""

    pieces: BySide[int]
    to_move: Side

    def position(self, variant: Variant, board: Board) -> "Position":
        winner = next((side for side in SIDES if board.joins(self.pieces[side], side)), None)
        return Position(variant, board, self.pieces, winner=winner, start=self)


class Position(NamedTuple):
    """A game of Hex without players or clocks. Every step returns a new position.

    >>> from t3hex import T3
    >>> print(T3.start(3).play("b1", "swap", "c2"))
      a b c
    1 . . .
     2 O . X
      3 . . .
    """

    variant: Variant
    board: Board
    pieces: BySide[int] = (0, 0)
    moves: tuple[str, ...] = ()
    movers: tuple[Side, ...] = ()
    rolls: tuple[Roll, ...] = ()
    winner: Side | None = None
    start: Start | None = None
    """None in an ordinary game. `moves` are those played since the start."""

    @property
    def initial(self) -> "Position":
        """The position before the first of `moves`."""
        variant, board = self.variant, self.board
        return self.start.position(variant, board) if self.start else Position(variant, board)

    @property
    def stones(self) -> BySide[tuple[str, ...]]:
        """Each side's cells, in reading order."""
        return tuple(self.board.named(self.pieces[0])), tuple(self.board.named(self.pieces[1]))

    @property
    def size(self) -> int:
        return self.board.size

    @property
    def to_move(self) -> Side | None:
        """The side on turn. It is None once the game is won, and while a roll is due."""
        return self.variant.next_side(self) if self.winner is None else None

    @property
    def roll_due(self) -> bool:
        return self.winner is None and self.variant.next_side(self) is None

    @property
    def legal_moves(self) -> tuple[str, ...]:
        if (side := self.to_move) is None:
            return ()
        cells = tuple(self.board.named(self.open_cells(side)))
        return (*cells, SWAP) if self.may_swap(side) else cells

    def open_cells(self, side: Side) -> int:
        """The cells that the side on turn may take."""
        variant, board, barred = self.variant, self.board, self.pieces[0] | self.pieces[1]
        if (guarded := variant.guarded_cell(board)) and variant.objection(self, side, guarded):
            barred |= board.bits[guarded]
        return board.everywhere ^ barred

    def may_swap(self, side: Side) -> bool:
        return len(self.moves) == 1 and not self.variant.objection(self, side, SWAP)

    @property
    def chain(self) -> tuple[str, ...]:
        """A shortest winning chain; empty until there is one."""
        return () if self.winner is None else self.board.shortest_chain(self.pieces[self.winner], self.winner)

    @property
    def last_cell(self) -> str | None:
        """Where the last move put its piece."""
        if not self.moves:
            return None
        return self.board.mirrored(self.moves[-2]) if self.moves[-1] == SWAP else self.moves[-1]

    def owner(self, cell: str) -> Side | None:
        return next((side for side in SIDES if self.pieces[side] & self.board.bits[cell]), None)

    def wins(self, side: Side, move: str) -> bool:
        """Whether the move would complete a chain for the side."""
        return move != SWAP and self.board.joins(self.pieces[side] | self.board.bits[move], side)

    def play(self, *moves: str) -> "Position":
        """The position after these moves, each of which is checked."""
        position = self
        for text in moves:
            side = position.to_move
            if position.winner is not None:
                raise IllegalMove(Reason.GAME_OVER, "The game is over: a chain is complete.")
            if side is None:
                raise IllegalMove(Reason.NOT_YOUR_TURN, "The dice must be rolled before anyone moves.")
            position = position.after(side, position.checked(side, text))
        return position

    def roll(self, roll: Roll) -> "Position":
        """The position after the roll that is due: any tied throws, then the one that decides."""
        if not self.roll_due:
            raise IllegalMove(Reason.NOT_YOUR_TURN, "No roll is due.")
        decisive = [leader(throw) is not None for throw in roll]
        real = all(len(dice) == 2 and set(dice) <= {1, 2, 3, 4, 5, 6} for throw in roll for dice in throw)
        if decisive != [False] * (len(roll) - 1) + [True] or not real:
            raise UnreadableMove("A roll is throws of two dice each, from 1 to 6, all tied but the last.")
        return self.after_roll(roll)

    def replay(self, moves: Iterable[str], rolls: Iterable[Roll] = ()) -> "Position":
        """The position after these moves, with each roll made as it comes due."""
        position, rolls = self, iter(rolls)
        for move in (*moves, None):
            if position.roll_due and (roll := next(rolls, None)) is not None:
                position = position.roll(roll)
            position = position if move is None else position.play(move)
        return position

    def checked(self, side: Side, text: str) -> str:
        """Returns the normalised move, or raises if the side on turn may not play it."""
        bits, (some, others) = self.board.bits, self.pieces
        move = text if text in bits else self.board.read_move(text)
        if bits.get(move, 0) & (some | others):
            raise IllegalMove(Reason.CELL_OCCUPIED, f"{move} is already taken.")
        if objection := self.variant.objection(self, side, move):
            raise objection
        return move

    def after(self, side: Side, move: str) -> "Position":
        """Applies a move without checking it. The caller must know that it is legal."""
        variant, board, pieces, moves, movers, rolls, _, start = self
        if move == SWAP:
            pieces = replaced((0, 0), side, board.bits[board.mirrored(moves[-1])])
        elif side:
            pieces = pieces[0], pieces[1] | board.bits[move]
        else:
            pieces = pieces[0] | board.bits[move], pieces[1]
        winner = side if board.joins(pieces[side], side) else None
        return Position(variant, board, pieces, moves + (move,), movers + (side,), rolls, winner, start)  # noqa: RUF005

    def after_roll(self, roll: Roll) -> "Position":
        """Applies a roll without checking it. The caller must know that one is due."""
        return self._replace(rolls=(*self.rolls, roll))

    def __str__(self) -> str:
        marks = {Side.TOP_BOTTOM: "X", Side.LEFT_RIGHT: "O", None: "."}
        size, cells, width = self.size, self.board.cells, len(str(self.size))
        lines = [" " * width + " " + " ".join(cell[0] for cell in cells[:size])]
        for row in range(size):
            line = " ".join(marks[self.owner(cell)] for cell in cells[row * size : (row + 1) * size])
            lines.append(f"{' ' * row}{row + 1:>{width}} {line}")
        return "\n".join(lines)

    def __repr__(self) -> str:
        board = f"{self.size} × {self.size}{', set up' if self.start else ''}"
        return f"<{self.variant.display_name} {board}: {' '.join(self.moves) or 'no moves'}>"
