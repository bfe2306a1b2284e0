"""Finds the player that a challenge names."""

from contextlib import suppress

from t3hex.ids import is_id
from t3hex.refusals import Reason, Refusal
from t3hex.rules import Zen
from t3hex.v1.account_pb2 import GetPlayerRequest, Player
from t3hex.v1.account_pb2_grpc import AccountServiceStub
from t3hex.v1.matchmaker_pb2 import DECLINE_REASON_OFFLINE
from t3hex_matchmaker.by_name.bots import Bots
from t3hex_matchmaker.by_name.declines import declined
from t3hex_runtime.rpc.peers import Peer

_ZEN = {name.lower() for zen in Zen for name in ("zen", zen.player_id, zen.display_name)}


class Invitees:
    def __init__(self, account: Peer, bots: Bots) -> None:
        self._account = account
        self._bots = bots
        self._get_player = AccountServiceStub(account.channel).GetPlayer

    async def id_of(self, name_or_id: str, challenger_id: str) -> str:
        if name_or_id.strip().lower() in _ZEN:
            raise Refusal(Reason.BAD_REQUEST, "Zen needs no challenge: just start a game against it.")
        player = await self._player(name_or_id.strip())
        if player.player_id == challenger_id:
            raise Refusal(Reason.OWN_CHALLENGE, "You cannot challenge yourself.")
        if player.bot and not await self._bots.has(player.player_id):
            raise declined(DECLINE_REASON_OFFLINE)
        return player.player_id

    async def _player(self, name_or_id: str) -> Player:
        if is_id(name_or_id):
            with suppress(Refusal):  # It may be a name of 16 letters all the same.
                return (
                    await self._account.call(self._get_player, GetPlayerRequest(player_id=name_or_id))
                ).player
        return (await self._account.call(self._get_player, GetPlayerRequest(name=name_or_id))).player
