"""`t3hex restore`."""

from collections.abc import Container, Iterator
from pathlib import Path

import click

from t3hex.audit import Finding
from t3hex.audit.files import FileAudit
from t3hex.client import Operator
from t3hex.exports.logs import FiledLog, read_logs
from t3hex.log.entries import stored_log
from t3hex.log.seals import PublicKey
from t3hex.v1.game_admin_pb2 import StoredLog
from t3hex_cli.operators import with_operator
from t3hex_cli.output import EXIT_WRONG, complain, printable, say
from t3hex_cli.sources import chunks_of
from t3hex_cli.terminal.progress import Progress

_BATCH_BYTES = 48 * 1024


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--skip-broken", is_flag=True, help="Store the games that can be proved, though others cannot.")
@with_operator
async def restore(operator: Operator, file: Path, skip_broken: bool) -> None:
    """For operators: store the games of an export.

    The whole file is audited first, and nothing is stored unless all of it is sound. It is safe to run again.
    """
    if not file.is_file():
        raise click.UsageError("The export is read twice, so it must be a plain file.")
    faults = _faults(file, await operator.log_keys())
    for fault in faults.values():
        complain(printable(fault))
    if faults and not skip_broken:
        if any("unknown key" in fault for fault in faults.values()):
            complain("If another server sealed these, add its key to T3HEX_SEAL_PUBLIC_KEYS.")
        complain("Nothing was restored. --skip-broken would restore the rest.")
        raise click.exceptions.Exit(EXIT_WRONG)
    progress, games, new, skipped = Progress("Restoring"), 0, 0, 0
    for batch in _batches(file, faults):
        answer = await operator.restore(batch)
        for game_id, why in answer.skipped.items():
            progress.clear()
            complain(printable(f"Game {game_id} is left out. {why}"))
        games, new, skipped = games + len(batch), new + answer.new_count, skipped + len(answer.skipped)
        progress.show(games)
    await operator.catch_up_ratings()
    progress.clear()
    say(f"Restored {new:,} games; {games - new - skipped:,} were here already.")
    raise click.exceptions.Exit(EXIT_WRONG if faults or skipped else 0)


def _faults(file: Path, keys: list[PublicKey]) -> dict[str, str]:
    """Audits the file, and returns its faults by game id. The manifest's fault is under the empty id."""
    audit, progress = FileAudit(chunks_of(str(file)), keys), Progress("Auditing")
    faults, unsealed = {}, []
    for games, (_, verdict) in enumerate(audit, 1):
        if verdict.finding is Finding.BROKEN:
            faults[verdict.game_id] = f"Game {verdict.game_id} is {verdict}"
        elif verdict.finding is Finding.UNSEALED:
            unsealed.append(verdict.game_id)
        progress.show(games)
    progress.clear()
    if audit.manifest_fault:
        faults[""] = f"The manifest is broken. {audit.manifest_fault}"
    for game_id in () if audit.manifest_verified else unsealed:
        faults[game_id] = f"Game {game_id} has no seal, and no manifest covers it: it may be cut off."
    return faults


def _batches(file: Path, left_out: Container[str]) -> Iterator[list[StoredLog]]:
    batch: list[StoredLog] = []
    size = 0
    for item in read_logs(chunks_of(str(file))):
        if isinstance(item, FiledLog) and item.game_id not in left_out:
            log = stored_log(item.game_id, item.entries, item.void)
            if batch and size + log.ByteSize() > _BATCH_BYTES:
                yield batch
                batch, size = [], 0
            batch.append(log)
            size += log.ByteSize()
    yield batch
