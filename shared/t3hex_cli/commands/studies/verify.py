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
from t3hex.refusals import Reason, Refusal
from t3hex_cli.options import asynchronous, given, home, json_option
from t3hex_cli.output import EXIT_WRONG, note, printable
from t3hex_cli.sources import read_file
from t3hex_cli.verifying.evidence import Fault, checkpoints_in
from t3hex_cli.verifying.mirror import Mirror
from t3hex_cli.verifying.reports import report, show_evidence, summarise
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
        raise click.exceptions.Exit(show_evidence(Path(url), trusted, as_json=as_json))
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

    def save(fault: Fault) -> None:
        evidence.parent.mkdir(parents=True, exist_ok=True)
        with evidence.open("a") as file:
            file.write(fault.line(verifier.tree.keys))

    try:
        async for fault in verifier.faults(others):
            faults += 1
            verifier.progress.clear()
            report(fault, as_json=as_json)
            save(fault)
    except Refusal as refusal:
        if not faults:
            raise
        note(printable(f"The rest could not be checked. {refusal.message}"))
    finally:
        verifier.progress.clear()
        for loss in verifier.tree.losses:
            save(loss)
    checkpoint = state and verifier.tree.ledger.head and Path(f"{state}.checkpoint")
    if checkpoint and verifier.tree.ledger.head:
        checkpoint.write_text(verifier.tree.ledger.head.note, encoding="utf-8")
    summarise(verifier, faults, evidence if evidence.exists() else None, checkpoint, as_json=as_json)
    return EXIT_WRONG if faults else 0
