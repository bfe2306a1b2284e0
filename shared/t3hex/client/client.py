"""Everything that a player can do, as methods of one object."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable, Iterable, Sequence
from contextlib import aclosing
from itertools import product
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

from t3hex.client.calls import Calls
from t3hex.client.connection import Connection
from t3hex.client.games import Game
from t3hex.client.identity import Identity
from t3hex.client.keychain import Keychain
from t3hex.client.play_stream import PlayStream
from t3hex.client.receipts import Receipts
from t3hex.client.transport import chosen_server
from t3hex.ids import is_id
from t3hex.log.codec import SIDE_CODES
from t3hex.log.entries import Entry
from t3hex.log.seals import PublicKey
from t3hex.refusals import Reason, Refusal, quoted
from t3hex.rules import Zen, variant_named
from t3hex.setups import asked_setup
from t3hex.times import instant
from t3hex.v1 import account_pb2, clock_pb2, game_pb2, matchmaker_pb2, rating_pb2
from t3hex.v1.account_pb2_grpc import AccountServiceStub
from t3hex.v1.clock_pb2_grpc import ClockServiceStub
from t3hex.v1.game_pb2_grpc import GameServiceStub
from t3hex.v1.matchmaker_pb2_grpc import MatchmakerServiceStub
from t3hex.v1.rating_pb2_grpc import RatingServiceStub

OnWaiting = Callable[[matchmaker_pb2.Waiting], object]

_PAGE_SIZE = 50
_RETRY_SECONDS = 1.5


class Client:
    """One player's connection. Use it with `async with`. Whatever is turned down raises `t3hex.Refusal`.

    `server` is HOST:PORT, by default `T3HEX_SERVER`. Given a `home` folder, the sign-in and the receipts are
    kept there. Unless it is signed in first, the client becomes a guest. A call is retried for `patience`
    seconds while the server is away.
    """

    def __init__(self, server: str | None = None, *, home: Path | None = None, patience: float = 60) -> None:
        self.server = chosen_server(server)
        self.receipts = Receipts(home)
        self._connection = Connection(self.server, patience)
        self._identity = Identity(self._connection, Keychain(home, self.server), self._drop_stream)
        self._calls = Calls(self._connection, self._identity)
        channel = self._connection.channel
        self._accounts = AccountServiceStub(channel)
        self._clocks = ClockServiceStub(channel)
        self._games = GameServiceStub(channel)
        self._matchmaker = MatchmakerServiceStub(channel)
        self._ratings = RatingServiceStub(channel)
        self._stream = PlayStream(self._games, self._identity.authorise)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        self._stream.close()
        await self._connection.close()

    def be_patient(self, seconds: float) -> None:
        self._connection.patience = seconds

    @property
    def reconnecting(self) -> bool:
        """Whether a call or a watch has just found the server away, and is trying again."""
        return time.monotonic() - self._calls.last_outage < _RETRY_SECONDS

    # Accounts

    async def me(self) -> account_pb2.Player:
        return (await self._identity.tokens()).player

    async def access_token(self) -> str:
        """For calling the API by other means."""
        return (await self._identity.tokens()).access_token

    async def register(self, name: str, password: str) -> account_pb2.Player:
        """A guest keeps their games and ratings."""
        request = account_pb2.RegisterRequest(name=name, password=password)
        return await self._identity.sign_in(self._accounts.Register, request)

    async def sign_in(self, name: str, password: str) -> account_pb2.Player:
        request = account_pb2.SignInRequest(name=name, password=password)
        return await self._identity.sign_in(self._accounts.SignIn, request)

    async def sign_in_with_open_id(self, id_token: str) -> account_pb2.Player:
        """With an ID token from the issuer that the server trusts. The first time, a guest keeps their games."""
        request = account_pb2.SignInWithOpenIdRequest(id_token=id_token)
        return await self._identity.sign_in(self._accounts.SignInWithOpenId, request)

    async def change_password(self, name: str, password: str, new_password: str) -> account_pb2.Player:
        """Signs the account out everywhere else."""
        request = account_pb2.ChangePasswordRequest(name=name, password=password, new_password=new_password)
        return await self._identity.sign_in(self._accounts.ChangePassword, request)

    async def sign_out(self, *, even_a_guest: bool = True) -> account_pb2.Player | None:
        """Returns who was signed in, if anyone was. A guest can never sign in again."""
        return await self._identity.sign_out(even_a_guest=even_a_guest)

    async def player(self, id_or_name: str) -> account_pb2.Player:
        return (await self._calls.unary(self._accounts.GetPlayer, player_request(id_or_name))).player

    async def names(self, player_ids: Iterable[str]) -> dict[str, str]:
        """Display names by id. An id with no account stands for itself."""
        names = {player_id: player_id for player_id in player_ids}
        ids = list(names)
        for start in range(0, len(ids), 500):
            request = account_pb2.BatchGetPlayersRequest(player_ids=ids[start : start + 500])
            for player in (await self._calls.unary(self._accounts.BatchGetPlayers, request)).players:
                names[player.player_id] = player.display_name
        return names

    # Starting a game

    async def play_zen(
        self,
        level: Zen | str,
        *,
        variant: str = "t3",
        size: int | None = None,
        minutes: int | None = None,
        side: str | None = None,
    ) -> Game:
        """`level` is "calm" or "master". With no `side`, one is drawn."""
        name = level.value if isinstance(level, Zen) else level
        if name not in {zen.value for zen in Zen}:
            raise Refusal(Reason.BAD_REQUEST, f"Zen's levels are calm and master, not {quoted(name)}.")
        request = game_pb2.StartZenGameRequest(
            request_id=str(uuid4()),
            setup=asked_setup(variant, size, minutes),
            level=game_pb2.ZenLevel.Value(f"ZEN_LEVEL_{name.upper()}"),
            side=SIDE_CODES[None if side is None else variant_named(variant).side_named(side)],
        )
        return self._seen((await self._calls.unary(self._games.StartZenGame, request)).game)

    async def seek(
        self,
        *,
        variant: str = "t3",
        size: int | Sequence[int] | None = None,
        minutes: int | Sequence[int] | None = None,
        on_waiting: OnWaiting | None = None,
    ) -> Game:
        """Waits for an opponent, in every pool that the sizes and banks make. Cancel the task to give up."""
        choices = product(*(value if isinstance(value, Sequence) else [value] for value in (size, minutes)))
        setups = [asked_setup(variant, *choice) for choice in choices]
        request = matchmaker_pb2.SeekRequest(request_id=str(uuid4()), setups=setups)
        return await self._matched(self._matchmaker.Seek, request, on_waiting)

    async def challenge(
        self,
        on_waiting: OnWaiting,
        *,
        variant: str = "t3",
        size: int | None = None,
        minutes: int | None = None,
    ) -> Game:
        """Waits for the friend who is given the `code` that `on_waiting` gets."""
        request = matchmaker_pb2.ChallengeRequest(
            request_id=str(uuid4()), setup=asked_setup(variant, size, minutes)
        )
        return await self._matched(self._matchmaker.Challenge, request, on_waiting)

    async def accept(self, code: str) -> Game:
        request = matchmaker_pb2.AcceptChallengeRequest(code=code)
        return self._seen((await self._calls.unary(self._matchmaker.AcceptChallenge, request)).game)

    async def rematch(self, game: Game | str, *, on_waiting: OnWaiting | None = None) -> Game:
        """Waits for the opponent to ask as well."""
        request = matchmaker_pb2.RematchRequest(request_id=str(uuid4()), game_id=_id(game))
        return await self._matched(self._matchmaker.Rematch, request, on_waiting)

    async def cancel_seek(self, seek_id: str) -> None:
        """If this returns, the seek yields no game."""
        await self._calls.unary(
            self._matchmaker.CancelSeek, matchmaker_pb2.CancelSeekRequest(seek_id=seek_id)
        )

    async def pools(self) -> Sequence[matchmaker_pb2.Pool]:
        return (await self._calls.unary(self._matchmaker.ListPools, matchmaker_pb2.ListPoolsRequest())).pools

    # Playing and watching

    async def move(self, game: Game, move: str) -> Game:
        """Answers the position in `game`, and no later one. Returns once the move is on disk."""
        request = game_pb2.MakeMoveRequest(game_id=game.game_id, ply=game.message.next_ply, move=move)
        answer = (await self._command(game_pb2.PlayRequest(move=request))).moved
        self.receipts.keep(answer.receipt)
        return self._seen(answer.game)

    async def resign(self, game: Game | str) -> Game:
        answer = (
            await self._command(game_pb2.PlayRequest(resign=game_pb2.ResignRequest(game_id=_id(game))))
        ).resigned
        self.receipts.keep(answer.receipt)
        return self._seen(answer.game)

    async def follow(self, game: Game | str, *, from_event: int = 0) -> AsyncGenerator[Game]:
        """The game as it stands, or from the given event, and then after each change until it is over."""
        game_id = _id(game)
        async with aclosing(self._calls.resumed(lambda: self._stream.watch(game_id, from_event))) as updates:
            async for update in updates:
                from_event = update.game.event_number + 1
                receipt = self.receipts.latest.get(game_id)
                overtaken = receipt is not None and receipt.event_number > update.game.event_number
                yield Game(update.game, self._identity.player_id, update.events, overtaken)

    async def game(self, game_id: str) -> Game:
        return self._seen(
            (await self._calls.unary(self._games.GetGame, game_pb2.GetGameRequest(game_id=game_id))).game
        )

    async def games(self, player_id: str = "") -> AsyncGenerator[Game]:
        """A player's games, by default your own, newest first."""
        request = game_pb2.ListGamesRequest(player_id=player_id, page_size=_PAGE_SIZE)
        async for page in self._calls.pages(self._games.ListGames, request):
            for game in page.games:
                yield self._seen(game)

    async def live_games(self, player_id: str = "") -> AsyncGenerator[Game]:
        """The games in play, by default everyone's, newest first."""
        request = game_pb2.ListLiveGamesRequest(player_id=player_id, page_size=_PAGE_SIZE)
        async for page in self._calls.pages(self._games.ListLiveGames, request):
            for game in page.games:
                yield self._seen(game)

    async def clock(self, game: Game | str) -> clock_pb2.Clock:
        return (
            await self._calls.unary(self._clocks.GetClock, clock_pb2.GetClockRequest(game_id=_id(game)))
        ).clock

    async def server_time(self) -> int:
        """In milliseconds since 1970."""
        return instant(
            (await self._connection.call(self._clocks.GetServerTime, clock_pb2.GetServerTimeRequest())).time
        )

    async def log(self, game: Game | str) -> list[Entry]:
        answer = await self._calls.unary(self._games.ReadLog, game_pb2.ReadLogRequest(game_id=_id(game)))
        return list(map(Entry.of, answer.entries))

    async def log_keys(self) -> list[PublicKey]:
        answer = await self._connection.call(self._games.ListLogKeys, game_pb2.ListLogKeysRequest())
        return [PublicKey(key.public_key) for key in answer.keys]

    # Ratings

    async def ratings(self, player_id: str = "") -> dict[int, rating_pb2.Rating]:
        """By board size."""
        answer = await self._calls.unary(
            self._ratings.GetRatings, rating_pb2.GetRatingsRequest(player_id=player_id)
        )
        return {rating.size: rating for rating in answer.ratings}

    async def rating_changes(self, size: int, player_id: str = "") -> AsyncGenerator[rating_pb2.RatingChange]:
        """Newest first."""
        request = rating_pb2.ListRatingChangesRequest(player_id=player_id, size=size, page_size=_PAGE_SIZE)
        async for page in self._calls.pages(self._ratings.ListRatingChanges, request):
            for change in page.changes:
                yield change

    async def rating_change(self, game: Game) -> rating_pb2.RatingChange:
        """What a finished, rated game of yours did to your rating. Waits until it has been counted."""
        if not (game.you and game.winner and game.message.rated):
            raise Refusal(Reason.BAD_REQUEST, "Only your own finished, rated games move your rating.")
        while True:
            async with aclosing(self.rating_changes(game.message.size)) as changes:
                async for change in changes:
                    if change.game_id == game.game_id:
                        return change
                    if instant(change.end_time) < instant(game.message.end_time):
                        break
            await asyncio.sleep(0.1)

    async def leaderboard(self, size: int) -> AsyncGenerator[rating_pb2.Standing]:
        """Best first."""
        request = rating_pb2.ListStandingsRequest(size=size, page_size=_PAGE_SIZE)
        async for page in self._calls.pages(self._ratings.ListStandings, request):
            for standing in page.standings:
                yield standing

    async def standing(self, size: int) -> rating_pb2.Standing | None:
        """Your own line of the leaderboard, once you have one."""
        request = rating_pb2.ListStandingsRequest(size=size, page_size=1)
        page = await self._calls.unary(self._ratings.ListStandings, request)
        return page.own_standing if page.HasField("own_standing") else None

    def _drop_stream(self) -> None:
        """It was opened under a sign-in that is being left. Its watches resume under the next."""
        self._stream.close()

    def _seen(self, game: game_pb2.Game) -> Game:
        return Game(game, self._identity.player_id)

    async def _command(self, request: game_pb2.PlayRequest) -> game_pb2.PlayResponse:
        return await self._calls.retried(lambda: self._stream.command(request))

    async def _matched(self, method: Any, request: object, on_waiting: OnWaiting | None) -> Game:
        async with aclosing(self._calls.resumed(lambda: self._calls.stream(method, request))) as responses:
            async for response in responses:
                if response.status.HasField("matched"):
                    return self._seen(response.status.matched)
                if on_waiting is not None:
                    on_waiting(response.status.waiting)
                    on_waiting = None
        raise Refusal(Reason.SERVER_FAULT, "The server ended the seek without a game.")


def player_request(id_or_name: str) -> account_pb2.GetPlayerRequest:
    if is_id(id_or_name) or Zen.of(id_or_name):
        return account_pb2.GetPlayerRequest(player_id=id_or_name)
    return account_pb2.GetPlayerRequest(name=id_or_name)


def _id(game: Game | str) -> str:
    return game if isinstance(game, str) else game.game_id
