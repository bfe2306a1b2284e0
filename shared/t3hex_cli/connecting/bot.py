"""A bot account that is online: it stays in the lobby, answers challenges, and plays every game that it is in."""

import asyncio
import time
from collections.abc import Sequence, Set
from contextlib import suppress
from typing import NamedTuple

from t3hex.bot_limits import objection
from t3hex.client import Client, Game
from t3hex.refusals import Reason, Refusal
from t3hex.setups import Setup
from t3hex.v1 import matchmaker_pb2 as pb
from t3hex.v1.account_pb2 import Player
from t3hex_cli.connecting.engines import Engines
from t3hex_cli.connecting.pace import Pace
from t3hex_cli.connecting.playing import Playing
from t3hex_cli.gtp.remote import EngineFault
from t3hex_cli.output import complain, note, printable, say
from t3hex_cli.tasks import together
from t3hex_cli.terminal.summaries import setup_in_words
from t3hex_runtime.loops import wait_and_clear

_ROUND_SECONDS = 3
_LOOK_SECONDS = 1.5  # A tournament's game may allow only 5 seconds for its first move.
_ROOM_SECONDS = 2  # A rematch can be asked for before the end of its game has reached us.
_REMATCH_SECONDS = 5
_FAREWELL_SECONDS = 2


class Policy(NamedTuple):
    """Which challenges the owner takes."""

    limits: pb.BotLimits
    games: int
    guests: bool
    only: Set[str]
    """The ids of the only players to accept. Empty means anyone."""


