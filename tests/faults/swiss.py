"""A rated Swiss that runs through the faults, and a check of its standings that shares no code with the server."""

import asyncio
import random
from collections import Counter, defaultdict

from t3hex.audit import audit_log
from t3hex.audit.tournaments import TournamentAudit
from t3hex.client import Client
from t3hex.log.entries import void_of
from t3hex.v1.tournament_pb2 import ENTRY_STATUS_ACTIVE, PAIRING_ENDING_BYE, TOURNAMENT_STATUS_FINISHED
from tests.faults.players import Player
from tests.support.stacks import eventually

ROUNDS = 9
_SECONDS_TO_FINISH = 300


class Entrant(Player):
    """Moves quickly, so that rounds end and begin during the faults. It plays on once the others have finished."""

    think_seconds = (0.05, 0.25)
    walk_away_chance = 0

    def __init__(self, client, rng, tournament_id, games):
        super().__init__(client, rng, None, None, asyncio.Event())
        self.starts, self._tournament_id = games, tournament_id

    async def run(self):
        async for game in self.client.tournament_games(self._tournament_id):
            await self.play(game)
            if len({history.game_id for history in self.histories}) == self.starts < ROUNDS:
                await self.client.withdraw(self._tournament_id)
                self.starts += 1  # The next round may have been paired already.


class Swiss:
    def __init__(self, world, rng):
        self.entrants, self.summary = [], "no Swiss"
        self._world, self._rng, self._tasks = world, rng, []

    async def start(self, held, entrants):
        """The first entrant withdraws after three games, so that there are byes."""
        self._operator = await held.enter_async_context(self._world.stack.operator())
        created = await self._operator.create_tournament("Chaos", rounds=ROUNDS, pause_seconds=0, rated=True)
        self._id = created.tournament_id
        for number in range(entrants):
            client = await held.enter_async_context(Client(self._world.address, patience=120))
            await client.join_tournament(self._id)
            rng = random.Random(self._rng.random())
            self.entrants.append(Entrant(client, rng, self._id, ROUNDS if number else 3))
        self._tasks = [asyncio.create_task(entrant.run()) for entrant in self.entrants]
        await self._operator.start_tournament(self._id)

    async def finish(self):
        """Waits for the last round, and then voids a game. Returns the entrants' crashes."""
        if not self.entrants:
            return []
        self._rounds_in_faults = (await self._view()).tournament.round
        await asyncio.wait(self._tasks, timeout=_SECONDS_TO_FINISH)
        for task in self._tasks:
            task.cancel()
        await asyncio.wait(self._tasks)

        async def corrected():
            return any(pairing.voided for pairing in (await self._view()).pairings)

        await self._operator.void((await self._view()).pairings[0].game_id, "To see the standings corrected")
        await eventually(corrected)
        await self._operator.catch_up_ratings()
        return [
            f"players: {task.exception()!r}"
            for task in self._tasks
            if not task.cancelled() and task.exception()
        ]

    async def violations(self, logs):
        if not self.entrants:
            return []
        view, keys = await self._view(), await self._operator.log_keys()
        ids = {(await entrant.client.me()).player_id for entrant in self.entrants}
        theirs = {game_id: log for game_id, log in logs.items() if ids & {*log.state.terms.players}}
        audit = TournamentAudit(view)
        for game_id, log in theirs.items():
            stored = await self._operator.stored_log(game_id)
            audit.add(audit_log(game_id, log.entries, keys, void=void_of(stored)))
        byes = sum(pairing.ending == PAIRING_ENDING_BYE for pairing in view.pairings)
        self.summary = (
            f"a Swiss of {len(ids)}: {view.tournament.round} rounds, {len(theirs)} games, {byes} byes; "
            f"the faults ended in round {self._rounds_in_faults}"
        )
        faults = [
            *_schedule_faults(view, ids, theirs),
            *_standing_faults(view, theirs),
            *audit.recomputed()[1],
        ]
        return [f"tournament: {fault}" for fault in faults]

    async def _view(self):
        return await self._operator.tournament(self._id, all_rounds=True)


def _schedule_faults(view, ids, logs):
    if (view.tournament.status, view.tournament.round) != (TOURNAMENT_STATUS_FINISHED, ROUNDS):
        yield f"it stopped in round {view.tournament.round}"
    if {row.player_id for row in view.standings} != ids:
        yield "the standings do not list the entrants"
    paired = [each.game_id for each in view.pairings if each.ending != PAIRING_ENDING_BYE]
    if sorted(paired) != sorted(logs):
        yield f"these games were skipped or repeated: {sorted({*paired} ^ {*logs})}"
    if len(ids) > 2 * ROUNDS and len({frozenset(log.state.terms.players) for log in logs.values()}) < len(
        logs
    ):
        yield "two players met twice"
    seats = Counter(
        id for each in view.pairings for id in (each.top_bottom_player_id, each.left_right_player_id)
    )
    for row in view.standings:
        if row.status == ENTRY_STATUS_ACTIVE and seats[row.player_id] != ROUNDS:
            yield f"{row.player_id} was paired in {seats[row.player_id]} rounds"


def _standing_faults(view, logs):
    points = Counter(each.winner_id for each in view.pairings if each.ending == PAIRING_ENDING_BYE)
    met, beat = defaultdict(list), defaultdict(list)
    for game_id, log in logs.items():
        players, outcome = log.state.terms.players, log.state.outcome
        if outcome is None or game_id == view.pairings[0].game_id:
            continue
        if outcome.winner is None:
            points[players[1 - outcome.ended_by]] += 1
            continue
        winner, loser = players[outcome.winner], players[1 - outcome.winner]
        points[winner] += 1
        met[winner].append(loser), met[loser].append(winner), beat[winner].append(loser)
    scores = []
    for row in view.standings:
        own, opponents, beaten = points[row.player_id], met[row.player_id], beat[row.player_id]
        buchholz = sum(map(points.__getitem__, opponents)) + own * (ROUNDS - len(opponents))
        scores.append((own, buchholz, sum(map(points.__getitem__, beaten)) + own * (own - len(beaten))))
        if (row.points, row.buchholz, row.sonneborn_berger) != scores[-1]:
            yield f"the logs give {row.player_id} {scores[-1]}, and the standings {row.points} points"
    if scores != sorted(scores, reverse=True):
        yield "the standings are out of order"
