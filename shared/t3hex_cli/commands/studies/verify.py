"""`t3hex verify`."""

import re
import sqlite3
from collections.abc import Sequence
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from pathlib import Path

import click
from filelock import FileLock, Timeout

from t3hex.exports.keys import read_keys
from t3hex.log.seals import PublicKey
from t3hex.refusals import Reason, Refusal
from t3hex_cli.options import asynchronous, given, home, json_option
from t3hex_cli.output import EXIT_WRONG, emit, local_time, note, printable, say
from t3hex_cli.sources import read_file
from t3hex_cli.verifying.evidence import Fault, checkpoints_in, read_evidence
from t3hex_cli.verifying.mirror import Mirror
from t3hex_cli.verifying.sources import Folder, Server
from t3hex_cli.verifying.verifier import Verifier

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_APPLICATION_ID = int.from_bytes(b"t3hx")
_SET_UP = f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL"


@click.command()
@click.argument("url")
@click.option(
    "--state",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to remember what has been checked. Default: a file for each URL under T3HEX_HOME.",
)
@click.option(
    "--mirror", type=click.Path(file_okay=False, path_type=Path), help="Keep a copy in this folder."
)
@click.option(
    "--keys", type=_FILE, help="The public keys to trust, from 't3hex keys'. Default: those of the first run."
)
@click.option(
    "--compare",
    type=_FILE,
    multiple=True,
    help="A checkpoint that someone else was shown, or a game's export.",
)
@json_option
@asynchronous
async def verify(
    url: str,
    state: Path | None,
    mirror: Path | None,
    keys: Path | None,
    compare: tuple[Path, ...],
    as_json: bool,
) -> None:
    """Check a whole server from outside: that it hides no game, and that its leaderboard is right.

    URL is the address of its page. It may also be a mirror's folder, or a file of evidence, which need no server.
    The exit status is 0 if all holds, 1 if it does not, and 2 if it could not be checked.
    """
    trusted = None if keys is None else read_file(keys, read_keys)
    if Path(url).is_file():
        if given("state", "mirror", "compare"):
            raise click.UsageError("A file of evidence is checked by itself, or with --keys.")
        _show_evidence(Path(url), trusted, as_json=as_json)
        raise click.exceptions.Exit(EXIT_WRONG)
    others = [each for file in compare for each in read_file(file, checkpoints_in)]
    source = Folder(Path(url)) if Path(url).is_dir() else Server(url)
    if state is None and isinstance(source, Server):
        state = (
            home()
            / "ledgers"
            / f"{re.sub('[^a-z0-9.]+', '-', source.url.lower().partition('://')[2])}.sqlite"
        )
    with ExitStack() as held:
        try:
            verifier = Verifier(_opened(state, held), source, trusted, Mirror(mirror) if mirror else None)
            status = await _run(verifier, others, state, as_json=as_json)
        except sqlite3.DatabaseError as error:
            raise Refusal(Reason.BAD_RECORD, f"The state in {state} cannot be used: {error}.") from None
    raise click.exceptions.Exit(status)


def _opened(state: Path | None, held: ExitStack) -> sqlite3.Connection:
    if state is not None:
        state.parent.mkdir(parents=True, exist_ok=True)
        try:
            held.enter_context(FileLock(f"{state}.lock", timeout=0))
        except Timeout:
            raise Refusal(Reason.UNAVAILABLE, f"Another 't3hex verify' is using {state}.") from None
    database = held.enter_context(closing(sqlite3.connect(state or "")))
    [[application]], [[tables]] = map(
        database.execute, ("PRAGMA application_id", "SELECT count(*) FROM sqlite_master")
    )
    if tables and application != _APPLICATION_ID:
        raise sqlite3.DatabaseError("it is another program's database")
    database.executescript(_SET_UP)
    return database


async def _run(verifier: Verifier, others: Sequence[str], state: Path | None, *, as_json: bool) -> int:
    evidence = (
        state.parent if state else home() / "ledgers"
    ) / f"evidence-{datetime.now(UTC):%Y%m%dT%H%M%S.%f}.jsonl"
    faults = 0
    try:
        async for fault in verifier.faults(others):
            faults += 1
            verifier.progress.clear()
            _report(fault, as_json=as_json)
            evidence.parent.mkdir(parents=True, exist_ok=True)
            with evidence.open("a") as file:
                file.write(fault.line(verifier.tree.keys))
    except Refusal as refusal:
        if not faults:
            raise
        note(printable(f"The rest could not be checked. {refusal.message}"))
    finally:
        verifier.progress.clear()
    checkpoint = state and verifier.tree.ledger.head and Path(f"{state}.checkpoint")
    if checkpoint and verifier.tree.ledger.head:
        checkpoint.write_text(verifier.tree.ledger.head.note, encoding="utf-8")
    _summarise(verifier, faults, evidence if faults else None, checkpoint, as_json=as_json)
    return EXIT_WRONG if faults else 0


def _report(fault: Fault, shown: Sequence[str] = (), *, as_json: bool) -> None:
    if as_json:
        subject = {f"{fault.kind}_id": fault.about} if fault.about else {}
        emit({"problem": fault.kind, **subject, "why": fault.why} | ({"proven": shown} if shown else {}))
    else:
        say(printable(f"{fault.kind.capitalize()} {fault.about}: {fault.why}" if fault.about else fault.why))
        for line in shown:
            say(printable(f"  {line}"))


def _summarise(
    verifier: Verifier, faults: int, evidence: Path | None, checkpoint: Path | None, *, as_json: bool
) -> None:
    ledger, boards, new = verifier.tree.ledger, verifier.leaderboards, verifier.games.newly_audited
    [[games]] = ledger.database.execute("SELECT count(*) FROM entries WHERE kind = 'seal'")
    restores = [
        f"The ledger declares a restore at {local_time(entry.time)}, which kept {entry.subject} entries: {entry.detail}"
        for _, entry in ledger.restores()
    ] + verifier.tree.losses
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
    say(
        f"The ledger has {ledger.size:,} entries and {games:,} finished games, of which {new:,} were new to this run."
    )
    if boards is None:
        say("A mirror has no leaderboard, so no rating was compared.")
    elif boards.listed or boards.unlisted:
        say(f"Compared {boards.listed:,} ratings, and {boards.unlisted:,} of banned or erased players.")
    if evidence:
        say(f"Problems found: {faults:,}. Anyone can check the evidence with: t3hex verify {evidence}")
    else:
        say(f"All holds. A checkpoint for others to --compare: {checkpoint}" if checkpoint else "All holds.")


def _show_evidence(file: Path, trusted: list[PublicKey] | None, *, as_json: bool) -> None:
    """The sentences are the verifier's claims. The lines under each are what the signatures prove."""
    found = read_file(file, read_evidence)
    checked = [(fault, list(fault.shown(trusted or keys))) for fault, keys in found]
    for fault, shown in checked:
        _report(fault, shown or ["Nothing here is signed, so verify the server yourself."], as_json=as_json)
    if trusted is None:
        key_ids = ", ".join(sorted({key.key_id for _, keys in found for key in keys}))
        note(f"The file's own keys were used: {key_ids}. To be sure that they are the server's, give --keys.")
