"""One game's log in memory, with the state after each commit."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from google.protobuf.message import DecodeError

from t3hex.log import codec
from t3hex.log.decider import evolve
from t3hex.log.entries import NO_HASH, Entry, chained
from t3hex.log.events import Ended, Event
from t3hex.log.seals import LOG_SEAL, PrivateKey
from t3hex.log.state import State
from t3hex.refusals import Refusal
from t3hex.v1 import events_pb2


class Step(NamedTuple):
    """The entries that one command caused, which are committed together, and the state after them."""

    game_id: str
    first_number: int
    entries: tuple[Entry, ...]
    state: State

    @property
    def last_number(self) -> int:
        return self.first_number + len(self.entries) - 1


class GameLog:
    """A log that is assumed to be honest. Use `t3hex.audit` for one that may have been tampered with."""

    def __init__(self, game_id: str, entries: Iterable[Entry] = ()) -> None:
        self.game_id = game_id
        self._shed: list[Entry] = []
        self._steps: list[Step] = []
        self.state: State | None = None
        self.last_number = 0
        self.last_hash = NO_HASH
        self.over = False
        self.extend(entries)

    @property
    def steps(self) -> list[Step]:
        if self._shed:
            self._steps[:0], self._shed = GameLog(self.game_id, self._shed).steps, []
        return self._steps

    @property
    def last_step(self) -> Step:
        return self._steps[-1]

    @property
    def entries(self) -> list[Entry]:
        return [*self._shed, *(entry for step in self._steps for entry in step.entries)]

    def step_holding(self, number: int) -> Step:
        if (last := self._steps[-1]).first_number <= number:
            return last
        steps = self._steps if self._steps[0].first_number <= number else self.steps
        return next(step for step in reversed(steps) if step.first_number <= number)

    def step_of_ply(self, ply: int) -> Step:
        steps = self._steps if len(self._steps[0].state.position.moves) < ply else self.steps
        for step in steps:
            if len(step.state.position.moves) == ply:
                return step
        raise LookupError(f"ply {ply} has not been played")

    def shed(self, keep: int) -> None:
        """Frees all but the latest `keep` states, to save memory. They are replayed if they are needed again."""
        while len(self._steps) > keep:
            self._shed += self._steps.pop(0).entries

    def draft(self, events: Sequence[Event], key: PrivateKey) -> Step:
        """Builds the next step from these events, ready to store. The log changes only when `add` is called."""
        state, head, entries = self.state, self.last_hash, []
        for number, event in enumerate(events, self.last_number + 1):
            state = evolve(state, event)
            stored = codec.encode(self.game_id, number, event).SerializeToString()
            head = chained(head, stored)
            if isinstance(event, Ended):
                entries.append(Entry(stored, head, key.public.key_id, key.sign(LOG_SEAL + head)))
            else:
                entries.append(Entry(stored, head))
        assert state is not None
        return Step(self.game_id, self.last_number + 1, tuple(entries), state)

    def add(self, step: Step) -> None:
        """Adds a step that has been committed, unless it is here already."""
        if step.first_number == self.last_number + 1:
            self._steps.append(step)
            self.state, self.over = step.state, step.state.outcome is not None
            self.last_number, self.last_hash = step.last_number, step.entries[-1].hash

    def extend(self, entries: Iterable[Entry]) -> None:
        """Replays the entries that continue the hash chain, and skips the rest."""
        state, head = self.state, self.last_hash
        pending: list[Entry] = []
        for entry in entries:
            if entry.hash != chained(head, entry.event):
                continue
            try:
                state = evolve(state, codec.decode(events_pb2.Event.FromString(entry.event)))
            except (DecodeError, Refusal, LookupError, AssertionError):
                return  # A row has been tampered with. The caller finds the log shorter than it should be.
            head = entry.hash
            pending.append(entry)
            if state.settled:
                self.add(Step(self.game_id, self.last_number + 1, tuple(pending), state))
                pending = []
