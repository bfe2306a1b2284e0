"""Checks the moves of any record format against the rules, and builds a `Record`."""

import re
from collections.abc import Mapping

from t3hex.log.events import EndReason, Outcome
from t3hex.records.limits import bad_record
from t3hex.records.record import Record
from t3hex.refusals import Reason, Refusal
from t3hex.rules import SWAP, VARIANTS, Side, Throw, Variant
from t3hex.rules.board import SIZES
from t3hex.rules.dice import leader
from t3hex.rules.position import Start
from t3hex.rules.sides import SIDES, replaced

SWAP_PIECES = "swap-pieces"
SWAP_SIDES = "swap-sides"
SWAPS = (SWAP, SWAP_PIECES, SWAP_SIDES)
CONCESSIONS = {"resign": EndReason.RESIGN, "resigns": EndReason.RESIGN, "forfeit": EndReason.TIME}
OTHER_RULES = re.compile(r"\bmis[eè]re\b|\b(?:reverse|dark) hex\b", re.IGNORECASE)
# These are ordinary words too, so they count only as the whole value of a field.
OTHER_GAMES = re.compile(rf"{OTHER_RULES.pattern}|\A(?:rex|y|havannah|twixt|go|chess)\Z", re.IGNORECASE)
COLOURS = {
    names[side]: side
    for names in [("b", "w"), ("black", "white"), *(variant.side_names for variant in VARIANTS.values())]
    for side in SIDES
}


class Referee:
    """Builds one record. A "colour" is the side that the file names, which `swap-sides` exchanges with ours."""

    def __init__(self, variant: Variant, columns: int | None, rows: int | None = None) -> None:
        if columns is None and not variant.has_dice:
            raise bad_record("The record does not state its board size. Give --size.")
        size = variant.default_size if columns is None else columns
        if rows not in (None, size):
            raise bad_record(f"The board is {size} × {rows}, and only boards with equal sides can be read.")
        sizes = [variant.default_size] if variant.has_dice else SIZES
        if size not in sizes:
            allowed = f"{sizes[0]}" if variant.has_dice else f"from {sizes[0]} to {sizes[-1]}"
            raise bad_record(f"A {variant.display_name} board is {allowed} cells wide, not {size}.")
        self.position = variant.start(size)
        self._mirrored = False
        self._throws: list[Throw] = []
        self._conceded: Outcome | None = None
        self._declared: Outcome | None = None
        self._played = 0
        self._turn_is_open = not variant.has_dice

    @property
    def place(self) -> str:
        return f"move {self._played + 1}"

    @property
    def played_out(self) -> bool:
        """Whether the moves themselves end the game, by a chain or a concession."""
        return self.position.winner is not None or self._conceded is not None

    @property
    def over(self) -> bool:
        return self.played_out or self._declared is not None

    def side(self, colour: Side) -> Side:
        return colour.other if self._mirrored else colour

    def throw(self, throw: Throw) -> None:
        self._throws.append(throw)
        if leader(throw) is not None or not self.position.roll_due:
            self.position = self.position.roll(tuple(self._throws))
            self._throws.clear()

    def edit(self, stones: Mapping[str, Side | None], turn: Side | None = None) -> None:
        """Sets or clears cells, and gives a colour the turn. If that changes anything, the record starts here.

        After set-up stones with no stated turn, either colour may make the next move.
        """
        position, board = self.position, self.position.board
        pieces = position.pieces
        for text, colour in stones.items():
            bit = board.read_cells([text])
            bit = board.bits[board.mirrored(board.read_move(text))] if self._mirrored else bit
            pieces = pieces[0] & ~bit, pieces[1] & ~bit
            if colour is not None:
                pieces = replaced(pieces, self.side(colour), pieces[self.side(colour)] | bit)
        moved = pieces != position.pieces
        on_turn = position.variant.next_side(position)
        to_move = on_turn if turn is None else self.side(turn)
        self._turn_is_open = turn is None and (moved or self._turn_is_open)
        if not moved and (to_move is on_turn or self.over):
            return
        if position.variant.has_dice or to_move is None:
            raise bad_record(
                f"{position.variant.display_name} has no set-up stones, and its dice give the turn."
            )
        if self._conceded:
            raise Refusal(Reason.GAME_OVER, "Stones are set up after a player has given up.")
        if any(pieces) or to_move is Side.LEFT_RIGHT:
            self.position = Start(pieces, to_move).position(position.variant, board)
        else:
            self.position = position.variant.start(board.size)

    def play(self, word: str, colour: Side | None = None) -> None:
        """Plays a lower-case cell, swap or concession. If a colour is given, it must be on turn."""
        side = None if colour is None else self.side(colour)
        if word in CONCESSIONS:
            self._concede(CONCESSIONS[word], self.position.to_move if side is None else side)
            return
        if word in ("", "pass"):
            raise bad_record("Nobody passes in Hex.")
        if self._conceded or self._declared:
            raise Refusal(Reason.GAME_OVER, "The game is over: a player has given up.")
        if self._turn_is_open:
            self.edit({}, colour)
        position, self._turn_is_open = self.position, False
        if side is not None and position.to_move is side.other:
            raise Refusal(Reason.NOT_YOUR_TURN, "This player moves out of turn.")
        if word in SWAPS and position.start:
            raise Refusal(Reason.SWAP_NOT_ALLOWED, "A swap needs a game that Black opens on an empty board.")
        if self._mirrored and word in position.board.bits:
            word = position.board.mirrored(word)
        self.position = position.play(SWAP if word in SWAPS else word)
        self._mirrored |= word == SWAP_SIDES
        self._played += 1

    def declare(self, winner: Side, reason: EndReason | None) -> None:
        """Applies the file's stated result. A concession among the moves takes precedence."""
        if self._conceded:
            if winner is not self._conceded.ended_by:
                self._conceded = self._conceded._replace(winner=winner)
        elif self._declared and self._declared.winner is not winner:
            raise bad_record("The record states two results, with different winners.")
        else:
            self._declared = Outcome(winner, reason, winner.other if reason else None)

    def abort(self, reason: EndReason | None) -> None:
        """Applies a void result. Only a side that has not begun can have caused it, by resigning or on time."""
        side = self.position.to_move
        if reason in CONCESSIONS.values() and side is not None and not self._has_begun(side):
            self._declared = self._declared or Outcome(None, reason, side)
        elif not self._declared:
            self._declared = Outcome(None, reason if reason is EndReason.OPERATOR else None, None)

    def record(self) -> Record:
        position = self.position
        if self._throws:
            raise bad_record("The last throw is a tie, and no throw follows to decide it.")
        if (winner := position.winner) is not None:
            return Record(position, outcome=Outcome(winner, EndReason.CHAIN, winner, position.chain))
        return Record(position, outcome=self._conceded or self._declared)

    def _has_begun(self, side: Side) -> bool:
        return side in self.position.movers or any(self.position.initial.pieces)

    def _concede(self, reason: EndReason, side: Side | None) -> None:
        if self.over:
            return
        if side is None:
            raise bad_record("Nobody is on turn, so say which side gave up.")
        self._conceded = Outcome(side.other if self._has_begun(side) else None, reason, side)
