"""The life of a move, and of every other command: queued, decided in a batch, committed, answered and published.

One loop does it all for the games of one database node, with one commit and one publication for each batch. A command
leaves the loop only when its game's log has to be read again, or when it would end the game on time before the
heartbeat allows that.
"""

import asyncio
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import chain

from asyncpg import PostgresError
from prometheus_client import Histogram

from t3hex.log.commands import Abort, ClaimTimeout, Command, Move, Resign, Start
from t3hex.log.decider import decide
from t3hex.log.events import Credited, Ended, EndReason, Event, Instant, Moved, Terms
from t3hex.log.game_log import GameLog, Step
from t3hex.log.state import State
from t3hex.refusals import Reason, Refusal
from t3hex.rules import Side, Zen
from t3hex.rules.sides import SIDES
from t3hex.v1 import access_pb2
from t3hex.v1.game_pb2 import MakeMoveRequest, ResignRequest
from t3hex_game.commands.heartbeat import Heartbeat, credit_for
from t3hex_game.delivery.publisher import Committed, Origin, Publisher
from t3hex_game.keys.dice_secrets import DiceSecrets
from t3hex_game.keys.seal_keys import SealKeys
from t3hex_game.storage.cache import CachedGame, GameCache, not_found
from t3hex_game.storage.shards import LONGEST_GAP_MS
from t3hex_game.storage.store import Append, Store
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.errors import Outage
from t3hex_runtime.limits.admission import overloaded
from t3hex_runtime.loops import wait_and_clear
from t3hex_runtime.play.window import BatchWindow
from t3hex_runtime.telemetry.logs import log

Asked = MakeMoveRequest | ResignRequest | Start | ClaimTimeout | Abort
Reply = Callable[[CachedGame, Step | Exception], None]

_COMMANDS_PER_BATCH = 512
_MOST_WAITING = 8_192
_SMALLEST_CREDIT_MS = 1_000

_MOVE_SECONDS = Histogram(
    "t3hex_move_seconds",
    "From a move's arrival until it is on disk.",
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5),
)


@dataclass(slots=True)
class _Request:
    """It is judged by `arrival`, but may have reached a port as early as `earliest`. `began` is this process's time."""

    game: CachedGame
    asked: Asked
    caller: Caller
    reply: Reply
    origin: Origin
    arrival: Instant
    earliest: float
    began: float


_Draft = tuple[_Request, Step, tuple[Event, ...]]


