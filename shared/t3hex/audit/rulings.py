"""Replays a log through `decide`, and checks that each event is the one that the live server would write."""

from typing import assert_never

from t3hex.log.commands import Abort, ClaimTimeout, Command, Credit, Move, Resign, Start
from t3hex.log.decider import decide, evolve
from t3hex.log.events import Credited, Ended, EndReason, Event, Moved, Rolled, Started, Terms
from t3hex.log.state import State
from t3hex.records.limits import bad_record
from t3hex.refusals import Refusal
from t3hex.rules import dice


class Rulings:
    """Checks events in order. Without the `dice_secret` from the log's end, only the form of a roll is checked."""

    def __init__(self, dice_secret: bytes | None) -> None:
        self.state: State | None = None
        self._secret = dice_secret or b""
        self._rolls_known = dice_secret is not None
        self._due: tuple[Event, ...] = ()

    def check(self, event: Event) -> None:
        """Applies the next event, or raises a refusal that says why it is wrong."""
        state, due = self.state, self._due
        if not due:
            command = self._command_that_caused(event)
            try:
                due = decide(state, command, event.time, self._secret)
            except Refusal as refusal:
                raise bad_record(f"The referee refuses it ({refusal.reason}). {refusal.message}") from None
        if not due or due[0] != event:
            self._explain_mismatch(event, due[0] if due else None)
        self._due = due[1:]
        self.state = evolve(state, event)
        if isinstance(event, Ended):
            self._check_secret(self.state.terms, event.dice_secret)

    def require_complete(self) -> None:
        if self.state is None or self._due:
            raise bad_record("It is missing: the log is cut off.")

    def _command_that_caused(self, event: Event) -> Command:
        state = self.state
        if state is None:
            if not isinstance(event, Started):
                raise bad_record("A log must begin with the start of its game.")
            if dice.commitment(self._secret) != event.terms.dice_commitment:
                self._rolls_known = False  # The secret is wrong, which the last event's check reports.
            return Start(event.terms)
        if state.outcome is not None:
            raise bad_record("It comes after the end of the game.")
        if event.time < state.time:
            raise bad_record("Its time is earlier than that of the event before it.")
        match event:
            case Moved():
                return Move(event.side, state.next_ply, event.move)
            case Credited():
                return Credit(event.start, event.end)
            case Ended() if event.outcome.reason is EndReason.OPERATOR:
                return Abort()
            case Ended() if event.outcome.reason is EndReason.RESIGN and event.outcome.ended_by is not None:
                return Resign(event.outcome.ended_by)
            case Ended() if event.outcome.reason is EndReason.TIME:
                return ClaimTimeout()
            case Ended():
                raise bad_record("Nobody has resigned, and no move has completed a chain.")
            case Rolled():
                raise bad_record("No roll is due.")
            case Started():
                raise bad_record("The game has started already.")
            case _:
                assert_never(event)

    def _explain_mismatch(self, event: Event, due: Event | None) -> None:
        """Raises a refusal that says how `event` differs from `due`. A roll passes while the secret is unknown."""
        state = self.state
        assert state is not None, "`decide` gives back any start that it accepts"
        variant, mover = state.terms.variant, state.to_move
        overrun = 0 if mover is None else event.time - state.deadline(mover)
        if isinstance(event, Credited) and not self._due:
            raise bad_record(
                "It gives back time that was not the mover's to use, or that was given back before."
            )
        if due is None:
            raise bad_record(f"It ends the game on time, but the deadline was {-overrun / 1000} s away.")
        if due.time != event.time:
            raise bad_record("Its time is not that of the event that caused it.")
        match due, event:
            case Rolled(), Rolled() if not self._rolls_known:
                state.position.roll(event.roll)
            case Rolled(), Rolled():
                raise bad_record("These are not the throws that follow from the game's secret.")
            case Rolled(), _:
                raise bad_record("A roll is due before it.")
            case Ended(), Moved() if overrun > 0:
                raise bad_record(f"The move came {overrun / 1000} s after the deadline.")
            case Ended(), Ended() if due.outcome == event.outcome:
                pass  # They differ only in the secret, which is checked next.
            case Ended(), _:
                raise bad_record(f"The rules give another ending here. {due.outcome.describe(variant)}")
            case _:
                raise bad_record("The move is not spelt as a log spells it.")

    def _check_secret(self, terms: Terms, revealed: bytes) -> None:
        expected = dice.commitment(revealed) if terms.variant.has_dice else revealed
        if expected != terms.dice_commitment or (revealed and not terms.variant.has_dice):
            raise bad_record("Its dice secret is not the one that the first event commits to.")
        if terms.variant.has_dice and len(revealed) != dice.SECRET_BYTES:
            raise bad_record(f"Its dice secret is not {dice.SECRET_BYTES} bytes long.")
