"""Runs the tournaments: starts them, pairs their rounds, and collects results and void rulings from `game`.

Each step is one transaction under the tournament's lock, so any replica can take the next, and a crash loses only a
step that is then taken again. A round's pairings are committed before any of its games is asked for, and a pairing
fixes its game's id, so no game is repeated or skipped.
"""

import asyncio
from collections.abc import Callable

from t3hex.log.events import EndReason
from t3hex.refusals import Refusal
from t3hex.times import millis, set_time
from t3hex.tournaments import Ending, Format, next_round
from t3hex.tournaments.crosstable import game_id_for
from t3hex.v1 import tournament_pb2 as pb
from t3hex_runtime.loops import wait_and_clear
from t3hex_runtime.telemetry.logs import log
from t3hex_tournament import stages
from t3hex_tournament.peers import Peers
from t3hex_tournament.store import Store
from t3hex_tournament.stored import StoredTournament
from t3hex_tournament.terms import DAYS_TO_START

_RESULTS_EVERY_MS = 500
_DISK_EVERY_MS = 5_000
_SHORTEST_WAIT_MS, _LONGEST_WAIT_MS = 50, 2_000
_TOO_FEW = "Fewer than two players had entered when it was due to start."


class Director:
    def __init__(self, store: Store, peers: Peers, require_disk: Callable[[], None]) -> None:
        self.woken = asyncio.Event()
        self._store = store
        self._peers = peers
        self._require_disk = require_disk

    async def advance_due(self) -> None:
        """Takes a step in each tournament that is due, or else waits for one. A faulty one holds up no other."""
        waits, faults = await self._store.due_within(_LONGEST_WAIT_MS), []
        for tournament_id in (each for each in waits if waits[each] <= 0):
            try:
                async with self._store.locked_if_due(tournament_id) as stored:
                    if stored is not None:
                        await self._step(stored)
            except Exception as fault:
                faults.append(fault)
        if faults:
            raise faults[0]
        wait = max(min(waits.values(), default=_LONGEST_WAIT_MS), _SHORTEST_WAIT_MS)
        await wait_and_clear(self.woken, wait / 1000)

    async def collect_voids(self) -> None:
        """Finished tournaments are corrected too. Rulings are never withdrawn, so their number shows a change."""
        known = await self._store.void_count()
        if known is not None and (game_ids := await self._peers.voided_games(known)):
            for tournament_id in await self._store.counting_any_of(game_ids):
                async with self._store.locked(tournament_id) as stored:
                    await stored.mark_voided(game_ids)

    async def _step(self, stored: StoredTournament) -> None:
        tournament = stored.tournament
        if tournament.status == pb.TOURNAMENT_STATUS_OPEN:
            _start_or_give_up(stored)
        elif tournament.HasField("next_round_time"):
            await self._pair(stored)
        else:
            await self._collect_results(stored)

    async def _pair(self, stored: StoredTournament) -> None:
        try:
            self._require_disk()
        except Refusal:
            stored.due = stored.now + _DISK_EVERY_MS
            return
        tournament, (table, _) = stored.tournament, await stored.crosstable()
        deserted = table.format is Format.SWISS and len(table.seeds) - len(table.withdrawn) < 2
        if pairings := [] if deserted else await asyncio.to_thread(next_round, table):
            await stored.put_pairings(dict(enumerate(pairings, 1)))
            tournament.round += 1
            tournament.ClearField("next_round_time")
            log.info("a round was paired", tournament_id=tournament.tournament_id, round=tournament.round)
        elif tournament.round:
            stages.finish(tournament, stored.now)
        else:
            stages.cancel(tournament, stored.now, _TOO_FEW)

    async def _collect_results(self, stored: StoredTournament) -> None:
        """`game` is asked inside the transaction, so a failover cannot keep a result and lose the end of its game."""
        tournament, undecided = stored.tournament, await stored.undecided()
        outcomes = await self._peers.play(tournament, undecided.values()) if undecided else {}
        changed, no_shows = {}, []
        for board, before in undecided.items():
            pairing = before._replace(
                game_id=game_id_for(tournament.tournament_id, before.round, before.players)
            )
            if outcome := outcomes.get(pairing.game_id):
                pairing = pairing.ended_with(outcome)
                if pairing.ending is Ending.FORFEIT and outcome.reason is EndReason.TIME:
                    no_shows.append(pairing.opponent_of(pairing.winner))
            if pairing != before:
                changed[board] = pairing
        if changed:
            await stored.put_pairings(changed)
            await stored.mark_no_shows(no_shows)
        if len(outcomes) < len(undecided):
            stored.due = stored.now + _RESULTS_EVERY_MS
        else:
            _close_round(stored, had_games=bool(undecided))


def _start_or_give_up(stored: StoredTournament) -> None:
    tournament = stored.tournament
    if not tournament.terms.HasField("start_time"):
        stages.cancel(tournament, stored.now, f"Its organiser did not start it within {DAYS_TO_START} days.")
    elif tournament.player_count < 2:
        stages.cancel(tournament, stored.now, _TOO_FEW)
    else:
        stages.begin(tournament, stored.now)


def _close_round(stored: StoredTournament, *, had_games: bool) -> None:
    tournament = stored.tournament
    if tournament.status == pb.TOURNAMENT_STATUS_RUNNING and tournament.round == tournament.terms.round_count:
        stages.finish(tournament, stored.now)
    if stages.is_over(tournament):
        stored.due = None
        log.info("a tournament ended", tournament_id=tournament.tournament_id, rounds=tournament.round)
    else:
        stored.due = stored.now + (millis(tournament.terms.pause) if had_games else 0)
        set_time(tournament.next_round_time, stored.due)
