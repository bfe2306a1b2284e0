"""Takes a seek from its request to its game."""

import asyncio
import re
import secrets
import time
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing

from prometheus_client import Histogram

from t3hex.ids import derive_id
from t3hex.refusals import Reason, Refusal
from t3hex.rules import Zen
from t3hex.rules.rating import START
from t3hex.setups import Setup
from t3hex.v1.game_pb2 import GAME_STATUS_PLAYING, Game
from t3hex.v1.matchmaker_pb2 import ChallengeStatus, SeekStatus, Waiting
from t3hex.v1.rating_pb2 import GetRatingsRequest
from t3hex.v1.rating_pb2_grpc import RatingServiceStub
from t3hex_matchmaker.by_name.declines import declined
from t3hex_matchmaker.challenges import Challenge
from t3hex_matchmaker.fair_play.conduct import Conduct, require_none_rated
from t3hex_matchmaker.games import Games
from t3hex_matchmaker.lobby import Lobby
from t3hex_matchmaker.seeks import Seek, is_rated, pool_of, setup_of
from t3hex_matchmaker.store import Store
from t3hex_runtime.errors import Outage
from t3hex_runtime.limits.counters import StreamLimit
from t3hex_runtime.play.router import Router
from t3hex_runtime.rpc.peers import Peer
from t3hex_runtime.telemetry.logs import log

_CODE = re.compile(r"[a-z2-7]{8}")
_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 0.2
_WAIT = Histogram(
    "t3hex_seek_wait_seconds",
    "How long a seek in a pool waited for its opponent.",
    buckets=(0.25, 1, 2, 5, 15, 60, 300),
)