class Referee:
    def __init__(
        self,
        cache: GameCache,
        store: Store,
        publisher: Publisher,
        heartbeat: Heartbeat,
        window: BatchWindow,
        seals: SealKeys,
        dice: DiceSecrets,
    ) -> None:
        self._cache = cache
        self._store = store
        self._publisher = publisher
        self._heartbeat = heartbeat
        self._seals = seals
        self._dice = dice
        self._queue: list[_Request] = []
        self._rereading: dict[CachedGame, list[_Request]] = {}
        self._unproven: list[_Request] = []
        self._committing: list[_Draft] = []
        self._queued = asyncio.Event()
        self._window = window
        self._waited = 0.0
        heartbeat.oldest_waiting = self._oldest_waiting
        heartbeat.on_commit = self._retry_unproven

    def submit(
        self, game_id: str, asked: Asked, caller: Caller, reply: Reply, origin: Origin, stalled_ms: float = 0
    ) -> None:
        """`reply` gets the step that answers the command, once that is on disk, or else the reason why none will."""
        if len(self._queue) >= _MOST_WAITING:
            self._heartbeat.note_failure()
            raise overloaded()
        game, arrival = self._cache.get(game_id), self._heartbeat.now()
        self._queue.append(
            _Request(game, asked, caller, reply, origin, arrival, arrival - stalled_ms, time.monotonic())
        )
        if len(self._queue) == 1:
            self._queued.set()
        self._window.count(game_id)

    def is_idle(self) -> bool:
        return not self._unproven and self._oldest_waiting() == math.inf

    def queue_seconds(self) -> float:
        """How long the latest batch's oldest command waited for its answer, or 0 while there is nothing to do."""
        return self._waited

    async def run(self) -> None:
        while True:
            while not self._queue:
                self._waited = 0
                await wait_and_clear(self._queued)
            began = self._queue[0].began
            next_turn = self._window.next_turn(window := self._window.seconds())
            await self._run_batch(window)
            self._waited = time.monotonic() - began
            await asyncio.sleep(next_turn - time.monotonic() if len(self._queue) < _COMMANDS_PER_BATCH else 0)

    async def _run_batch(self, window: float) -> None:
        try:
            await self._heartbeat.require_recent()
        except Refusal as outage:
            refused, self._queue = self._queue, []
            for request in refused:
                request.reply(request.game, outage)
            return
        if drafts := self._decide_batch():
            self._committing = drafts
            self._publisher.publish(await self._commit(drafts), window)
            self._committing = []

    def _decide_batch(self) -> list[_Draft]:
        """Drafts at most one step for each game. A game's later commands go back to the head of the queue."""
        drafts: dict[CachedGame, _Draft] = {}
        batch, later, key = self._queue[:_COMMANDS_PER_BATCH], [], self._seals.current
        for request in batch:
            game = request.game
            if game in drafts:
                later.append(request)
            elif game in self._rereading:
                self._rereading[game].append(request)
            else:
                try:
                    if (events := self._decide(request)) is None:
                        self._unproven.append(request)
                        self._heartbeat.hurry()
                    elif events:
                        drafts[game] = request, game.log.draft(events, key), events
                    elif game.in_doubt or (
                        isinstance(request.asked, ClaimTimeout) and _may_be_stale(request)
                    ):
                        self._reread(request)
                    else:
                        request.reply(game, _answering_step(game.log, request.asked))
                except Exception as error:
                    # The cache may be stale, so reread the log before refusing.
                    self._reread(request) if game.in_doubt or _may_be_stale(request) else request.reply(
                        game, error
                    )
        self._queue[: len(batch)] = later
        return list(drafts.values())

    def _decide(self, request: _Request) -> tuple[Event, ...] | None:
        """Gives back any time that is owed first, whatever the command. Returns None for a timeout that must wait."""
        game, asked = request.game, request.asked
        if (state := game.log.state) is not None:
            terms = state.terms
            command = _command_for(asked, request.caller, terms)
            if credit := self._time_owed(state, request.arrival):
                return credit
        elif isinstance(asked, Start):
            terms, command = asked.terms, asked
        else:
            raise not_found(game.game_id)
        secret = b"" if game.log.over else self._dice.secret_for(terms.dice_commitment, game.game_id)
        events = decide(state, command, request.arrival, secret)
        if state and events and isinstance(end := events[0], Ended) and end.outcome.reason is EndReason.TIME:
            assert end.outcome.ended_by is not None
            if self._heartbeat.proven < state.deadline(end.outcome.ended_by):
                # Its own path may have held it up past the deadline. If not, another path may be holding the move.
                return (
                    decide(state, credit_for(int(request.earliest), request.arrival), request.arrival) or None
                )
        return events

    def _time_owed(self, state: State, now: Instant) -> tuple[Event, ...]:
        for start, end in self._heartbeat.outages_after(state.time):
            owed = credit_for(start, end)
            # An outage can grow with each heartbeat, and a credit for every step would fill the logs.
            if owed.end - state.credited_to >= _SMALLEST_CREDIT_MS and (
                credit := decide(state, owed, Instant(end))
            ):
                return credit
        if (
            now - self._heartbeat.proven > LONGEST_GAP_MS and now > state.credited_to
        ):  # An outage is under way.
            return decide(state, credit_for(self._heartbeat.proven, now), now)
        return ()

    async def _commit(self, drafts: list[_Draft]) -> list[Committed]:
        """Stores the drafts and answers their commands. Returns the steps that landed."""
        began = time.monotonic()
        try:
            landed = await self._store.append(
                [Append(step, request.game.log.last_hash) for request, step, _ in drafts]
            )
        except Exception as error:
            self._heartbeat.note_failure()
            # It may have committed all the same. A retry will find it, and the outbox will publish it.
            for request, _, _ in drafts:
                request.reply(request.game, error)
            return []
        now, published, unfinished = time.monotonic(), [], []
        for request, step, events in drafts:
            game = request.game
            if step.game_id not in landed:  # Another replica won the race, or the log has been restored.
                self._reread(request, whole=True)
                continue
            game.confirmed = began
            self._cache.add(game, step)
            published.append(Committed(step, game.view(step), request.origin))
            if moved := isinstance(events[0], Moved):
                _MOVE_SECONDS.observe(now - request.began)
            if moved or step.first_number == 1:
                request.reply(game, step)
            else:  # The step may only be a credit, or a timeout. Deciding the command again gives its answer.
                unfinished.append(request)
            if not moved or step.state.outcome:
                _log(step, events)
        self._queue[:0] = unfinished
        return published

    def _reread(self, request: _Request, *, whole: bool = False) -> None:
        """The slow path. The game's later commands wait behind this one, and no other game's do."""
        self._rereading[request.game] = [request]
        self._cache.reread(request.game, partial(self._after_rereading, request.game), whole=whole)

    def _after_rereading(self, game: CachedGame, error: Exception | None) -> None:
        requests = self._rereading.pop(game)
        if error is None:
            self._queue[:0] = requests
            self._queued.set()
        else:
            if isinstance(error, Outage | PostgresError):
                self._heartbeat.note_failure()
            for request in requests:
                request.reply(game, error)

    def _retry_unproven(self) -> None:
        now, began = self._heartbeat.now(), time.monotonic()
        for request in self._unproven:
            request.arrival, request.earliest, request.began = now, now - self._heartbeat.stalled_ms(), began
            self._queue.append(request)
            self._queued.set()
        self._unproven.clear()

    def _oldest_waiting(self) -> float:
        waiting = chain(self._queue, (draft[0] for draft in self._committing), *self._rereading.values())
        return min((request.earliest for request in waiting), default=math.inf)


