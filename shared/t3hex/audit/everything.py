"""Audits a whole server while play goes on: every log, rating and deadline, and the ledger."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection, Iterator, Sequence
from contextlib import aclosing, closing
from typing import NamedTuple

from t3hex.audit.checkpoints import Checkpoint
from t3hex.audit.tally import Tally
from t3hex.audit.verdicts import Finding
from t3hex.audit.workers import Audited, audit_stored, audited
from t3hex.client.operator import Operator
from t3hex.ledger.entries import VOID
from t3hex.ledger.files import CHECKPOINT
from t3hex.ledger.notes import TreeHead
from t3hex.log.seals import PublicKey
from t3hex.times import instant
from t3hex.v1.game_admin_pb2 import ListLogsResponse

# The clock service ends a game well within this.
_OVERDUE_MS = 2_000
_REREADS_AT_ONCE = 32
_RATING_TRIES = 3
_LEDGER_TRIES = 5
_FATES = {
    None: "removed",
    Finding.SOUND: "replaced",
    Finding.UNSEALED: "replaced, or its end was removed,",
    Finding.BROKEN: "damaged",
}


class Problem(NamedTuple):
    """`kind` is broken, list, overdue, rating, history, ledger or checkpoint. `about` is an id, or empty."""

    kind: str
    about: str
    why: str


class Summary(NamedTuple):
    sealed: int
    in_play: int
    broken: int
    ratings: int
    checkpoint: Checkpoint


class ServerAudit:
    """Iterate over `problems()`; `summary` is set once that has ended."""

    summary: Summary

    def __init__(
        self,
        operator: Operator,
        keys: Collection[PublicKey],
        since: Checkpoint | None = None,
        progress: Callable[[int, str], None] = lambda games, last_game_id: None,
    ) -> None:
        self._operator = operator
        self._keys = keys
        self._since = since
        self._progress = progress

    async def problems(self) -> AsyncIterator[Problem]:
        """Yields each problem. Ratings and the checkpoint are as of the audit's start, so play can go on."""
        with closing(Tally()) as tally:
            # Whatever is in the ledger before the logs are read must be in the logs.
            whole = await self._read_ledger(tally)
            began, games, entered = None, 0, tally.ledger.size
            async with aclosing(audited(self._pages(), self._keys)) as pages:
                async for page, rows in pages:
                    began, latest = began or instant(page.read_time), instant(page.read_time)
                    tally.add(rows)
                    for problem in _judge_page(page, rows):
                        yield problem
                    self._progress(games := games + len(rows), page.next_page_token)
            assert began is not None

            # A game that ended just before the start may have been committed after its log was read.
            for attempt in range(_RATING_TRIES):
                await asyncio.sleep(attempt / 2)
                async for problem in self._reread(tally, latest):
                    if attempt == 0 or problem.kind == "broken":
                        yield problem
                ratings = await self._read_ratings(tally, began)
                if not any(tally.wrong_ratings(began)):
                    break
            for player_id, size, from_logs, served in tally.wrong_ratings(began):
                why = f"On {size}x{size} the logs give {from_logs}, not {served}."
                yield Problem("rating", player_id, why)
            for player_id, size, total in tally.wrong_histories():
                yield Problem(
                    "history",
                    player_id,
                    f"On {size}x{size} the history adds up to {total}, not to the rating.",
                )
            async for problem in self._compare_with_ledger(tally, entered, began, whole=whole):
                yield problem
            for change in self._since.changes_in(tally) if self._since else ():
                yield Problem("checkpoint", *change)
            sealed, in_play, broken = map(tally.count, (Finding.SOUND, Finding.UNSEALED, Finding.BROKEN))
            self.summary = Summary(sealed, in_play, broken, ratings, Checkpoint.of(tally, began))

    async def _pages(self) -> AsyncIterator[tuple[ListLogsResponse, bytes]]:
        async for page in self._operator.logs():
            yield page, page.SerializeToString()  # Its first field is that of a `LogBundle`.

    async def _read_ledger(self, tally: Tally) -> bool:
        note = (await self._operator.ledger_file(CHECKPOINT)).decode()
        return await tally.ledger.extend(TreeHead.read(note, self._keys), self._operator.ledger_file)

    async def _compare_with_ledger(
        self, tally: Tally, entered: int, began: int, *, whole: bool
    ) -> AsyncIterator[Problem]:
        """Compares the logs with the ledger's first `entered` entries, and looks for those that it still lacks."""
        since, last_id = self._since.ledger.size if self._since and self._since.ledger else 0, ""
        covered = {game_id for game_id, _, _ in tally.not_as_entered(since)}
        for game_id, kind, finding in tally.not_as_entered(entered):
            if game_id != last_id and (finding is not Finding.BROKEN or game_id in covered):
                yield Problem("checkpoint" if game_id in covered else "ledger", game_id, _fate(kind, finding))
            last_id = game_id
        for attempt in range(_LEDGER_TRIES):
            if whole and any(tally.not_entered(began)):
                await asyncio.sleep(attempt / 2)
                whole = await self._read_ledger(tally)
        if not whole:
            yield Problem("ledger", "", "The ledger's entries are not the ones that its checkpoint signs.")
        for game_id in tally.not_entered(began) if whole else ():
            yield Problem(
                "ledger", game_id, "The ledger lacks its start, seal or ruling. A rebuild enters a log."
            )

    async def _reread(self, tally: Tally, now: int) -> AsyncIterator[Problem]:
        """Rereads and audits the games that were in play."""
        game_ids = [""]
        while game_ids := tally.unsealed(game_ids[-1], _REREADS_AT_ONCE):
            for log in await asyncio.gather(*map(self._operator.stored_log, game_ids)):
                game_id, (verdict, row) = log.game_id, audit_stored(log, self._keys)
                tally.add([row])
                if (state := verdict.state) is None:
                    yield Problem("broken", game_id, str(verdict))
                elif (
                    state.to_move is not None and (late := now - state.deadline(state.to_move)) > _OVERDUE_MS
                ):
                    yield Problem(
                        "overdue",
                        game_id,
                        f"It has not ended, though its deadline was {late // 1000:,} s ago.",
                    )

    async def _read_ratings(self, tally: Tally, as_of: int) -> int:
        await self._operator.catch_up_ratings()
        tally.forget_served()
        count = 0
        async for ratings in self._operator.all_ratings(as_of):
            tally.add_served(ratings)
            count += len(ratings)
        return count


def _judge_page(page: ListLogsResponse, rows: Sequence[Audited]) -> Iterator[Problem]:
    listed = dict.fromkeys(page.listed_as_over, Finding.SOUND) | dict.fromkeys(
        page.listed_as_live, Finding.UNSEALED
    )
    for game_id, finding, why, *_ in rows:
        expected = listed.pop(game_id, None)
        if finding is Finding.BROKEN:
            yield Problem("broken", game_id, why)
        elif (finding, expected) == (Finding.UNSEALED, Finding.SOUND):
            yield Problem(
                "broken", game_id, "It is listed as over, but its log has lost its end. Restore it."
            )
        elif finding is not expected:
            yield Problem("list", game_id, "The game lists do not agree with its log. Rebuild them.")
    for game_id in listed:
        yield Problem("broken", game_id, "It is listed, but its log is gone. Restore it.")


def _fate(kind: str, finding: Finding | None) -> str:
    """What has become of a game whose log lacks its entry of this kind."""
    if finding is Finding.SOUND and kind == VOID:
        return "Its void ruling was removed or replaced after the ledger recorded it."
    return f"It was {_FATES[finding]} after the ledger recorded it."
