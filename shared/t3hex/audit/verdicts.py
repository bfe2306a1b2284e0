"""Checks one log: its numbering, hash chain and seal, and then each event against the referee."""

from collections.abc import Collection, Sequence
from enum import StrEnum
from hashlib import sha256
from typing import NamedTuple

from google.protobuf.message import DecodeError

from t3hex.audit.rulings import Rulings
from t3hex.exports.voids import signed_bytes
from t3hex.ledger.entries import SEAL, LedgerEntry
from t3hex.ledger.proofs import Proof
from t3hex.log import codec
from t3hex.log.entries import NO_HASH, Entry
from t3hex.log.events import Ended
from t3hex.log.seals import LOG_SEAL, PublicKey, require_signed
from t3hex.log.state import State
from t3hex.records.limits import bad_record
from t3hex.refusals import Refusal, quoted
from t3hex.times import instant
from t3hex.v1 import events_pb2
from t3hex.v1.game_pb2 import Receipt


class Finding(StrEnum):
    SOUND = "sound"
    UNSEALED = "unsealed"
    """Sound so far, but with no end: the game is in play, or the log was cut off."""
    BROKEN = "broken"


class Verdict(NamedTuple):
    """`event_number` is the first bad event of a broken log, and the last event of any other."""

    game_id: str
    finding: Finding
    event_number: int
    why: str = ""
    state: State | None = None
    void: events_pb2.VoidRuling | None = None
    ledger_index: int | None = None

    def __str__(self) -> str:
        if self.finding is Finding.BROKEN:
            return f"BROKEN at event {self.event_number}. {self.why}"
        if self.state is None or self.state.outcome is None:
            return f"sound so far ({self.event_number} events), but not sealed. {self.why}"
        result = self.state.outcome.describe(self.state.terms.variant)
        voided = f" An operator has voided it: {self.void.reason}" if self.void else ""
        entered = (
            "" if self.ledger_index is None else f" Its seal is entry {self.ledger_index} of the ledger."
        )
        return f"sound ({self.event_number} events). {result}{entered}{voided}"


def audit_log(
    game_id: str,
    entries: Sequence[Entry],
    keys: Collection[PublicKey] | None,
    receipts: Collection[Receipt] = (),
    void: events_pb2.VoidRuling | None = None,
) -> Verdict:
    """Audits one log and any ruling on it, against the keys and any receipts. No signature is checked without keys."""
    rulings = Rulings(_revealed_secret(entries))
    promised: dict[int, set[bytes]] = {}
    for receipt in receipts:
        if receipt.game_id == game_id:
            promised.setdefault(receipt.event_number, set()).add(receipt.hash)
    head, number, parse = NO_HASH, 0, events_pb2.Event.FromString
    try:
        for number, (stored, hash, key_id, signature) in enumerate(entries, 1):
            message = parse(stored)
            if message.number != number or message.game_id != game_id:
                raise _misplaced(message, game_id, number)
            if hash != (head := sha256(head + stored).digest()):
                raise bad_record("Its hash does not match its bytes and the event before it.")
            event = codec.decode(message)
            rulings.check(event)
            if isinstance(event, Ended):
                _check_seal(key_id, signature, head, keys)
            elif key_id or signature:
                raise bad_record("It is sealed, but does not end the game.")
            if promised and promised.pop(number, {head}) != {head}:
                raise bad_record(
                    "Its hash is not the one on the receipt: the log was rewritten at or before it."
                )
        number += 1
        rulings.require_complete()
        if promised:
            raise bad_record(f"It is missing, though there is a receipt for event {max(promised)}.")
        if void is not None:
            _check_void(void, game_id, head, rulings.state, keys)
    except DecodeError:
        return Verdict(game_id, Finding.BROKEN, number, "Its bytes are not an event.")
    except Refusal as refusal:
        return Verdict(game_id, Finding.BROKEN, number, refusal.message)
    state = rulings.state
    if state is not None and state.outcome is not None:
        return Verdict(game_id, Finding.SOUND, len(entries), "", state, void)
    why = f"The game is still in play, or the log is cut off before event {number}."
    return Verdict(game_id, Finding.UNSEALED, len(entries), why, state)


def with_proof(
    verdict: Verdict, entries: Sequence[Entry], proof: Proof, keys: Collection[PublicKey] | None
) -> Verdict:
    """Adds the check that a sound log's seal is in the ledger."""
    if verdict.state is None:
        return verdict
    try:
        proof.checked(keys)
        if proof.entry.encode() != bytes(
            LedgerEntry(SEAL, verdict.game_id, verdict.state.time, entries[-1].hash.hex())
        ):
            raise bad_record("The ledger has another end of the game.")
    except Refusal as refusal:
        why = f"A proof follows the log, and fails. {refusal.message}"
        return Verdict(verdict.game_id, Finding.BROKEN, len(entries) + 1, why)
    return verdict._replace(ledger_index=proof.position)


def _revealed_secret(entries: Sequence[Entry]) -> bytes | None:
    """Reads the dice secret from the last entry in advance, so that a false roll is reported at its own event."""
    try:
        last = events_pb2.Event.FromString(entries[-1].event) if entries else None
    except DecodeError:
        return None
    return last.ended.dice_secret if last and last.HasField("ended") else None


def _misplaced(message: events_pb2.Event, game_id: str, number: int) -> Refusal:
    if message.game_id != game_id:
        return bad_record(f"It belongs to another game, {quoted(message.game_id)}.")
    if message.number < number:
        return bad_record(f"Event {message.number} stands in its place, repeated or out of order.")
    return bad_record(f"It is missing or out of order: event {message.number} stands in its place.")


def _check_seal(key_id: str, signature: bytes, head: bytes, keys: Collection[PublicKey] | None) -> None:
    if not key_id:
        raise bad_record("It ends the game, but has no seal.")
    if keys is not None:
        require_signed(LOG_SEAL + head, key_id, signature, keys)


def _check_void(
    void: events_pb2.VoidRuling,
    game_id: str,
    head: bytes,
    state: State | None,
    keys: Collection[PublicKey] | None,
) -> None:
    if (void.game_id, void.last_hash) != (game_id, head):
        raise bad_record("The void ruling that follows the log is about another log.")
    if state is None or state.outcome is None or instant(void.time) < state.time:
        raise bad_record("The void ruling that follows the log does not come after the game's end.")
    try:
        if keys is not None:
            require_signed(signed_bytes(void), void.seal.key_id, void.seal.signature, keys)
    except Refusal as refusal:
        raise bad_record(f"A void ruling follows the log. {refusal.message}") from None
