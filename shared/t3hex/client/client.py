"""`Client`, the API for players."""

from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from itertools import product
from typing import Any
from uuid import uuid4

from t3hex.client.accounts import AccountCalls
from t3hex.client.analysis import AnalysisCalls
from t3hex.client.challenges import ChallengeCalls
from t3hex.client.games import Game, game_id_of
from t3hex.client.ratings import RatingCalls
from t3hex.client.session import PAGE_SIZE
from t3hex.client.tournaments import EntrantCalls
from t3hex.log.codec import SIDE_CODES
from t3hex.refusals import Reason, Refusal, quoted
from t3hex.rules import Side, Variant, Zen, variant_named
from t3hex.setups import asked_setup
from t3hex.times import instant
from t3hex.v1 import clock_pb2, game_pb2, matchmaker_pb2, report_pb2
from t3hex.v1.events_pb2 import Event

OnWaiting = Callable[[matchmaker_pb2.Waiting], object]


class Client(AccountCalls, AnalysisCalls, ChallengeCalls, RatingCalls, EntrantCalls):
    """One player's connection. Use it with `async with`. A refused call raises `t3hex.Refusal`.

    `server` is HOST:PORT, by default `T3HEX_SERVER`. Given a `home` folder, the sign-in and the receipts are
    kept there. Unless it is signed in first, the client becomes a guest. A call is retried for `patience`
    seconds while the server is away.
    """

    # Starting a game

    async def play_zen(
        self,
        level: Zen | str,
        *,
        variant: Variant | str = "t3",
        size: int | None = None,
        minutes: int | None = None,
        side: Side | str | None = None,
    ) -> Game:
        """Starts a game against Zen. `level` is "calm" or "master". Without `side`, one is drawn at random."""
        name = level.value if isinstance(level, Zen) else level
        if name not in {zen.value for zen in Zen}:
            raise Refusal(Reason.BAD_REQUEST, f"Zen's levels are calm and master, not {quoted(name)}.")
        setup = asked_setup(variant, size, minutes)
        if isinstance(side, str):
            side = variant_named(setup.variant).side_named(side)
        request = game_pb2.StartZenGameRequest(
            request_id=str(uuid4()),
            setup=setup,
            level=game_pb2.ZenLevel.Value(f"ZEN_LEVEL_{name.upper()}"),
            side=SIDE_CODES[side],
        )
        return self._as_game((await self._calls.unary(self._games.StartZenGame, request)).game)

    async def seek(
        self,
        *,
        variant: Variant | str = "t3",
        size: int | Sequence[int] | None = None,
        minutes: int | Sequence[int] | None = None,
        on_waiting: OnWaiting | None = None,
    ) -> Game:
        """Waits for an opponent in every combination of the sizes and banks. Cancel the task to give up."""
        choices = product(*(value if isinstance(value, Sequence) else [value] for value in (size, minutes)))
        setups = [asked_setup(variant, *choice) for choice in choices]
        request = matchmaker_pb2.SeekRequest(request_id=str(uuid4()), setups=setups)
        return await self._matched(self._matchmaker.Seek, request, on_waiting)

    async def challenge(
        self,
        on_waiting: OnWaiting,
        *,
        variant: Variant | str = "t3",
        size: int | None = None,
        minutes: float | None = None,
        move_seconds: float | None = None,
    ) -> Game:
        """Creates a challenge and waits until it is accepted. `on_waiting` gets the `code` to give a friend.

        T-3 Hex takes any `size` from 5 to 19, any bank and any limit for a move, each up to two hours.
        """
        request = matchmaker_pb2.ChallengeRequest(
            request_id=str(uuid4()), setup=asked_setup(variant, size, minutes, move_seconds)
        )
        return await self._matched(self._matchmaker.Challenge, request, on_waiting)

    async def challenge_player(
        self,
        opponent: str,
        *,
        variant: Variant | str = "t3",
        size: int | None = None,
        minutes: float | None = None,
        move_seconds: float | None = None,
        on_waiting: OnWaiting | None = None,
    ) -> Game:
        """Challenges a player or a bot by name or id, and waits for the game or for `CHALLENGE_DECLINED`."""
        if not opponent:
            raise Refusal(Reason.BAD_REQUEST, "Name the player to challenge.")
        request = matchmaker_pb2.ChallengeRequest(
            request_id=str(uuid4()),
            setup=asked_setup(variant, size, minutes, move_seconds),
            opponent=opponent,
        )
        return await self._matched(self._matchmaker.Challenge, request, on_waiting)

    async def accept(self, code: str) -> Game:
        request = matchmaker_pb2.AcceptChallengeRequest(code=code)
        return self._as_game((await self._calls.unary(self._matchmaker.AcceptChallenge, request)).game)

    async def rematch(self, game: Game | str, *, on_waiting: OnWaiting | None = None) -> Game:
        """Asks for a rematch with the sides exchanged, and waits for the opponent to ask too."""
        request = matchmaker_pb2.RematchRequest(request_id=str(uuid4()), game_id=game_id_of(game))
        return await self._matched(self._matchmaker.Rematch, request, on_waiting)

    async def cancel_seek(self, seek_id: str) -> None:
        """Cancels a seek. If this returns without a refusal, the seek creates no game."""
        await self._calls.unary(
            self._matchmaker.CancelSeek, matchmaker_pb2.CancelSeekRequest(seek_id=seek_id)
        )

    async def pools(self) -> Sequence[matchmaker_pb2.Pool]:
        return (await self._calls.unary(self._matchmaker.ListPools, matchmaker_pb2.ListPoolsRequest())).pools

    # Playing and watching

    async def move(self, game: Game, move: str) -> Game:
        """Plays a move in the position that `game` shows, never a later one. Returns once it is on disk."""
        request = game_pb2.MakeMoveRequest(game_id=game.game_id, ply=game.message.next_ply, move=move)
        answer = (await self._command(game_pb2.PlayRequest(move=request))).moved
        self._receipts.keep(answer.receipt, answer.game)
        return self._as_game(answer.game)

    async def resign(self, game: Game | str) -> Game:
        answer = (
            await self._command(game_pb2.PlayRequest(resign=game_pb2.ResignRequest(game_id=game_id_of(game))))
        ).resigned
        self._receipts.keep(answer.receipt, answer.game)
        return self._as_game(answer.game)

    async def follow(self, game: Game | str, *, from_event: int = 0) -> AsyncGenerator[Game]:
        """Yields the game now, or as of `from_event`, and then after each change until it is over.

        If a failover loses events that it has yielded or caused, it goes on from a snapshot that is marked `rewound`.
        """
        game_id, rewound = game_id_of(game), False
        while True:
            try:
                async with aclosing(self._updates(game_id, from_event)) as updates:
                    async for update in updates:
                        receipt = self.receipt(game_id)
                        overtaken = receipt is not None and receipt.event_number > update.game.event_number
                        yield Game(update.game, self._identity.player_id, update.events, overtaken, rewound)
                        rewound = False
                return
            except Refusal as refusal:
                if refusal.reason != Reason.LOG_REWOUND:
                    raise
                self._receipts.latest.pop(game_id, None)
                from_event, rewound = 0, True

    async def game(self, game_id: str) -> Game:
        return self._as_game(
            (await self._calls.unary(self._games.GetGame, game_pb2.GetGameRequest(game_id=game_id))).game
        )

    async def games(self, player_id: str = "") -> AsyncGenerator[Game]:
        """A player's games, by default your own, newest first."""
        request = game_pb2.ListGamesRequest(player_id=player_id, page_size=PAGE_SIZE)
        async for page in self._calls.pages(self._games.ListGames, request):
            for game in page.games:
                yield self._as_game(game)

    async def live_games(self, player_id: str = "") -> AsyncGenerator[Game]:
        """The games in play, by default everyone's, newest first."""
        request = game_pb2.ListLiveGamesRequest(player_id=player_id, page_size=PAGE_SIZE)
        async for page in self._calls.pages(self._games.ListLiveGames, request):
            for game in page.games:
                yield self._as_game(game)

    async def report(self, reason: str, *, game: Game | str = "", player_id: str = "") -> str:
        """Reports a game or a player to the operator. Returns the report's id."""
        request = report_pb2.CreateReportRequest(game_id=game_id_of(game), player_id=player_id, reason=reason)
        return (await self._calls.unary(self._reports.CreateReport, request)).report_id

    async def clock(self, game: Game | str) -> clock_pb2.Clock:
        return (
            await self._calls.unary(
                self._clocks.GetClock, clock_pb2.GetClockRequest(game_id=game_id_of(game))
            )
        ).clock

    async def server_time(self) -> int:
        """Returns the server's time, in milliseconds since 1970."""
        return instant(
            (await self._connection.call(self._clocks.GetServerTime, clock_pb2.GetServerTimeRequest())).time
        )

    def receipt(self, game: Game | str) -> game_pb2.Receipt | None:
        """Returns the receipt for this client's latest command in a recent game, to pass to `audit_log`."""
        return self._receipts.latest.get(game_id_of(game))

    async def _updates(self, game_id: str, from_event: int) -> AsyncGenerator[game_pb2.GameUpdate]:
        """Resumes from the last event and not the next, to see that the log still holds it."""
        last: Event | None = None

        async def watch() -> AsyncGenerator[game_pb2.GameUpdate]:
            if last is not None:  # A log that is one event short would look like one with nothing new yet.
                async with aclosing(self._stream.watch(game_id, 0)) as snapshots:
                    if (await anext(snapshots)).game.event_number < last.number:
                        raise _rewound()
            async with aclosing(self._stream.watch(game_id, last.number if last else from_event)) as updates:
                async for update in updates:
                    yield update

        try:
            async with aclosing(self._calls.resumed(watch)) as resumed:
                async for update in resumed:
                    if self._receipts.is_lost(update):
                        raise _rewound()
                    if last is None or update.events[0].number > last.number:
                        last = update.events[-1]
                        yield update
                    elif list(update.events) != [last]:
                        raise _rewound()
        except Refusal as refusal:
            raise _rewound() if last and refusal.reason == Reason.EVENT_NOT_FOUND else refusal from None

    def _as_game(self, game: game_pb2.Game) -> Game:
        return Game(game, self._identity.player_id)

    async def _command(self, request: game_pb2.PlayRequest) -> game_pb2.PlayAnswer:
        return await self._calls.retried(lambda: self._stream.command(request))

    async def _matched(self, method: Any, request: object, on_waiting: OnWaiting | None) -> Game:
        async with aclosing(self._calls.resumed(lambda: self._calls.stream(method, request))) as responses:
            async for response in responses:
                if response.status.HasField("matched"):
                    return self._as_game(response.status.matched)
                if on_waiting is not None:
                    on_waiting(response.status.waiting)
                    on_waiting = None
        raise Refusal(Reason.SERVER_FAULT, "The server ended the seek without a game.")


def _rewound() -> Refusal:
    return Refusal(Reason.LOG_REWOUND, "The server has lost this game's last events.")
