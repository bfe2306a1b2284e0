"""Checks the moves of any record format against the rules, and builds a `Record`."""

from t3hex.log.events import EndReason, Outcome
from t3hex.records.limits import bad_record
from t3hex.records.record import Record
from t3hex.refusals import Reason, Refusal
from t3hex.rules import SWAP, Side, Throw, Variant
from t3hex.rules.board import SIZES
from t3hex.rules.dice import leader

SWAP_PIECES = "swap-pieces"
SWAP_SIDES = "swap-sides"
SWAPS = (SWAP, SWAP_PIECES, SWAP_SIDES)
CONCESSIONS = {"resign": EndReason.RESIGN, "resigns": EndReason.RESIGN, "forfeit": EndReason.TIME}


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

    @property
    def place(self) -> str:
        return f"move {len(self.position.moves) + 1}"

    @property
    def over(self) -> bool:
        return self.position.winner is not None or self._conceded is not None

    def side(self, colour: Side) -> Side:
        return colour.other if self._mirrored else colour

    def throw(self, throw: Throw) -> None:
        self._throws.append(throw)
        if leader(throw) is not None or not self.position.roll_due:
            self.position = self.position.roll(tuple(self._throws))
            self._throws.clear()

    def play(self, word: str, colour: Side | None = None) -> None:
        """Plays a lower-case cell, swap or concession. If a colour is given, it must be on turn."""
        position, side = self.position, None if colour is None else self.side(colour)
        if word in CONCESSIONS:
            self._concede(CONCESSIONS[word], position.to_move if side is None else side)
            return
        if word in ("", "pass"):
            raise bad_record("Nobody passes in Hex.")
        if self._conceded:
            raise Refusal(Reason.GAME_OVER, "The game is over: a player has given up.")
        if side is not None and position.to_move is side.other:
            if not position.moves and not position.rolls:
                raise bad_record("White moves first in this record, and in our games Black does.")
            raise Refusal(Reason.NOT_YOUR_TURN, "This player moves out of turn.")
        if self._mirrored and word in position.board.bits:
            word = position.board.mirrored(word)
        self.position = position.play(SWAP if word in SWAPS else word)
        self._mirrored |= word == SWAP_SIDES

    def declare(self, winner: Side | None, reason: EndReason) -> None:
        """Applies the file's stated result; None means void. A concession among the moves takes precedence."""
        position = self.position
        if self._conceded:
            if winner is not self._conceded.ended_by:
                self._conceded = self._conceded._replace(winner=winner)
        elif winner is not None:
            self._conceded = Outcome(winner, reason, winner.other)
        elif position.to_move not in position.movers and position.to_move is not None:
            self._concede(reason, position.to_move)

    def record(self) -> Record:
        position = self.position
        if self._throws:
            raise bad_record("The last throw is a tie, and no throw follows to decide it.")
        if (winner := position.winner) is not None:
            return Record(position, outcome=Outcome(winner, EndReason.CHAIN, winner, position.chain))
        return Record(position, outcome=self._conceded)

    def _concede(self, reason: EndReason, side: Side | None) -> None:
        if self.over:
            return
        if side is None:
            raise bad_record("Nobody is on turn, so say which side gave up.")
        self._conceded = Outcome(side.other if side in self.position.movers else None, reason, side)
