"""Two simulated players who play as the page does."""

import asyncio
import random

from t3hex_cli.load.pairs import BANK_MINUTES, Pair
from t3hex_cli.load.tabs import Json, Tab, accepted

_SIDES = {"SIDE_TOP_BOTTOM": "topBottom", "SIDE_LEFT_RIGHT": "leftRight"}


class WebPair(Pair[Tab]):
    async def challenge(self) -> str:
        host, guest = self.players
        inbox: asyncio.Queue[Json] = asyncio.Queue()
        setup = {"size": self._size, "bank": f"{BANK_MINUTES * 60}s"}
        tag = await host.send({"challenge": {"setup": setup}}, inbox.put_nowait)
        try:
            await guest.accept(accepted(await inbox.get())["waiting"]["code"])
            return str(accepted(await inbox.get())["matched"]["gameId"])
        finally:
            host.stop(tag)

    async def _take_turns(self, player: Tab, game_id: str) -> None:
        inbox: asyncio.Queue[Json] = asyncio.Queue()
        tag = await player.send({"watch": {"gameId": game_id, "fromEventNumber": 1}}, inbox.put_nowait)
        opponent, answered = self.opponent_of(player), 0

        def on_moved(answer: Json) -> None:
            if "refused" in answer:
                self._tally.refused((game_id, answered, opponent))
                inbox.put_nowait(answer)

        try:
            while update := accepted(await inbox.get()).get("update"):
                ply, mover = (game := update["game"])["nextPly"], _SIDES.get(game["toMove"])
                self._tally.seen((game_id, ply - 1, player))
                if mover and ply > answered and game[mover]["playerId"] == player.identity.player_id:
                    answered = ply
                    self._tally.sent((game_id, ply, opponent), await self._turn_to_move())
                    move = {"gameId": game_id, "ply": ply, "move": random.choice(game["legalMoves"])}
                    await player.send({"move": move}, on_moved)
        finally:
            player.stop(tag)