class Bot:
    def __init__(self, client: Client, engines: Engines, policy: Policy, pace: Pace) -> None:
        self._client = client
        self._engines = engines
        self._policy = policy
        self._pace = pace
        self._clock_offset = 0
        self._games: dict[str, asyncio.Task[None]] = {}
        self._just_ended: set[str] = set()
        self._challenges: Sequence[pb.IncomingChallenge] = ()
        self._games_changed, self._game_ended, self._challenged = (asyncio.Event() for _ in range(3))

    async def run(self, greeting: str) -> None:
        """Runs until it is cancelled, or the sign-in ends."""
        self._clock_offset = await self._client.server_time() - _local_time()
        try:
            await self._take_up_games()
            await self._announce()
            say(printable(greeting))
            loops = self._stay_online, self._find_games, self._listen, self._answer_all, self._report_outages
            await together(loop() for loop in loops)
        finally:
            await self._leave()

    @property
    def _busy(self) -> bool:
        return len(self._games) >= self._policy.games

    async def _stay_online(self) -> None:
        while True:
            await wait_and_clear(self._games_changed, _ROUND_SECONDS)
            await self._announce()

    async def _announce(self) -> None:
        await self._client.announce_bot(self._policy.limits, busy=self._busy)

    async def _find_games(self) -> None:
        """It has a loop of its own, because games start and their clocks run while the matchmaker is down."""
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            await self._take_up_games()

    async def _take_up_games(self) -> None:
        """Those that came by no challenge: a tournament's, or those from before a restart."""
        self._just_ended.clear()  # One that is in play after this has lost its end in a failover.
        async for game in self._client.live_games((await self._client.me()).player_id):
            self._begin(game)

    async def _listen(self) -> None:
        async for challenges in self._client.incoming_challenges():
            self._challenges = challenges
            self._challenged.set()

    async def _answer_all(self) -> None:
        """Answers one at a time. A challenge whose answer was refused is tried again while it stands."""
        answered: set[str] = set()
        while True:
            await wait_and_clear(self._challenged, _ROUND_SECONDS)
            if self._busy and any(each.seek_id not in answered for each in self._challenges):
                self._game_ended.clear()
                await wait_and_clear(self._game_ended, _ROOM_SECONDS)
            answered &= {each.seek_id for each in self._challenges}
            for challenge in [each for each in self._challenges if each.seek_id not in answered]:
                try:
                    await self._answer(challenge)
                    answered.add(challenge.seek_id)
                except TimeoutError:
                    pass
                except Refusal as refusal:
                    if refusal.reason != Reason.CHALLENGE_NOT_FOUND:
                        complain(printable(f"A challenge could not be answered. {refusal.message}"))

    async def _answer(self, challenge: pb.IncomingChallenge) -> None:
        player = await self._client.player(challenge.player_id)
        if declined := await self._objection(challenge, player):
            await self._client.decline(challenge, declined[0])
            say(printable(f"Declined {player.display_name}. {declined[1]}"))
        elif challenge.rematch_of:
            async with asyncio.timeout(_REMATCH_SECONDS):  # The other player may have just left.
                self._begin(await self._client.rematch(challenge.rematch_of))
        else:
            self._begin(await self._client.accept(challenge.code))

    async def _objection(
        self, challenge: pb.IncomingChallenge, player: Player
    ) -> "tuple[pb.DeclineReason.ValueType, str] | None":
        """The last check gets an engine ready, so that it does not start on the clock."""
        policy, setup = self._policy, Setup.of(challenge.setup)
        if policy.only and player.player_id not in policy.only:
            return pb.DECLINE_REASON_PLAYER, "--only does not name them."
        if player.guest and not policy.guests:
            return pb.DECLINE_REASON_GUEST, "They are a guest."
        if why := objection(policy.limits, setup, rematch=bool(challenge.rematch_of)):
            return pb.DECLINE_REASON_SETUP, why
        if self._busy:
            return pb.DECLINE_REASON_BUSY, "The bot has as many games as --games allows."
        try:
            async with self._engines.lent() as engine:
                await engine.new_game(setup.size)
        except EngineFault as fault:
            return pb.DECLINE_REASON_OUT_OF_ORDER, f"The engine {fault}."
        return None

    def _begin(self, game: Game) -> None:
        if game.game_id not in self._games and game.game_id not in self._just_ended:
            self._games[game.game_id] = asyncio.create_task(self._play(game))
            self._games_changed.set()

    async def _play(self, game: Game) -> None:
        introduction = asyncio.create_task(self._introduce(game))
        try:
            async with self._engines.lent() as engine:
                game = await Playing(self._client, engine, self._pace, self._server_time).to_the_end(game)
            self._just_ended.add(game.game_id)
            assert game.outcome
            say(f"Game {game.game_id}: {game.outcome.describe(game.position.variant)}")
        except Refusal as refusal:
            complain(printable(f"Game {game.game_id} cannot be followed. {refusal.message}"))
            await asyncio.sleep(_ROUND_SECONDS)
        finally:
            introduction.cancel()
            del self._games[game.game_id]
            self._games_changed.set()
            self._game_ended.set()

    async def _introduce(self, game: Game) -> None:
        """It has a task of its own, because no move should wait for a name."""
        [other] = (seat.player_id for seat in game.seats if seat.side_name != game.you)
        with suppress(Refusal):
            name = (await self._client.names([other]))[other]
            terms = setup_in_words(Setup.of(game.message))
            say(printable(f"Game {game.game_id}: {str(game.you).capitalize()} against {name}, {terms}."))

    async def _report_outages(self) -> None:
        away = False
        while True:
            await asyncio.sleep(0.5)
            if self._client.reconnecting != away:
                away = not away
                note("The server is not answering. Trying again ..." if away else "Connected again.")

    async def _leave(self) -> None:
        if games := dict(self._games):
            note(f"The clocks are still running in {', '.join(games)}. Connect again to go on.")
            for task in games.values():
                task.cancel()
            await asyncio.wait(games.values())
        with suppress(Refusal, TimeoutError):
            async with asyncio.timeout(_FAREWELL_SECONDS):
                await self._client.announce_bot(None)

    def _server_time(self) -> int:
        return _local_time() + self._clock_offset


def _local_time() -> int:
    return round(time.time() * 1000)
