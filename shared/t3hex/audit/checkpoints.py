"""An operator's checkpoint: a small summary of all logs at one moment, which reveals later changes to them."""

import hashlib
import heapq
from collections.abc import Collection, Container, Iterator
from typing import Any, NamedTuple

from t3hex.audit.tally import Mark, Tally
from t3hex.exports.lines import read_each
from t3hex.exports.statements import require_genuine
from t3hex.ledger.notes import TreeHead
from t3hex.log.seals import PublicKey
from t3hex.refusals import Reason, Refusal

# An event is timed when its command arrives, so one from just before a checkpoint may be committed after it.
_COMMIT_MARGIN_MS = 60_000
_MOST_LATE = 8


class Change(NamedTuple):
    """`game_id` is empty for a change that cannot be pinned on one game."""

    game_id: str
    why: str


class Checkpoint(NamedTuple):
    """`ledger` is the ledger's own checkpoint at that moment. Release 1.0.0 wrote none, so there `digest` is used."""

    time: int
    games: int
    digest: bytes
    ledger: TreeHead | None

    @staticmethod
    def of(tally: Tally, time: int, leaving_out: Container[Mark] = ()) -> "Checkpoint":
        digest, games, last_game = hashlib.sha256(), 0, None
        for mark in tally.marks(time):
            if mark not in leaving_out:
                digest.update(mark.hash)
                games, last_game = games + (mark.game_id != last_game), mark.game_id
        return Checkpoint(time, games, digest.digest(), tally.ledger.head)

    @staticmethod
    def read(data: bytes, keys: Collection[PublicKey]) -> "Checkpoint":
        def build(fields: dict[str, Any]) -> Checkpoint:
            if fields["checkpoint"] != 1:
                raise Refusal(Reason.BAD_RECORD, "It is in a format that this t3hex does not read.")
            require_genuine(fields, keys)
            ledger = TreeHead.read(fields["ledger"], None) if "ledger" in fields else None
            return Checkpoint(
                int(fields["time_ms"]), int(fields["games"]), bytes.fromhex(fields["digest"]), ledger
            )

        return read_each(data, "checkpoint", build)[-1]

    def fields(self) -> dict[str, Any]:
        fields = {"checkpoint": 1, "time_ms": self.time, "games": self.games, "digest": self.digest.hex()}
        return fields | ({"ledger": self.ledger.note} if self.ledger else {})

    def changes_in(self, tally: Tally) -> Iterator[Change]:
        """The changes that comparing the logs with the ledger does not show."""
        head = tally.ledger.head
        if self.ledger and head and self.ledger.origin == head.origin:
            if not tally.ledger.extends(self.ledger):
                yield Change(
                    "", f"The ledger does not begin with its {self.ledger.size:,} entries at the checkpoint."
                )
            elif not self._digest_holds(tally):
                for game_id in tally.backdated(self.ledger.size, self.time - _COMMIT_MARGIN_MS):
                    yield Change(game_id, "It was added, or ended, with a date before the checkpoint.")
        elif not self._digest_holds(tally):
            counts = f"It counts {self.games:,}, and {Checkpoint.of(tally, self.time).games:,} from that time are here."
            yield Change("", f"Games have changed since the checkpoint. {counts}")

    def _digest_holds(self, tally: Tally) -> bool:
        """It may hold only without the last few marks."""
        recent = (mark for mark in tally.marks(self.time) if mark.time > self.time - _COMMIT_MARGIN_MS)
        last = heapq.nlargest(_MOST_LATE, recent, key=lambda mark: mark.time)
        return any(
            Checkpoint.of(tally, self.time, last[:late]).digest == self.digest
            for late in range(len(last) + 1)
        )
