"""What an organiser does: creates a tournament, starts it or cancels it."""

from collections.abc import Callable

from t3hex.ids import derive_id
from t3hex.refusals import Reason, Refusal
from t3hex.times import timestamp
from t3hex.v1 import tournament_pb2 as pb
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.limits.counters import RateLimit
from t3hex_tournament import stages
from t3hex_tournament.peers import Peers
from t3hex_tournament.store import Store
from t3hex_tournament.terms import checked_terms, first_due

_MOST_FOR_A_PLAYER = 3


class Organising:
    def __init__(
        self,
        store: Store,
        peers: Peers,
        creations: RateLimit,
        most_for_an_address: int,
        wake: Callable[[], None],
    ) -> None:
        self._store = store
        self._peers = peers
        self._creations = creations
        self._most_for_an_address = most_for_an_address
        self._wake = wake

    async def create(self, request_id: str, asked: pb.TournamentTerms, caller: Caller) -> pb.Tournament:
        terms = checked_terms(asked, by_operator=bool(caller.operator))
        tournament_id = derive_id("tournament", caller.player_id, request_id)
        while (tournament := await self._store.find(tournament_id)) is None:
            await self._add(tournament_id, terms, caller)
        if any(
            getattr(tournament.terms, name) != getattr(terms, name)
            for name in ("name", "format", "setup", "rated")
        ):
            raise Refusal(
                Reason.REQUEST_ID_REUSED, "That request id has already created a different tournament."
            )
        return tournament

    async def start(self, tournament_id: str, caller: Caller) -> pb.Tournament:
        async with self._store.snapshot(tournament_id) as stored:
            require_organiser(stored.tournament, caller, "start it")
        async with self._store.locked(tournament_id) as stored:
            tournament = stored.tournament
            if tournament.status == pb.TOURNAMENT_STATUS_CANCELLED:
                raise Refusal(Reason.TOURNAMENT_OVER, "That tournament has been cancelled.")
            if tournament.status == pb.TOURNAMENT_STATUS_OPEN:
                if tournament.player_count < 2:
                    message = (
                        f"A tournament needs two players to start, and this has {tournament.player_count}."
                    )
                    raise Refusal(Reason.TOO_FEW_PLAYERS, message)
                stages.begin(tournament, stored.now)
                stored.due = stored.now
        self._wake()
        return tournament

    async def cancel(self, tournament_id: str, caller: Caller) -> pb.Tournament:
        """A finished tournament keeps its result, and only leaves the lists."""
        async with self._store.snapshot(tournament_id) as stored:
            require_organiser(stored.tournament, caller, "cancel it")
        async with self._store.locked(tournament_id) as stored:
            if stages.is_over(tournament := stored.tournament):
                tournament.terms.unlisted |= tournament.status == pb.TOURNAMENT_STATUS_FINISHED
            else:
                who = "An operator" if caller.operator else "Its organiser"
                stages.cancel(tournament, stored.now, f"{who} cancelled it.")
                stored.due = stored.now
        return tournament

    async def _add(self, tournament_id: str, terms: pb.TournamentTerms, caller: Caller) -> None:
        due = first_due(terms, now := await self._store.now())
        if terms.rated:
            await self._peers.require_rated(terms.setup)
        if not caller.operator:
            await self._require_room_for(caller)
        tournament = pb.Tournament(
            tournament_id=tournament_id,
            terms=terms,
            organiser_id=caller.player_id,
            status=pb.TOURNAMENT_STATUS_OPEN,
            create_time=timestamp(now),
            takes_entries=True,
        )
        await self._store.add(tournament, caller.address, due)
        self._wake()

    async def _require_room_for(self, caller: Caller) -> None:
        by_player, by_address = await self._store.organised_by(caller)
        for who, count, most in (
            ("You have", by_player, _MOST_FOR_A_PLAYER),
            ("Players at your address have", by_address, self._most_for_an_address),
        ):
            if count >= most:
                message = f"{who} {count} tournaments open or running. One must end or be cancelled first."
                raise Refusal(Reason.TOO_MANY_TOURNAMENTS, message)
        await self._creations.spend(caller.address)


def require_organiser(tournament: pb.Tournament, caller: Caller, action: str) -> None:
    """Callers check this before they take the lock, so that strangers cannot keep a tournament waiting."""
    if not (caller.operator or caller.player_id == tournament.organiser_id):
        raise Refusal(Reason.NOT_ALLOWED, f"Only the tournament's organiser may {action}.")
