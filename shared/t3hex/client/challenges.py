"""The part of `Client` for the player who is challenged, and for bots."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing

from t3hex.client.session import Session
from t3hex.v1 import matchmaker_pb2 as pb


class ChallengeCalls(Session):
    async def incoming_challenges(self) -> AsyncGenerator[Sequence[pb.IncomingChallenge]]:
        """Yields the challenges that are waiting for you, now and after each change.

        Take one up with `accept(challenge.code)`, or with `rematch(challenge.rematch_of)` if that is set.
        """
        watch, request = self._matchmaker.WatchChallenges, pb.WatchChallengesRequest()
        async with aclosing(self._calls.resumed(lambda: self._calls.stream(watch, request))) as responses:
            async for response in responses:
                yield response.challenges

    async def decline(
        self,
        challenge: pb.IncomingChallenge | str,
        reason: "pb.DeclineReason.ValueType" = pb.DECLINE_REASON_UNSPECIFIED,
    ) -> None:
        """Turns down a challenge that names you, given as it came or by its code."""
        if isinstance(challenge, str):
            request = pb.DeclineChallengeRequest(code=challenge, reason=reason)
        else:
            request = pb.DeclineChallengeRequest(seek_id=challenge.seek_id, reason=reason)
        await self._calls.unary(self._matchmaker.DeclineChallenge, request)

    async def bots(self) -> Sequence[pb.OnlineBot]:
        """The bot accounts that are online."""
        return (await self._calls.unary(self._matchmaker.ListBots, pb.ListBotsRequest())).bots

    async def announce_bot(self, limits: pb.BotLimits | None, *, busy: bool = False) -> None:
        """Keeps this bot account online for 20 seconds. With no `limits` it goes offline at once."""
        request = pb.AnnounceBotRequest(limits=limits, busy=busy, offline=limits is None)
        await self._calls.unary(self._matchmaker.AnnounceBot, request)
