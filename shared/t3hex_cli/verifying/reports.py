"""What `t3hex verify` prints, as sentences or as JSON lines."""

from collections.abc import Sequence
from pathlib import Path

from t3hex.log.seals import PublicKey
from t3hex_cli.output import EXIT_UNUSABLE, EXIT_WRONG, emit, local_time, note, printable, say
from t3hex_cli.sources import read_file
from t3hex_cli.verifying.evidence import Fault, read_evidence
from t3hex_cli.verifying.verifier import Verifier


def report(fault: Fault, proven: Sequence[str] | None = None, *, as_json: bool) -> None:
    """With `proven`, the fault is someone else's claim."""
    if as_json:
        subject = {f"{fault.kind}_id": fault.about} if fault.about else {}
        emit(
            {"problem": fault.kind, **subject, "why": fault.why}
            | ({} if proven is None else {"proven": proven})
        )
        return
    sentence = f"{fault.kind.capitalize()} {fault.about}: {fault.why}" if fault.about else fault.why
    say(printable(sentence if proven is None else f"Claimed: {sentence}"))
    for line in proven or ():
        say(printable(f"  Proven: {line}"))


def summarise(
    verifier: Verifier, faults: int, evidence: Path | None, checkpoint: Path | None, *, as_json: bool
) -> None:
    ledger, boards, new = verifier.tree.ledger, verifier.leaderboards, verifier.games.newly_audited
    [[games]] = ledger.database.execute("SELECT count(*) FROM entries WHERE kind = 'seal'")
    restores = [
        f"The ledger declares a restore at {local_time(entry.time)}, which kept {entry.subject} entries: {entry.detail}"
        for _, entry in ledger.restores()
    ] + [loss.why for loss in verifier.tree.losses]
    if as_json:
        counts = {
            "entries": ledger.size,
            "games": games,
            "new_games": new,
            "ratings": boards and boards.listed,
        }
        files = {"evidence": evidence and str(evidence), "checkpoint": checkpoint and str(checkpoint)}
        emit({"sound": not faults, "problems": faults, **counts, "restores": restores, **files})
        return
    for line in restores:
        say(printable(line))
    say(f"Entries in the ledger: {ledger.size:,}. Finished games: {games:,}. New to this run: {new:,}.")
    if boards is None:
        say("A mirror has no leaderboard, so no rating was compared.")
    elif boards.listed or boards.unlisted:
        say(f"Ratings compared: {boards.listed:,}, and {boards.unlisted:,} of banned or erased players.")
    if evidence:
        say(f"Anyone can check the evidence with: t3hex verify {evidence}")
    if faults:
        say(f"Problems found: {faults:,}.")
    else:
        say(f"All holds. A checkpoint for others to --compare: {checkpoint}" if checkpoint else "All holds.")


def show_evidence(file: Path, trusted: list[PublicKey] | None, *, as_json: bool) -> int:
    """Returns the exit status, which is 1 only if the signatures alone show that the server has signed two ledgers."""
    found = read_file(file, read_evidence)
    checked = [(fault, *fault.shown(trusted or keys)) for fault, keys in found]
    for fault, _, proven in checked:
        report(fault, proven, as_json=as_json)
    if trusted is None:
        key_ids = ", ".join(sorted({key.key_id for _, keys in found for key in keys}))
        note(f"The file's own keys were used: {key_ids}. To be sure that they are the server's, give --keys.")
    if any(forked for _, forked, _ in checked):
        return EXIT_WRONG
    note(
        "No signature is false. To see whether the claims hold too, run: t3hex verify URL --compare THIS_FILE"
    )
    return EXIT_UNUSABLE
