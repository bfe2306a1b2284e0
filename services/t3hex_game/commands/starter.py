"""Sets the terms of each new game."""

import secrets

from t3hex.log.commands import Start
from t3hex.log.events import Terms
from t3hex.log.views import game_view
from t3hex.refusals import Reason, Refusal
from t3hex.rules import BySide, Side
from t3hex.setups import Setup
from t3hex.v1.account_pb2 import BatchGetPlayersRequest
from t3hex.v1.account_pb2_grpc import AccountServiceStub
from t3hex.v1.game_pb2 import Game
from t3hex_game.commands.lanes import Lanes
from t3hex_game.keys.dice_secrets import DiceSecrets
from t3hex_game.storage.notes import Notes
from t3hex_runtime.rpc.peers import Peer

_WITH_A_BOT = "A game with a bot account is never rated."


class Starter:
    def __init__(self, lanes: Lanes, dice: DiceSecrets, move_limit: int, notes: Notes, account: Peer) -> None:
        self._move_limit = move_limit
        self._lanes = lanes
        self._dice = dice
        self._notes = notes
        self._account = account
        self._get_players = AccountServiceStub(account.channel).BatchGetPlayers

    async def has_bot(self, player_ids: BySide[str]) -> bool:
        """An account is a bot for good or never, so a retry gets the same answer."""
        found = await self._account.call(self._get_players, BatchGetPlayersRequest(player_ids=player_ids))
        return any(player.bot for player in found.players)

    async def start(
        self,
        game_id: str,
        setup: Setup,
        player_ids: BySide[str],
        side: Side | None = None,
        *,
        rated: bool = False,
        address: str = "",
        known_people: bool = False,
    ) -> Game:
        """The first player takes `side`, which is drawn at random if it is not given.

        A game with a bot account is unrated, whoever asks. With `known_people`, the caller has ruled bots out.
        """
        with_bot = rated and not known_people and await self.has_bot(player_ids)
        first, second = player_ids
        side = secrets.choice(list(Side)) if side is None else side
        seated = (first, second) if side is Side.TOP_BOTTOM else (second, first)
        commitment = self._dice.commitment(game_id) if setup.variant.has_dice else b""
        move_limit = setup.move_limit or self._move_limit
        terms = Terms(
            setup.variant, setup.size, seated, setup.bank, move_limit, rated and not with_bot, commitment
        )
        step = await self._lanes.carry_out(game_id, Start(terms), address)
        # The referee lets a retry's move limit differ, because the server's may have changed.
        if setup.move_limit not in (None, step.state.terms.move_limit):
            raise Refusal(Reason.REQUEST_ID_REUSED, "That request id has already started a different game.")
        if with_bot:
            await self._notes.add_unrated_reason(game_id, _WITH_A_BOT)
        return game_view(step)
