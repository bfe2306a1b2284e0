"""TournamentService."""

from t3hex.v1 import tournament_pb2 as pb
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.limits.admission import Admission
from t3hex_runtime.rpc.paging import Page
from t3hex_runtime.rpc.request_ids import request_id_or_new
from t3hex_tournament.entries import Entries
from t3hex_tournament.organising import Organising
from t3hex_tournament.store import Store
from t3hex_tournament.views import Views

_ROWS_FOR_A_CALL = 10  # The gateway may have to write each row as JSON.


class Handlers:
    def __init__(
        self,
        store: Store,
        views: Views,
        organising: Organising,
        entries: Entries,
        admission: Admission,
    ) -> None:
        self._store = store
        self._views = views
        self._organising = organising
        self._entries = entries
        self._admission = admission

    async def create_tournament(
        self, request: pb.CreateTournamentRequest, caller: Caller
    ) -> pb.CreateTournamentResponse:
        self._admission.require_disk()
        tournament = await self._organising.create(
            request_id_or_new(request.request_id), request.terms, caller
        )
        return pb.CreateTournamentResponse(tournament=tournament)

    async def get_tournament(
        self, request: pb.GetTournamentRequest, caller: Caller
    ) -> pb.GetTournamentResponse:
        view = await self._views.of(request)
        if extra := (len(view.standings) + len(view.pairings)) // _ROWS_FOR_A_CALL:
            await self._admission.count(caller, extra)
        return view

    async def list_tournaments(
        self, request: pb.ListTournamentsRequest, caller: Caller
    ) -> pb.ListTournamentsResponse:
        page = Page.asked(request.page_size, request.page_token)
        tournaments, token = await self._store.page(request.filter, caller, page)
        if extra := len(tournaments) // 2:
            await self._admission.count(caller, extra)
        return pb.ListTournamentsResponse(tournaments=tournaments, next_page_token=token)

    async def join_tournament(
        self, request: pb.JoinTournamentRequest, caller: Caller
    ) -> pb.JoinTournamentResponse:
        return pb.JoinTournamentResponse(tournament=await self._entries.join(request.tournament_id, caller))

    async def withdraw_from_tournament(
        self, request: pb.WithdrawFromTournamentRequest, caller: Caller
    ) -> pb.WithdrawFromTournamentResponse:
        tournament = await self._entries.withdraw(request.tournament_id, request.player_id, caller)
        return pb.WithdrawFromTournamentResponse(tournament=tournament)

    async def start_tournament(
        self, request: pb.StartTournamentRequest, caller: Caller
    ) -> pb.StartTournamentResponse:
        return pb.StartTournamentResponse(
            tournament=await self._organising.start(request.tournament_id, caller)
        )

    async def cancel_tournament(
        self, request: pb.CancelTournamentRequest, caller: Caller
    ) -> pb.CancelTournamentResponse:
        return pb.CancelTournamentResponse(
            tournament=await self._organising.cancel(request.tournament_id, caller)
        )
