"""Joining a tournament, leaving it, and being removed from it."""

from t3hex.ids import checked_id
from t3hex.refusals import Reason, Refusal
from t3hex.v1 import tournament_pb2 as pb
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.limits.counters import RateLimit
from t3hex_tournament import stages
from t3hex_tournament.organising import require_organiser
from t3hex_tournament.peers import Peers
from t3hex_tournament.store import Store
from t3hex_tournament.stored import Entry, StoredTournament

_MOST_AT_ONCE = 5


class Entries:
    """Each call looks at a snapshot first, and takes the tournament's lock only if it has something to change."""

    def __init__(self, store: Store, peers: Peers, joins: RateLimit, most_from_an_address: int) -> None:
        self._store = store
        self._peers = peers
        self._joins = joins
        self._most_from_an_address = most_from_an_address

    async def join(self, tournament_id: str, caller: Caller) -> pb.Tournament:
        async with self._store.snapshot(tournament_id) as stored:
            if (entry := await self._admitted(stored, caller)) and entry.status == pb.ENTRY_STATUS_ACTIVE:
                return stored.tournament
        if await self._store.entered_by(caller.player_id) >= _MOST_AT_ONCE:
            message = f"You are in {_MOST_AT_ONCE} tournaments already. Finish one, or withdraw from it."
            raise Refusal(Reason.TOO_MANY_TOURNAMENTS, message)
        await self._joins.spend(caller.address)
        rating = await self._peers.rating_of(caller.player_id, stored.tournament.terms.setup)
        async with self._store.locked(tournament_id) as stored:
            if await self._admitted(stored, caller):
                await stored.set_status(caller.player_id, pb.ENTRY_STATUS_ACTIVE)
            else:
                await stored.add_entry(caller.player_id, rating, caller.address)
                stored.tournament.player_count += 1
        return stored.tournament

    async def withdraw(self, tournament_id: str, player_id: str, caller: Caller) -> pb.Tournament:
        player_id = checked_id(player_id or caller.player_id, "player")
        removal = player_id != caller.player_id
        async with self._store.snapshot(tournament_id) as stored:
            if removal:
                require_organiser(stored.tournament, caller, "remove a player")
            if not await _leaving(stored, player_id, removal):
                return stored.tournament
        async with self._store.locked(tournament_id) as stored:
            if entry := await _leaving(stored, player_id, removal):
                # Someone who has not been paired leaves no row in the standings.
                seeded = entry.has_been_paired or not stages.field_may_change(stored.tournament)
                stored.tournament.player_count -= not seeded
                if removal or seeded:
                    status = pb.ENTRY_STATUS_REMOVED if removal else pb.ENTRY_STATUS_WITHDRAWN
                    await stored.set_status(player_id, status, seeded=seeded)
                else:
                    await stored.delete_entry(player_id)
        return stored.tournament

    async def _admitted(self, stored: StoredTournament, caller: Caller) -> Entry | None:
        """Refuses a player who may not join. Returns their entry, if they have one already."""
        tournament = stored.tournament
        if stages.is_over(tournament):
            raise Refusal(Reason.TOURNAMENT_OVER, "That tournament is over.")
        if caller.bot_account and tournament.terms.rated:
            raise Refusal(
                Reason.ENTRIES_CLOSED, "A bot account's games are never rated, and that tournament's are."
            )
        if entry := await stored.entry(caller.player_id):
            if entry.status == pb.ENTRY_STATUS_REMOVED:
                raise Refusal(Reason.ENTRIES_CLOSED, "You have been removed from that tournament.")
            if entry.has_lost and tournament.terms.format == pb.TOURNAMENT_FORMAT_KNOCKOUT:
                raise Refusal(Reason.ENTRIES_CLOSED, "You have been knocked out of that tournament.")
        elif not stages.field_may_change(tournament):
            message = "That tournament has started. Only a Swiss takes late entries, until its last round."
            raise Refusal(Reason.ENTRIES_CLOSED, message)
        elif not stages.takes_entries(tournament):
            raise Refusal(
                Reason.TOURNAMENT_FULL, f"That tournament is full, with {tournament.player_count} players."
            )
        elif await stored.entries_from(caller.address) >= self._most_from_an_address:
            message = f"That tournament has {self._most_from_an_address} players from your address, which is the limit."
            raise Refusal(Reason.TOURNAMENT_FULL, message)
        return entry


async def _leaving(stored: StoredTournament, player_id: str, removal: bool) -> Entry | None:
    """Returns the player's entry, unless it needs no change."""
    entry = await stored.entry(player_id)
    if entry is None and removal:
        raise Refusal(Reason.PLAYER_NOT_FOUND, f"Player {player_id} has not entered that tournament.")
    if entry is None or stages.is_over(stored.tournament) or entry.status == pb.ENTRY_STATUS_REMOVED:
        return None
    return entry if removal or entry.status == pb.ENTRY_STATUS_ACTIVE else None
