"""Carries out commands: decides each against the log, appends what it causes, and decides again on a race."""

import secrets
import time

from prometheus_client import Histogram

from t3hex.log.commands import Abort, ClaimTimeout, Command, Move, Resign, Start
from t3hex.log.decider import decide
from t3hex.log.events import Credited, Event, Instant, Moved, Terms
from t3hex.log.game_log import Step
from t3hex.log.views import game_view
from t3hex.refusals import Reason, Refusal
from t3hex.rules import BySide, Side, Zen
from t3hex.rules.sides import SIDES
from t3hex.setups import Setup
from t3hex.v1 import access_pb2, game_pb2
from t3hex_game.commands.appender import Appender
from t3hex_game.commands.heartbeat import Heartbeat, credit_for
from t3hex_game.keys.dice_secrets import DiceSecrets
from t3hex_game.keys.seal_keys import SealKeys
from t3hex_game.storage.cache import CachedGame, GameCache
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.telemetry.logs import log

_MOVE_SECONDS = Histogram(
    "t3hex_move_seconds",
    "From a move's arrival until it is on disk.",
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5),
)


class Referee:
    def __init__(
        self,
        cache: GameCache,
        appender: Appender,
        heartbeat: Heartbeat,
        seals: SealKeys,
        dice: DiceSecrets,
        move_limit: int,
    ) -> None:
        self._cache = cache
        self._appender = appender
        self._heartbeat = heartbeat
        self._seals = seals
        self._dice = dice
        self.move_limit = move_limit
        self._now = heartbeat.now

    async def start(
        self,
        game_id: str,
        setup: Setup,
        player_ids: BySide[str],
        side: Side | None = None,
        *,
        rated: bool = False,
    ) -> game_pb2.Game:
        """The first player takes `side`, which is drawn at random if it is not given."""
        first, second = player_ids
        side = secrets.choice(list(Side)) if side is None else side
        seated = (first, second) if side is Side.TOP_BOTTOM else (second, first)
        commitment = self._dice.commitment(game_id) if setup.variant.has_dice else b""
        terms = Terms(setup.variant, setup.size, seated, setup.bank, self.move_limit, rated, commitment)
        cached = self._cache.get(game_id)
        await self._carry_out(cached, Start(terms), self._now())
        return game_view(self._cache.keep(cached).log.step_holding(1))

    async def move(self, caller: Caller, game_id: str, ply: int, move: str) -> bytes:
        arrival, began = self._now(), time.perf_counter()
        cached = await self._cache.known(game_id)
        await self._carry_out(cached, Move(_side_of(caller, cached), ply, move), arrival)
        _MOVE_SECONDS.observe(time.perf_counter() - began)
        return cached.encoded(cached.log.step_of_ply(ply)).answer()

    async def resign(self, caller: Caller, game_id: str) -> bytes:
        arrival = self._now()
        cached = await self._cache.known(game_id)
        await self._carry_out(cached, Resign(_side_of(caller, cached)), arrival)
        return cached.encoded(cached.log.last_step).answer()

    async def end(self, game_id: str, command: ClaimTimeout | Abort) -> game_pb2.Game:
        arrival = self._now()
        cached = await self._cache.known(game_id)
        await self._carry_out(cached, command, arrival)
        return cached.view()

    async def _carry_out(self, cached: CachedGame, command: Command, arrival: Instant) -> None:
        """Returns once the log holds what the command asks for, or raises why it never will."""
        await self._heartbeat.require_recent()
        async with cached.one_at_a_time:
            try:
                events = self._decide(cached, command, arrival)
            except Refusal:
                events = ()
            if not events:
                # The cache may be stale, so reread the log before refusing or doing nothing.
                if not cached.log.over:
                    await self._cache.refresh([cached])
                events = self._decide(cached, command, arrival)
            while events:
                step = cached.log.draft(events, self._seals.current)
                if await self._appender.append(cached, step):
                    if len(events) == 1 and type(events[0]) is Moved:
                        return  # The usual case, in which deciding again would only confirm it.
                    _log(step, events)
                else:
                    await self._cache.refresh([cached])
                    if cached.log.last_number < step.first_number:
                        await self._cache.reload(cached)
                events = self._decide(cached, command, arrival)

    def _decide(self, cached: CachedGame, command: Command, arrival: Instant) -> tuple[Event, ...]:
        """Any time that is owed to the mover is given back first, whatever the command."""
        state = cached.log.state
        if state is not None:
            for start, end in self._heartbeat.outages_after(state.time):
                if credit := decide(state, credit_for(start, end), Instant(end)):
                    return credit
        terms = command.terms if isinstance(command, Start) else cached.state.terms
        secret = b"" if cached.log.over else self._dice.secret_for(terms.dice_commitment, cached.game_id)
        return decide(state, command, arrival, secret)


def _log(step: Step, events: tuple[Event, ...]) -> None:
    if step.first_number == 1:
        log.info("a game began", game_id=step.game_id, players=step.state.terms.players)
    elif outcome := step.state.outcome:
        log.info("a game ended", game_id=step.game_id, result=outcome.describe(step.state.terms.variant))
    elif isinstance(credit := events[0], Credited):
        log.info("time was given back", game_id=step.game_id, seconds=(credit.end - credit.start) / 1000)


def _side_of(caller: Caller, cached: CachedGame) -> Side:
    players = cached.state.terms.players
    if caller.player_id in players:
        return SIDES[players.index(caller.player_id)]
    for side in SIDES:
        if caller.role == access_pb2.ROLE_BOT and Zen.of(players[side]):
            return side
    raise Refusal(Reason.NOT_A_PLAYER, "You may watch this game, but only its players may act in it.")
