"""Verifies an exported file as docs/log-format.md says to. It imports nothing of t3hex, so it tests the page."""

import json
from base64 import b64decode, b64encode
from hashlib import sha256
from itertools import groupby

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from .referee import Referee
from .wire import Unsound, decode, require, spell

SEALED, UNSEALED, UNSOUND = "sealed", "sound so far", "unsound"
UNREADABLE = (LookupError, StopIteration, TypeError, ValueError, OverflowError)


def object_of(pairs):
    require(len(dict(pairs)) == len(pairs), "no name comes twice")
    return dict(pairs)


def bytes_of(text):
    require(b64encode(data := b64decode(text)).decode() == text, "base64 is spelt the standard way")
    return data


def lines_of(text):
    return [json.loads(line, object_pairs_hook=object_of) for line in text.splitlines() if line.strip()]


def read_keys(text):
    keys = {line["key_id"]: bytes.fromhex(line["ed25519"]) for line in lines_of(text)}
    require(all(sha256(key).hexdigest()[:16] == name for name, key in keys.items()), "an id names its key")
    return keys


def check_signature(line, message, keys):
    require(line.get("key_id") in keys, "the key is known")
    try:
        signature = bytes_of(line["signature"])
        Ed25519PublicKey.from_public_bytes(keys[line["key_id"]]).verify(signature, message)
    except InvalidSignature:
        raise Unsound("the signature is right") from None


def time_of(event):
    return event["time"] or 0


def check_log(lines, keys, receipts):
    """Returns whether the log is sealed."""
    if "proof" in lines[-1]:
        check_proof(lines[-1], lines := lines[:-1], keys)
    if "void" in lines[-1]:
        check_void(lines[-1], lines := lines[:-1], keys)
    last_hash, referee, kind = bytes(32), None, None
    for number, line in enumerate(lines, 1):
        require(kind != "ended", "nothing follows the end")
        data = bytes_of(line["bytes"])
        last_hash = sha256(last_hash + data).digest()
        require(line["hash"] == last_hash.hex(), "the hash is right")

        event = decode(data)
        *_, kind = event
        apart = {"bytes", "hash", "key_id", "signature"} if kind == "ended" else {"bytes", "hash"}
        readable = {name: value for name, value in line.items() if name not in apart}
        require(canonical(readable) == canonical(spell(event)), "the line says what the bytes say")
        require(event["number"] == number, "numbers run from 1")
        require(time_of(event) >= 0, "a time is from 1970 on")

        if number == 1:
            require(kind == "started", "a log begins with its start")
            referee = Referee(time_of(event), event[kind])
        else:
            referee.follow(time_of(event), kind, event[kind])
        if kind == "ended":
            check_signature(line, b"t3hex log seal v1\n" + last_hash, keys)
    require(not referee.due, "a log does not stop short of what is due")

    hashes = {line["number"]: line["hash"] for line in lines}
    for receipt in receipts:
        if receipt["game_id"] == lines[0]["game_id"]:
            require(hashes.get(receipt["event_number"]) == receipt["hash"], "a receipt is honoured")
    return kind == "ended"


def canonical(fields):
    return json.dumps(fields, sort_keys=True, separators=(",", ":"))


def signed_part(line):
    fields = {name: value for name, value in line.items() if name not in ("key_id", "signature")}
    return b"t3hex statement v1\n" + canonical(fields).encode()


def check_statement(line, keys):
    check_signature(line, signed_part(line), keys)


def check_void(void, log, keys):
    check_statement(void, keys)
    names = {"void", "game_id", "last_hash", "time_ms", "reason", "key_id", "signature"}
    require(void.keys() == names and void["void"] == 1, "the ruling's format is 1")
    require(log and void["last_hash"] == log[-1]["hash"], "the ruling is about this log")
    require("ended" in log[-1], "a voided game is over")
    require(void["time_ms"] >= line_time(log[-1]), "the ruling follows the end")


def check_proof(proof, log, keys):
    end = next(line for line in log if "ended" in line)
    require(
        proof["entry"] == f"seal {end['game_id']} {int(line_time(end))} {end['hash']}",
        "the entry is this log's seal",
    )
    text, _, signatures = proof["checkpoint"].partition("\n\n")
    origin, size, root = text.split("\n")
    signed = {data[:4]: data[4:] for data in (bytes_of(line.split()[2]) for line in signatures.splitlines())}
    known = {
        name: signed.get(sha256(f"{origin}\n\1".encode() + key).digest()[:4]) for name, key in keys.items()
    }
    require(any(known.values()), "a known key signs the checkpoint")
    for name in filter(known.get, known):
        check_signature(
            {"key_id": name, "signature": b64encode(known[name]).decode()}, f"{text}\n".encode(), keys
        )
    hashes, place, last = list(map(bytes_of, proof["proof"])), proof["index"], int(size) - 1
    require(0 <= place <= last, "the entry is in the tree")
    node = sha256(b"\0" + proof["entry"].encode()).digest()
    while last:
        if place % 2 or place < last:
            node = sha256(b"\1" + (hashes.pop(0) + node if place % 2 else node + hashes.pop(0))).digest()
        place, last = place // 2, last // 2
    require(not hashes and node == bytes_of(root), "the proof leads to the root")


def line_time(line):
    return line["time_ms"] if "void" in line else time_of(decode(bytes_of(line["bytes"])))


def digest_of(lines):
    hashes = (
        sha256(signed_part(line)).digest() if "void" in line else bytes.fromhex(line["hash"])
        for line in lines
    )
    return sha256(b"".join(hashes)).hexdigest()


def logs_in(lines):
    def game_of(line):
        return line["entry"].split()[1] if "proof" in line else line["game_id"]

    return [list(log) for _, log in groupby(lines, game_of)]


def check_manifest(manifest, logs, keys):
    check_statement(manifest, keys)
    require(manifest["manifest"] == 1, "the manifest's format is 1")
    require(manifest["games"] == len(logs), "the manifest counts the games")
    ends = (line for log in logs for line in log[-2 if "void" in log[-1] else -1 :])
    require(manifest["digest"] == digest_of(ends), "the manifest covers the games")


def check_checkpoint(checkpoint, logs, keys):
    check_statement(checkpoint, keys)
    require(checkpoint["checkpoint"] == 1, "the checkpoint's format is 1")
    covered = [
        line
        for log in sorted(logs, key=lambda log: log[0]["game_id"])
        for line in log
        if line.keys() & {"started", "ended", "void"} and line_time(line) <= checkpoint["time_ms"]
    ]
    require(checkpoint["games"] == len(logs_in(covered)), "the checkpoint counts the games")
    require(checkpoint["digest"] == digest_of(covered), "the checkpoint covers the games")


def verify(text, keys, receipts="", checkpoint=""):
    """The verdict on a file, and what an unsound one fails to meet. Each argument is the text of a file."""
    try:
        keys, lines = read_keys(keys), lines_of(text)
        has_manifest = lines[:1] == [{"manifest": "follows"}]
        logs = logs_in(lines[1:-1] if has_manifest else lines)
        require(logs or has_manifest, "the file holds a log")
        sealed = [check_log(log, keys, lines_of(receipts)) for log in logs]
        if has_manifest:
            check_manifest(lines[-1], logs, keys)
        if checkpoint:
            check_checkpoint(json.loads(checkpoint), logs, keys)
    except Unsound as unmet:
        return UNSOUND, str(unmet)
    except UNREADABLE as error:
        return UNSOUND, f"the file is readable ({error!r})"
    return SEALED if all(sealed) else UNSEALED, ""
