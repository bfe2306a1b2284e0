"""Audits a whole server while play goes on: every log, every rating, every deadline."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection, Iterator
from contextlib import closing
from typing import NamedTuple

from t3hex.audit.checkpoints import Checkpoint
from t3hex.audit.tally import Score, Tally
from t3hex.audit.verdicts import Finding, Verdict, audit_log
from t3hex.client.operator import Operator
from t3hex.log.entries import entries_in, void_of
from t3hex.log.seals import PublicKey
from t3hex.times import instant
from t3hex.v1.game_admin_pb2 import ListLogsResponse, StoredLog

# The clock service ends a game well within this.
_OVERDUE_MS = 2_000
_REREADS_AT_ONCE = 32
_RATING_TRIES = 3


class Problem(NamedTuple):
    """`kind` is broken, list, overdue, rating, history or checkpoint. `about` is a game's id or a player's."""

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
            began, games = None, 0
            async for page in self._operator.logs():
                began, latest = began or instant(page.read_time), instant(page.read_time)
                for problem in self._judge_page(tally, page):
                    yield problem
                games += len(page.logs)
                self._progress(games, page.next_page_token)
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
                why = f"On {size}x{size} the logs give {_describe(from_logs)}, not {_describe(served)}."
                yield Problem("rating", player_id, why)
            for player_id, size, total in tally.wrong_histories():
                yield Problem(
                    "history",
                    player_id,
                    f"On {size}x{size} the history adds up to {total}, not to the rating.",
                )
            for change in self._since.changes_in(tally) if self._since else ():
                yield Problem("checkpoint", *change)
            sealed, in_play, broken = map(tally.count, (Finding.SOUND, Finding.UNSEALED, Finding.BROKEN))
            self.summary = Summary(sealed, in_play, broken, ratings, Checkpoint.of(tally.marks(began), began))

    def _judge_page(self, tally: Tally, page: ListLogsResponse) -> Iterator[Problem]:
        listed = dict.fromkeys(page.listed_as_over, Finding.SOUND) | dict.fromkeys(
            page.listed_as_live, Finding.UNSEALED
        )
        for log in page.logs:
            verdict = self._judge(tally, log)
            expected = listed.pop(verdict.game_id, None)
            if verdict.finding is Finding.BROKEN:
                yield Problem("broken", verdict.game_id, str(verdict))
            elif (verdict.finding, expected) == (Finding.UNSEALED, Finding.SOUND):
                yield Problem(
                    "broken",
                    verdict.game_id,
                    "It is listed as over, but its log has lost its end. Restore it.",
                )
            elif verdict.finding is not expected:
                yield Problem(
                    "list", verdict.game_id, "The game lists do not agree with its log. Rebuild them."
                )
        for game_id in listed:
            yield Problem("broken", game_id, "It is listed, but its log is gone. Restore it.")

    def _judge(self, tally: Tally, log: StoredLog) -> Verdict:
        verdict = audit_log(log.game_id, entries := entries_in(log), self._keys, void=void_of(log))
        tally.add(verdict, entries)
        return verdict

    async def _reread(self, tally: Tally, now: int) -> AsyncIterator[Problem]:
        """Rereads and audits the games that were in play."""
        game_ids = [""]
        while game_ids := tally.unsealed(game_ids[-1], _REREADS_AT_ONCE):
            for log in await asyncio.gather(*map(self._operator.stored_log, game_ids)):
                game_id, verdict = log.game_id, self._judge(tally, log)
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


def _describe(score: Score) -> str:
    return f"{score.rating} ({score.wins} won, {score.losses} lost)"