class Matchmaker:
    def __init__(
        self,
        store: Store,
        lobby: Lobby,
        conduct: Conduct,
        games: Games,
        router: Router,
        rating: Peer,
        waiting: StreamLimit,
    ) -> None:
        self._store = store
        self._lobby = lobby
        self._conduct = conduct
        self._games = games
        self._router = router
        self._rating = rating
        self._waiting = waiting
        self._get_ratings = RatingServiceStub(rating.channel).GetRatings

    async def pool_seek(self, seek_id: str, player_id: str, names: Sequence[str], *, of_a_site: bool) -> Seek:
        if of_a_site and any(map(is_rated, names)):
            require_none_rated(await self._games.live_at_a_site(player_id))
        ratings = await self._ratings_of(player_id)
        pools = {name: ratings.get(setup_of(name).size, START) if is_rated(name) else START for name in names}
        return Seek(seek_id, player_id, list(pools), list(pools.values()))

    def challenge_seek(self, seek_id: str, player_id: str, setup: Setup, invitee_id: str) -> Seek:
        code = derive_id(secrets.token_hex())[:8]
        return Seek(seek_id, player_id, [pool_of(setup)], [START], code=code, invitee_id=invitee_id)

    async def rematch_seek(self, seek_id: str, player_id: str, game_id: str) -> Seek:
        game = await self._games.current(game_id)
        players = (game.top_bottom.player_id, game.left_right.player_id)
        if player_id not in players:
            raise Refusal(Reason.NOT_A_PLAYER, "Only a game's players may ask for a rematch.")
        if any(map(Zen.of, players)):
            raise Refusal(Reason.REMATCH_NOT_ALLOWED, "Zen needs no asking: start a new game against it.")
        if game.status == GAME_STATUS_PLAYING:
            raise Refusal(Reason.REMATCH_NOT_ALLOWED, "That game is still being played.")
        setup = Setup.of(game)._replace(
            move_limit=None
        )  # `Games.start` takes the terms from the game itself.
        [other] = {*players} - {player_id}
        return Seek(seek_id, player_id, [pool_of(setup)], [START], rematch_of=game_id, invitee_id=other)

    async def wait_for_match(self, seek: Seek, address: str) -> AsyncGenerator[SeekStatus]:
        """Waiting seeks are limited by address, because each renewal of a lease writes a row."""
        with self._waiting.held(address):
            async with aclosing(self._statuses(seek._replace(address=address))) as statuses:
                async for status in statuses:
                    yield status

    async def _statuses(self, seek: Seek) -> AsyncGenerator[SeekStatus]:
        asked, seek, began = seek, await self._store.open(seek), time.monotonic()
        if seek.seek_id != asked.seek_id:
            await self._require_in_play(await self._games.start(seek.match))
        if seek.state == "waiting":
            if seek.open_to_pools:
                await self._conduct.require_may_seek(seek)
            with self._lobby.waiting(seek) as settled:
                await self._store.renew_leases([seek.seek_id], gone=())
                yield SeekStatus(waiting=Waiting(seek_id=seek.seek_id, code=seek.code or ""))
                seek = await settled
            if seek.state == "matched" and seek.open_to_pools:
                _WAIT.observe(time.monotonic() - began)
        if seek.state == "cancelled":
            raise Refusal(Reason.SEEK_CANCELLED, "The seek was cancelled.")
        if seek.state == "declined":
            raise declined(seek.decline_reason)
        if seek.state == "replaced":
            raise Refusal(Reason.SEEK_REPLACED, "Another seek or game of yours has replaced this one.")
        yield SeekStatus(matched=await self._games.start(seek.match))

    async def cancel(self, seek_id: str, player_id: str) -> None:
        if (seek := await self._store.cancel(seek_id, player_id)) is None:
            raise Refusal(Reason.SEEK_NOT_FOUND, f"You have no seek {seek_id}.")
        await self._require_unmatched(seek)

    async def decline(self, seek_id: str, player_id: str, reason: int) -> None:
        """It also succeeds if the challenge has been withdrawn, since no game will come of it."""
        if (seek := await self._store.decline(seek_id, player_id, reason)) is None:
            raise Refusal(Reason.CHALLENGE_NOT_FOUND, "No such challenge names you.")
        await self._require_unmatched(seek)

    async def _require_unmatched(self, seek: Seek) -> None:
        if seek.state == "matched":
            game_id = (await self._games.start(seek.match)).game_id
            raise Refusal(
                Reason.ALREADY_MATCHED, f"Too late: game {game_id} has begun.", {"game_id": game_id}
            )

    async def challenge(self, code: str, player_id: str) -> Challenge:
        folded = code.strip().lower()
        found = await self._store.challenge(folded) if _CODE.fullmatch(folded) else Challenge()
        return found.as_seen_by(player_id)

    async def status_of(self, challenge: Challenge) -> ChallengeStatus:
        if (seek := challenge.seek) is None:
            return ChallengeStatus(state=challenge.state)
        return ChallengeStatus(
            state=challenge.state,
            maker_id=seek.player_id,
            opponent_id=seek.invitee_id,
            setup=setup_of(seek.pools[0]).message(),
            game_id=(await self._games.start(seek.match)).game_id if seek.state == "matched" else "",
        )

    async def accept(self, player_id: str, code: str) -> Game:
        seek = first_look = (await self.challenge(code, player_id)).require_open_to(player_id)
        if seek.player_id == player_id:
            raise Refusal(Reason.OWN_CHALLENGE, "That is your own challenge. Give the code to a friend.")
        pause = _FIRST_PAUSE
        while seek.state != "matched":
            # Only a lease renewed since this call began proves that the challenger is still connected.
            if seek.seen_time > first_look.seen_time:
                await self._router.require_ready()
                await self._store.accept(seek.seek_id, player_id)
            else:
                await asyncio.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE)
            seek = (await self.challenge(code, player_id)).require_open_to(player_id)
        return await self._games.start(seek.match)

    async def _require_in_play(self, rematch: Game) -> None:
        game_id = rematch.game_id
        if (await self._games.current(game_id)).status != GAME_STATUS_PLAYING:
            message = f"That game has had its rematch, {game_id}. Ask for a rematch of that one."
            raise Refusal(Reason.REMATCH_NOT_ALLOWED, message, {"game_id": game_id})

    async def _ratings_of(self, player_id: str) -> dict[int, int]:
        """Fetches a player's ratings. While `rating` is down it returns none, and they are paired as a newcomer."""
        try:
            answer = await self._rating.call(self._get_ratings, GetRatingsRequest(player_id=player_id))
        except Outage as outage:
            log.warning("a seek waits without its ratings", player_id=player_id, cause=repr(outage.cause))
            return {}
        return {rating.size: rating.rating for rating in answer.ratings}
