"""Checkpoints: small summaries of all logs at one moment, which reveal later changes to those logs."""

import base64
import hashlib
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from t3hex.audit.sketch import ITEM_BYTES, Sketch
from t3hex.audit.tally import Mark, Tally
from t3hex.audit.verdicts import Finding
from t3hex.exports.lines import read_each
from t3hex.exports.statements import require_genuine
from t3hex.log.seals import PublicKey
from t3hex.refusals import Reason, Refusal

_ID_BYTES = 16
# An event is timed when its command arrives, so one from just before a checkpoint may be committed after it.
_COMMIT_MARGIN_MS = 60_000


class Change(NamedTuple):
    """`game_id` is empty for a change that cannot be pinned on one game."""

    game_id: str
    why: str


class Checkpoint(NamedTuple):
    """`digest` proves that nothing has changed. `sketch` names what has."""

    time: int
    games: int
    digest: bytes
    sketch: bytes

    @staticmethod
    def of(marks: Iterable[Mark], time: int) -> "Checkpoint":
        digest, sketch, games, last_game = hashlib.sha256(), Sketch(), 0, None
        for mark in marks:
            digest.update(mark.hash)
            sketch.toggle(_item(mark))
            games, last_game = games + (mark.game_id != last_game), mark.game_id
        return Checkpoint(time, games, digest.digest(), sketch.packed())

    @staticmethod
    def read(data: bytes, keys: Collection[PublicKey]) -> "Checkpoint":
        def build(fields: dict[str, Any]) -> Checkpoint:
            if fields["checkpoint"] != 1:
                raise Refusal(Reason.BAD_RECORD, "It is in a format that this t3hex does not read.")
            require_genuine(fields, keys)
            digest, sketch = bytes.fromhex(fields["digest"]), base64.b64decode(fields["sketch"])
            return Checkpoint(int(fields["time_ms"]), int(fields["games"]), digest, sketch)

        return read_each(data, "checkpoint", build)[-1]

    def fields(self) -> dict[str, Any]:
        sketch = base64.b64encode(self.sketch).decode()
        return {
            "checkpoint": 1,
            "time_ms": self.time,
            "games": self.games,
            "digest": self.digest.hex(),
            "sketch": sketch,
        }

    def changes_in(self, tally: Tally) -> Iterator[Change]:
        now = Checkpoint.of(tally.marks(self.time), self.time)
        if now.digest == self.digest:
            return
        items, named_all = Sketch(bytes(a ^ b for a, b in zip(now.sketch, self.sketch, strict=False))).drain()
        changes: dict[str, str] = {}
        late = set()
        for item in items:
            game_id = item[:_ID_BYTES].decode(errors="replace").rstrip()
            mark = next((mark for mark in tally.marks(self.time, game_id) if _item(mark) == item), None)
            if mark is None:
                changes[game_id] = _FATES[tally.finding(game_id)]
            elif mark.time > self.time - _COMMIT_MARGIN_MS:
                late.add(mark)
            else:
                changes.setdefault(game_id, "It was added, or ended, with a date before the checkpoint.")
        yield from (Change(*change) for change in sorted(changes.items()))
        on_time = (mark for mark in tally.marks(self.time) if mark not in late)
        if not named_all or (not changes and Checkpoint.of(on_time, self.time).digest != self.digest):
            counts = f"It counts {self.games:,} games, and {now.games:,} from that time are here."
            yield Change("", f"More games have changed since the checkpoint than it can name. {counts}")


_FATES = {
    None: "It was removed after the checkpoint.",
    Finding.SOUND: "It was replaced, or its void ruling was removed, after the checkpoint.",
    Finding.UNSEALED: "It was replaced, or its end was removed, after the checkpoint.",
    Finding.BROKEN: "It was sound at the checkpoint.",
}


def _item(mark: Mark) -> bytes:
    return (mark.game_id.encode()[:_ID_BYTES].ljust(_ID_BYTES) + mark.hash)[:ITEM_BYTES]
