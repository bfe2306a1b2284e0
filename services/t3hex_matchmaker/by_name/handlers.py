"""The methods of MatchmakerService for the player who is challenged, and for bots."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from t3hex.bot_limits import checked_limits
from t3hex.ids import checked_id
from t3hex.refusals import Reason, Refusal
from t3hex.v1 import matchmaker_pb2 as pb
from t3hex_matchmaker.by_name.bots import Bots
from t3hex_matchmaker.by_name.declines import SENTENCES
from t3hex_matchmaker.by_name.inboxes import Inboxes
from t3hex_matchmaker.matchmaker import Matchmaker
from t3hex_runtime.auth.callers import Caller


class InviteeHandlers:
    def __init__(self, matchmaker: Matchmaker, inboxes: Inboxes, bots: Bots) -> None:
        self._matchmaker = matchmaker
        self._inboxes = inboxes
        self._bots = bots

    async def watch_challenges(
        self, request: pb.WatchChallengesRequest, caller: Caller
    ) -> AsyncGenerator[pb.WatchChallengesResponse]:
        async with aclosing(self._inboxes.follow(caller.player_id)) as lists:
            async for challenges in lists:
                yield pb.WatchChallengesResponse(challenges=challenges)

    async def decline_challenge(
        self, request: pb.DeclineChallengeRequest, caller: Caller
    ) -> pb.DeclineChallengeResponse:
        if request.reason not in SENTENCES:
            raise Refusal(Reason.BAD_REQUEST, f"There is no reason {request.reason} for declining.")
        if request.HasField("seek_id"):
            seek_id = checked_id(request.seek_id, "seek")
        else:
            challenge = await self._matchmaker.challenge(request.code, caller.player_id)
            seek_id = challenge.seek.seek_id if challenge.seek else ""
        await self._matchmaker.decline(seek_id, caller.player_id, request.reason)
        return pb.DeclineChallengeResponse()

    async def announce_bot(self, request: pb.AnnounceBotRequest, caller: Caller) -> pb.AnnounceBotResponse:
        if not caller.bot_account:
            raise Refusal(Reason.NOT_ALLOWED, "Only a bot account can be listed among the bots.")
        if request.offline:
            await self._bots.withdraw(caller.player_id)
        else:
            limits = checked_limits(request.limits)
            await self._bots.announce(caller.player_id, caller.address, limits, busy=request.busy)
        return pb.AnnounceBotResponse()

    async def list_bots(self, request: pb.ListBotsRequest, caller: Caller) -> pb.ListBotsResponse:
        return pb.ListBotsResponse(bots=await self._bots.online())
