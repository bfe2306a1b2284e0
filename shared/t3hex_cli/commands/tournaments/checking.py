"""`t3hex tournament audit`."""

from collections.abc import Sequence
from pathlib import Path

import click

from t3hex.audit import PublicKey
from t3hex.audit.files import FileAudit
from t3hex.audit.tournaments import TournamentAudit
from t3hex.exports.keys import read_keys
from t3hex.exports.tournaments import tournament_in
from t3hex.refusals import Reason, Refusal
from t3hex_cli.auditing.games import servers_keys
from t3hex_cli.options import asynchronous, json_option, server_option
from t3hex_cli.output import EXIT_WRONG, emit, printable, say
from t3hex_cli.sources import chunks_of, read_file
from t3hex_cli.terminal.tournaments import describe, show_standings


@click.command()
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, allow_dash=True)
)
@click.option(
    "--keys",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The public keys to trust, from 't3hex keys'. Default: the server's.",
)
@json_option
@server_option
@asynchronous
async def audit(files: tuple[str, ...], keys: Path | None, as_json: bool) -> None:
    """Work out the standings again from the logs.

    The first file is from 'tournament export', and any others hold more logs. With --keys it needs no server.
    The exit status is 0 only if the logs are sound and give the standings that the file states.
    """
    checked = _read(files, read_file(keys, read_keys) if keys else await servers_keys())
    standings, faults = checked.recomputed()
    if as_json:
        summary = {"tournament_id": checked.tournament.tournament_id, "games": len(checked.logs)}
        emit(summary | {"standings": [row._asdict() for row in standings], "faults": faults})
    else:
        say(describe(checked.tournament) + "\n")
        show_standings(checked.tournament, standings, {})
        agreed = (
            f"The logs of {len(checked.logs):,} games are sound, and give the standings that the file states."
        )
        say("\n" + "\n".join([printable(f"WRONG. {fault}") for fault in faults] or [agreed]))
    raise click.exceptions.Exit(EXIT_WRONG if faults else 0)


def _read(files: Sequence[str], keys: list[PublicKey]) -> TournamentAudit:
    checked = None
    for file in files:
        try:
            logs = FileAudit(chunks_of(file), keys)
            for _, verdict in logs:
                (checked := checked or _headed(logs)).add(verdict)
            checked = checked or _headed(logs)
            if len(logs.tournaments) > (file is files[0]):
                raise Refusal(Reason.BAD_RECORD, "It holds a second tournament. Audit one at a time.")
        except Refusal as refusal:
            raise Refusal(refusal.reason, f"{printable(file)}: {refusal.message}") from None
    assert checked is not None
    return checked


def _headed(logs: FileAudit) -> TournamentAudit:
    if not logs.tournaments:
        raise Refusal(
            Reason.BAD_RECORD, "It does not begin with the line that 't3hex tournament export' writes."
        )
    return TournamentAudit(tournament_in(logs.tournaments[0]))
