"""MatchmakerService."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from t3hex.catalogue import Catalogue
from t3hex.ids import checked_id, derive_id
from t3hex.refusals import Reason, Refusal
from t3hex.setups import Setup
from t3hex.v1 import matchmaker_pb2 as pb
from t3hex_matchmaker.by_name.bots import Bots
from t3hex_matchmaker.by_name.handlers import InviteeHandlers
from t3hex_matchmaker.by_name.inboxes import Inboxes
from t3hex_matchmaker.by_name.invitees import Invitees
from t3hex_matchmaker.matchmaker import Matchmaker
from t3hex_matchmaker.seeks import pool_of
from t3hex_matchmaker.store import Store
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.limits.admission import Admission
from t3hex_runtime.rpc.request_ids import request_id_or_new


class Handlers(InviteeHandlers):
    def __init__(
        self,
        matchmaker: Matchmaker,
        store: Store,
        catalogue: Catalogue,
        admission: Admission,
        invitees: Invitees,
        inboxes: Inboxes,
        bots: Bots,
    ) -> None:
        super().__init__(matchmaker, inboxes, bots)
        self._invitees = invitees
        self._admission = admission
        self._store = store
        self._catalogue = catalogue

    async def seek(self, request: pb.SeekRequest, caller: Caller) -> AsyncGenerator[pb.SeekResponse]:
        if caller.bot_account:
            raise Refusal(Reason.NOT_ALLOWED, "The pools are for people. A bot account plays by challenge.")
        pools = [self._name_of(self._catalogue.pool(setup)) for setup in request.setups]
        if not pools:
            raise Refusal(Reason.BAD_REQUEST, "A seek needs at least one setup to stand in.")
        seek = await self._matchmaker.pool_seek(
            _seek_id(request.request_id, caller), caller.player_id, pools, of_a_site=bool(caller.site)
        )
        async with aclosing(self._matchmaker.wait_for_match(seek, caller.address)) as statuses:
            async for status in statuses:
                yield pb.SeekResponse(status=status)

    async def challenge(
        self, request: pb.ChallengeRequest, caller: Caller
    ) -> AsyncGenerator[pb.ChallengeResponse]:
        setup = Setup.offered(request.setup, against_zen=False)
        invitee_id = request.opponent and await self._invitees.id_of(request.opponent, caller.player_id)
        seek = self._matchmaker.challenge_seek(
            _seek_id(request.request_id, caller), caller.player_id, setup, invitee_id
        )
        async with aclosing(self._matchmaker.wait_for_match(seek, caller.address)) as statuses:
            async for status in statuses:
                yield pb.ChallengeResponse(status=status)

    async def rematch(self, request: pb.RematchRequest, caller: Caller) -> AsyncGenerator[pb.RematchResponse]:
        game_id = checked_id(request.game_id, "game")
        seek = await self._matchmaker.rematch_seek(
            _seek_id(request.request_id, caller), caller.player_id, game_id
        )
        async with aclosing(self._matchmaker.wait_for_match(seek, caller.address)) as statuses:
            async for status in statuses:
                yield pb.RematchResponse(status=status)

    async def get_rematch_offer(
        self, request: pb.GetRematchOfferRequest, caller: Caller
    ) -> pb.GetRematchOfferResponse:
        asker = await self._store.rematch_asker(
            checked_id(request.game_id, "game"), other_than=caller.player_id
        )
        return pb.GetRematchOfferResponse(player_id=asker)

    async def cancel_seek(self, request: pb.CancelSeekRequest, caller: Caller) -> pb.CancelSeekResponse:
        if request.seek_id and request.request_id:
            raise Refusal(Reason.BAD_REQUEST, "Name the seek by its id or by its request id, not both.")
        if request.request_id:
            seek_id = _seek_id(request.request_id, caller)
            if not await self._store.has(seek_id):
                # This stores a row, so it is limited as a seek is.
                async with self._admission.new_game(caller):
                    await self._store.cancel_in_advance(seek_id, caller.player_id)
        else:
            seek_id = checked_id(request.seek_id, "seek")
        await self._matchmaker.cancel(seek_id, caller.player_id)
        return pb.CancelSeekResponse()

    async def get_challenge(self, request: pb.GetChallengeRequest, caller: Caller) -> pb.GetChallengeResponse:
        challenge = await self._matchmaker.challenge(request.code, caller.player_id)
        if not request.any_state:
            challenge.require_open_to(caller.player_id)
        status = await self._matchmaker.status_of(challenge)
        if not challenge.is_open_to(caller.player_id):
            return pb.GetChallengeResponse(status=status)
        return pb.GetChallengeResponse(player_id=status.maker_id, setup=status.setup, status=status)

    async def accept_challenge(
        self, request: pb.AcceptChallengeRequest, caller: Caller
    ) -> pb.AcceptChallengeResponse:
        return pb.AcceptChallengeResponse(game=await self._matchmaker.accept(caller.player_id, request.code))

    async def list_pools(self, request: pb.ListPoolsRequest, caller: Caller) -> pb.ListPoolsResponse:
        sizes = await self._store.pool_sizes()
        return pb.ListPoolsResponse(
            pools=[
                pb.Pool(
                    setup=pool.message(),
                    seek_count=sizes.get(self._name_of(pool), 0),
                    rated=self._catalogue.is_rated(pool),
                )
                for pool in self._catalogue.pools
            ]
        )

    def _name_of(self, pool: Setup) -> str:
        return pool_of(pool, rated=self._catalogue.is_rated(pool))


def _seek_id(request_id: str, caller: Caller) -> str:
    return derive_id("seek", caller.player_id, request_id_or_new(request_id))
