"""Logs as JSON lines: each event in readable fields, beside the exact bytes that were hashed."""

import base64
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from google.protobuf import json_format
from google.protobuf.message import DecodeError

from t3hex.exports import manifests, tournaments, voids
from t3hex.exports.lines import MAX_BYTES, Line, json_lines
from t3hex.ledger import proofs
from t3hex.ledger.proofs import Proof
from t3hex.log.entries import Entry
from t3hex.records.decoding import decode_text
from t3hex.refusals import Reason, Refusal, quoted
from t3hex.v1.events_pb2 import Event, VoidRuling

_LOG_FIELD = re.compile(r'"(bytes|hash|manifest|game_id|tournament_id)"\s*:')


class Flaw(NamedTuple):
    event_number: int
    why: str


@dataclass
class FiledLog:
    """One game's log as read from a file. `flaw` is its first line that is unreadable or contradicts its bytes."""

    entries: list[Entry] = field(default_factory=list)
    void: VoidRuling | None = None
    proof: Proof | None = None
    flaw: Flaw | None = None
    length: int = 0
    game_ids: Counter[str] = field(default_factory=Counter)

    @property
    def game_id(self) -> str:
        """The id that most events carry, so that the audit blames a stray event and not the rest."""
        return self.game_ids.most_common(1)[0][0] if self.game_ids else ""


def write_log(entries: Iterable[Entry], void: VoidRuling | None = None, proof: Proof | None = None) -> str:
    events = "".join(json.dumps(_fields(entry)) + "\n" for entry in entries)
    return (
        events
        + (voids.write_void(void) if void else "")
        + (json.dumps(proof.fields()) + "\n" if proof else "")
    )


def looks_like_log(head: bytes) -> bool:
    return _LOG_FIELD.search(decode_text(head[:8192])) is not None


def read_logs(chunks: Iterable[bytes]) -> Iterator[FiledLog | dict[str, Any]]:
    """Yields each log in a file, and the fields of each line that is a manifest or a tournament, in order."""
    log = FiledLog()
    for line in json_lines(chunks):
        if line.fields and line.fields.keys() & {voids.KIND, proofs.KIND}:
            _attach(log, line.number, line.fields)
            continue
        stands_alone = bool(line.fields and line.fields.keys() & {manifests.KIND, tournaments.KIND})
        entry = _entry_in(line)
        true_fields = _fields(entry) if entry else {}
        if log.length and (stands_alone or _begins_another(log, true_fields)):
            yield log
            log = FiledLog()
        if line.fields and stands_alone:
            yield line.fields
        else:
            _add(log, line, entry, true_fields)
    if log.length:
        yield log


def _fields(entry: Entry) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    # A damaged row is exported all the same, for the audit to find.
    with suppress(DecodeError, json_format.Error, ValueError):
        fields = json_format.MessageToDict(Event.FromString(entry.event), preserving_proto_field_name=True)
    fields |= {"bytes": base64.b64encode(entry.event).decode(), "hash": entry.hash.hex()}
    if entry.key_id or entry.signature:
        fields |= {"key_id": entry.key_id, "signature": base64.b64encode(entry.signature).decode()}
    return fields


def _entry_in(line: Line) -> Entry | None:
    fields = line.fields or {}
    try:
        signature = base64.b64decode(fields.get("signature", ""))
        return Entry(
            base64.b64decode(fields["bytes"]),
            bytes.fromhex(fields["hash"]),
            str(fields.get("key_id", "")),
            signature,
        )
    except (KeyError, TypeError, ValueError):
        return None


def _begins_another(log: FiledLog, fields: dict[str, Any]) -> bool:
    if not log.game_ids or fields.get("game_id", log.game_id) == log.game_id:
        return False
    return fields.get("number") == 1 or bool(log.entries[-1].key_id)


def _add(log: FiledLog, line: Line, entry: Entry | None, true_fields: dict[str, Any]) -> None:
    log.length += line.length
    if log.length > MAX_BYTES:
        raise Refusal(Reason.BAD_RECORD, f"The game at line {line.number} is over 1 MiB long.")
    number = len(log.entries) + 1
    if entry is None or line.fields is None:
        log.flaw = log.flaw or Flaw(
            number, f"Line {line.number} is not an event in JSON, with its bytes and hash."
        )
        return
    log.entries.append(entry)
    if "game_id" in true_fields:
        log.game_ids[true_fields["game_id"]] += 1
    for name in sorted(line.fields.keys() | true_fields.keys()):
        if _as_json(line.fields, name) != _as_json(true_fields, name):
            log.flaw = log.flaw or Flaw(
                number, f"On line {line.number}, {quoted(name)} is not what the bytes hold."
            )


def _attach(log: FiledLog, line_number: int, fields: dict[str, Any]) -> None:
    """Adds one of the lines that may follow a log."""
    read: VoidRuling | Proof | None
    if voids.KIND in fields:
        name, repeated = "void ruling", log.void is not None
        log.void = read = voids.void_in(fields)
    else:
        name, repeated = "proof", log.proof is not None
        log.proof = read = Proof.of(fields)
    if not log.length:
        raise Refusal(Reason.BAD_RECORD, f"The {name} on line {line_number} follows no log.")
    if read is None or repeated:
        why = f"is a second {name}" if repeated else f"is not a {name} with the right fields"
        log.flaw = log.flaw or Flaw(len(log.entries) + 1, f"Line {line_number} {why}.")


def _as_json(fields: dict[str, Any], name: str) -> str | None:
    """Returns a field as JSON text, for comparing: Python treats `true` and `1` as equal."""
    return json.dumps(fields[name], sort_keys=True) if name in fields else None
