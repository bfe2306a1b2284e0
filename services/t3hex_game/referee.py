"""Carries out commands: decides each against the log, appends what it causes, and decides again on a race."""

import secrets
from collections.abc import Callable

from t3hex.log.commands import ClaimTimeout, Command, Move, Resign, Start
from t3hex.log.decider import decide
from t3hex.log.events import Event, Instant, Terms
from t3hex.log.game_log import Step
from t3hex.log.seals import PrivateKey
from t3hex.log.views import game_view, receipt
from t3hex.refusals import Reason, Refusal
from t3hex.rules import BySide, Side, Zen
from t3hex.setups import Setup
from t3hex.v1 import access_pb2, game_pb2
from t3hex_game.appender import Appender
from t3hex_game.dice_secrets import DiceSecrets
from t3hex_game.tables import Table, Tables
from t3hex_runtime.callers import Caller


class Referee:
    def __init__(
        self,
        tables: Tables,
        appender: Appender,
        seal_key: PrivateKey,
        dice: DiceSecrets,
        move_limit: int,
        now: Callable[[], Instant],
    ) -> None:
        self._tables = tables
        self._appender = appender
        self._seal_key = seal_key
        self._dice = dice
        self._move_limit = move_limit
        self._now = now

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
        terms = Terms(setup.variant, setup.size, seated, setup.bank, self._move_limit, rated, commitment)
        table = self._tables.get(game_id)
        await self._carry_out(table, Start(terms), self._now())
        return game_view(self._tables.keep(table).log.steps[0])

    async def move(
        self, caller: Caller, game_id: str, ply: int, move: str
    ) -> tuple[game_pb2.Game, game_pb2.Receipt]:
        arrival = self._now()
        table = await self._tables.known(game_id)
        await self._carry_out(table, Move(_side_of(caller, table), ply, move), arrival)
        return _answer(table, table.log.step_of_ply(ply))

    async def resign(self, caller: Caller, game_id: str) -> tuple[game_pb2.Game, game_pb2.Receipt]:
        arrival = self._now()
        table = await self._tables.known(game_id)
        await self._carry_out(table, Resign(_side_of(caller, table)), arrival)
        return _answer(table, table.log.steps[-1])

    async def claim_timeout(self, game_id: str) -> game_pb2.Game:
        arrival = self._now()
        table = await self._tables.known(game_id)
        await self._carry_out(table, ClaimTimeout(), arrival)
        return table.view()

    async def _carry_out(self, table: Table, command: Command, arrival: Instant) -> None:
        """Returns once the log holds what the command asks for, or raises why it never will."""
        async with table.one_at_a_time:
            try:
                events = self._decide(table, command, arrival)
            except Refusal:
                events = ()
            if not events:
                # A table that is behind may not be the reason to refuse, or to do nothing.
                await self._tables.current(table.game_id)
                events = self._decide(table, command, arrival)
            while events:
                step = table.log.draft(events, self._seal_key)
                if not await self._appender.append(table, step):
                    await self._tables.read_on([table])
                    if table.log.last_number < step.first_number:
                        await self._tables.reload(table)
                events = self._decide(table, command, arrival)

    def _decide(self, table: Table, command: Command, arrival: Instant) -> tuple[Event, ...]:
        state = table.log.state
        terms = command.terms if isinstance(command, Start) else table.state.terms
        secret = b"" if table.log.over else self._dice.behind(terms.dice_commitment, table.game_id)
        return decide(state, command, arrival, secret)


def _side_of(caller: Caller, table: Table) -> Side:
    for side, player_id in zip(Side, table.state.terms.players, strict=True):
        if Zen.of(player_id) if caller.role == access_pb2.ROLE_BOT else player_id == caller.player_id:
            return side
    raise Refusal(Reason.NOT_A_PLAYER, "You may watch this game, but only its players may act in it.")


def _answer(table: Table, step: Step) -> tuple[game_pb2.Game, game_pb2.Receipt]:
    return table.view(step), receipt(step)
