"""Audits batches of logs on every core, and boils each log down to a row."""

import asyncio
import gc
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Collection, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple, TypeVar

from google.protobuf.message import DecodeError

from t3hex.audit.verdicts import Finding, Verdict, audit_log
from t3hex.exports.voids import void_hash
from t3hex.log.entries import Entry, entries_in, void_of
from t3hex.log.seals import PublicKey
from t3hex.times import instant
from t3hex.v1.game_admin_pb2 import StoredLog
from t3hex.v1.ledger_pb2 import LogBundle

T = TypeVar("T")

_BATCHES_WITHOUT_WORKERS = 4  # Starting them takes about as long.


class Audited(NamedTuple):
    """Hashes are in hex. `winner` and `loser` are set only if the game moves ratings, and `why` if it is broken."""

    game_id: str
    finding: Finding
    why: str = ""
    start_hash: str | None = None
    start_ms: int | None = None
    seal_hash: str | None = None
    seal_ms: int | None = None
    void_hash: str | None = None
    void_ms: int | None = None
    size: int | None = None
    winner: str | None = None
    loser: str | None = None

    @staticmethod
    def of(verdict: Verdict, entries: Sequence[Entry]) -> "Audited":
        if (state := verdict.state) is None:
            return Audited(verdict.game_id, verdict.finding, str(verdict))
        start = verdict.game_id, verdict.finding, "", entries[0].hash.hex(), state.start_time
        if state.outcome is None:
            return Audited(*start)
        void, won, players = verdict.void, state.outcome.winner, state.terms.players
        sealed = Audited(*start, entries[-1].hash.hex(), state.time, size=state.terms.size)
        if won is not None and state.terms.rated:
            sealed = sealed._replace(winner=players[won], loser=players[won.other])
        return (
            sealed._replace(void_hash=void_hash(void).hex(), void_ms=instant(void.time)) if void else sealed
        )


def audit_stored(log: StoredLog, keys: Collection[PublicKey]) -> tuple[Verdict, Audited]:
    verdict = audit_log(log.game_id, entries := entries_in(log), keys, void=void_of(log))
    return verdict, Audited.of(verdict, entries)


async def audited(
    batches: AsyncIterator[tuple[T, bytes]], keys: Collection[PublicKey]
) -> AsyncGenerator[tuple[T, list[Audited]]]:
    """Takes encoded `LogBundle`s, each with a label. Yields in the same order, and reads only a few ahead."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    raw_keys, loop, count = [key.raw for key in keys], asyncio.get_running_loop(), 0
    waiting: deque[tuple[T, asyncio.Future[list[Audited]]]] = deque()
    with ProcessPoolExecutor(cores, multiprocessing.get_context("spawn"), _start_worker) as pool:
        async for label, bundle in batches:
            if (count := count + 1) <= _BATCHES_WITHOUT_WORKERS:
                yield label, _audit_bundle(bundle, raw_keys)
                continue
            waiting.append((label, loop.run_in_executor(pool, _audit_bundle, bundle, raw_keys)))
            if len(waiting) > 2 * cores:
                label, rows = waiting.popleft()
                yield label, await rows
        for label, rows in waiting:
            yield label, await rows


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The main process ends the pool.
    gc.freeze()
    gc.set_threshold(100_000)


def _audit_bundle(bundle: bytes, raw_keys: list[bytes]) -> list[Audited]:
    """A bundle that cannot be read holds no logs."""
    keys = list(map(PublicKey, raw_keys))
    try:
        logs = LogBundle.FromString(bundle).logs
    except DecodeError:
        return []
    return [audit_stored(log, keys)[1] for log in logs]