def _may_be_stale(request: _Request) -> bool:
    return not request.game.log.over and request.game.confirmed < request.began


def _command_for(asked: Asked, caller: Caller, terms: Terms) -> Command:
    if isinstance(asked, MakeMoveRequest):
        return Move(_side_of(caller, terms), asked.ply, asked.move)
    return Resign(_side_of(caller, terms), asked.abort_only) if isinstance(asked, ResignRequest) else asked


def _side_of(caller: Caller, terms: Terms) -> Side:
    if caller.player_id in terms.players:
        return SIDES[terms.players.index(caller.player_id)]
    for side in SIDES:
        if caller.role == access_pb2.ROLE_BOT and Zen.of(terms.players[side]):
            return side
    raise Refusal(Reason.NOT_A_PLAYER, "You may watch this game, but only its players may act in it.")


def _answering_step(game_log: GameLog, asked: Asked) -> Step:
    """For a command that has been carried out already. A retry gets the same answer as the first try."""
    if isinstance(asked, MakeMoveRequest):
        return game_log.step_of_ply(asked.ply)
    return game_log.step_holding(1) if isinstance(asked, Start) else game_log.last_step


def _log(step: Step, events: tuple[Event, ...]) -> None:
    if step.first_number == 1:
        log.info("a game began", game_id=step.game_id, players=step.state.terms.players)
    elif outcome := step.state.outcome:
        log.info("a game ended", game_id=step.game_id, result=outcome.describe(step.state.terms.variant))
    elif isinstance(credit := events[0], Credited):
        log.info("time was given back", game_id=step.game_id, seconds=(credit.end - credit.start) / 1000)
