"""What an audit prints, as sentences or as JSON lines."""

from collections.abc import Sequence
from pathlib import Path

from t3hex.audit import Finding, Verdict
from t3hex.audit.everything import Problem, Summary
from t3hex.v1.game_pb2 import Receipt
from t3hex_cli.output import emit, printable, say
from t3hex_cli.terminal.summaries import summary


def report_verdict(verdict: Verdict, receipts: Sequence[Receipt], *, as_json: bool) -> None:
    game_id, state = verdict.game_id, verdict.state
    count = len({receipt.event_number for receipt in receipts})
    if as_json:
        game = summary(game_id, state.position, state.outcome) if state else {"game_id": game_id}
        found = {"finding": verdict.finding, "event_number": verdict.event_number, "why": verdict.why or None}
        emit(
            {**game, **found, "receipts": count}
            | ({"void_reason": verdict.void.reason} if verdict.void else {})
        )
    else:
        agreed = f" It agrees with {count} receipt{'s' * (count > 1)}." if state and count else ""
        say(printable(f"{game_id}: {verdict}{agreed}"))


def report_manifest_fault(file: str, fault: str, *, as_json: bool) -> None:
    if as_json:
        emit({"game_id": None, "finding": Finding.BROKEN, "why": f"The manifest: {fault}"})
    else:
        say(printable(f"{file}: the manifest is BROKEN. {fault}"))


def report_problem(problem: Problem, *, as_json: bool) -> None:
    kind, about, why = problem
    subject = "player" if kind in ("rating", "history") else "game"
    if as_json:
        emit({"problem": kind, f"{subject}_id": about or None, "why": why})
    else:
        say(printable(f"{subject.capitalize()} {about}: {why}" if about else why))


def report_totals(totals: Summary, problems: int, checkpoint: Path, *, compared: bool, as_json: bool) -> None:
    sealed, in_play, broken, ratings, _ = totals
    games = sealed + in_play + broken
    if as_json:
        counts = {"games": games, "sealed": sealed, "in_play": in_play, "broken": broken, "ratings": ratings}
        emit({"sound": not problems, "problems": problems, **counts, "checkpoint": str(checkpoint)})
    else:
        kinds = f"{sealed:,} sealed, {in_play:,} in play, {broken:,} broken"
        say(f"Checked {games:,} games ({kinds}) and {ratings:,} ratings.")
        unchanged = " Nothing in the earlier checkpoint has changed." if compared else ""
        say(f"Problems found: {problems:,}." if problems else f"All is sound.{unchanged}")
        say(f"Checkpoint: {checkpoint}")
