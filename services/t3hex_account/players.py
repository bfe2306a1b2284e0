"""Looks up players' public profiles."""

from collections.abc import Sequence

from t3hex.refusals import Reason, Refusal, quoted
from t3hex.rules import Zen
from t3hex.v1.account_pb2 import Player
from t3hex_account.names import BOT_MARK
from t3hex_account.store import Account, Store


def player_of(account: Account) -> Player:
    kind = "Erased" if account.erased else "Guest" if account.guest else "Player"
    name = account.name or f"{kind} {account.player_id[:6]}"
    shown = BOT_MARK + name if account.bot else name
    return Player(player_id=account.player_id, display_name=shown, guest=account.guest, bot=account.bot)


class Players:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def with_ids(self, player_ids: Sequence[str]) -> list[Player]:
        known = {account.player_id: player_of(account) for account in await self._store.accounts(player_ids)}
        known |= {
            zen.player_id: Player(player_id=zen.player_id, display_name=zen.display_name) for zen in Zen
        }
        return [known[player_id] for player_id in player_ids if player_id in known]

    async def with_id(self, player_id: str) -> Player:
        for player in await self.with_ids([player_id]):
            return player
        raise Refusal(Reason.PLAYER_NOT_FOUND, f"There is no player {player_id}.")

    async def named(self, name: str) -> Player:
        if (account := await self._store.account_named(name)) is None:
            message = f"No player has the name or id {quoted(name)}. Guests and Zen go by their ids."
            raise Refusal(Reason.PLAYER_NOT_FOUND, message)
        return player_of(account)
