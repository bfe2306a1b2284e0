"""Makes and signs an operator's void rulings."""

from collections.abc import Callable

from t3hex.audit import audit_log
from t3hex.exports.voids import signed_bytes
from t3hex.refusals import Reason, Refusal
from t3hex.times import timestamp
from t3hex.v1.events_pb2 import VoidRuling
from t3hex_game.keys.seal_keys import SealKeys
from t3hex_game.storage.cache import GameCache
from t3hex_game.storage.notes import Notes


class Voider:
    def __init__(self, cache: GameCache, notes: Notes, seals: SealKeys, now: Callable[[], int]) -> None:
        self._cache = cache
        self._notes = notes
        self._seals = seals
        self._now = now

    async def void(self, game_id: str, reason: str) -> VoidRuling:
        """Returns the ruling that stands, which is the first."""
        entries = await self._cache.stored(game_id)
        verdict = audit_log(game_id, entries, self._seals.public)
        if (state := verdict.state) is None:
            raise Refusal(Reason.BAD_RECORD, f"The log of game {game_id} is {verdict} Mend it first.")
        if state.outcome is None:
            raise Refusal(Reason.GAME_NOT_OVER, f"Game {game_id} is still being played. Abort it instead.")
        if not (state.moves_ratings or await self._notes.is_in_tournament(game_id)):
            why = "was aborted" if state.terms.rated else "is unrated"
            raise Refusal(
                Reason.GAME_NOT_RATED, f"Game {game_id} {why}, so it has moved no rating or standing."
            )
        time, key = timestamp(max(self._now(), state.time)), self._seals.current
        ruling = VoidRuling(game_id=game_id, last_hash=entries[-1].hash, time=time, reason=reason)
        ruling.seal.key_id, ruling.seal.signature = key.public.key_id, key.sign(signed_bytes(ruling))
        await self._notes.add_void(ruling)
        return (await self._notes.voids([game_id]))[game_id]
