"""Whether a new seek may reach the player that it names: a bot's own limits, and a person's against floods."""

import math

from t3hex.bot_limits import objection
from t3hex.refusals import Reason, Refusal
from t3hex.v1.matchmaker_pb2 import DECLINE_REASON_OFFLINE, DECLINE_REASON_SETUP, BotLimits
from t3hex_matchmaker.by_name.declines import declined
from t3hex_matchmaker.seeks import Seek, setup_of
from t3hex_runtime.postgres.database import Connection

# How many challenges a person may get in an hour without accepting them. Guests cost nothing, so addresses count too.
_FROM_A_PLAYER, _FROM_AN_ADDRESS, _FROM_EVERYONE = 5, 10, 40

_BOT = "SELECT limits, expire_time > now() FROM matchmaker.bots WHERE player_id = $1"
_LOCK_INVITEE = "SELECT pg_advisory_xact_lock(hashtext('invitee ' || $1))"
_UNACCEPTED = """
SELECT player_id, address, date_part('epoch', create_time + interval '1 hour' - now()) FROM matchmaker.seeks
WHERE invitee_id = $1 AND create_time > now() - interval '1 hour' AND code IS NOT NULL AND state <> 'matched'
ORDER BY create_time DESC
"""


async def require_welcome(connection: Connection, seek: Seek) -> None:
    """Call it in the transaction that stores the seek, so that racing challenges are all counted."""
    if bot := await connection.fetchrow(_BOT, seek.invitee_id):
        limits, online = bot
        if not online:
            raise declined(DECLINE_REASON_OFFLINE)
        if why := objection(
            BotLimits.FromString(limits), setup_of(seek.pools[0]), rematch=bool(seek.rematch_of)
        ):
            raise declined(DECLINE_REASON_SETUP, why)
    elif seek.code:
        await connection.execute(_LOCK_INVITEE, seek.invitee_id)
        rows = await connection.fetch(_UNACCEPTED, seek.invitee_id)
        for whose, most, waits in (
            (" from you", _FROM_A_PLAYER, [row[2] for row in rows if row[0] == seek.player_id]),
            (" from your address", _FROM_AN_ADDRESS, [row[2] for row in rows if row[1] == seek.address]),
            ("", _FROM_EVERYONE, [row[2] for row in rows]),
        ):
            if len(waits) >= most:
                seconds = math.ceil(waits[most - 1])
                message = (
                    f"That player has had {most} challenges{whose} within an hour, and has not accepted them. "
                    f"Try again in {math.ceil(seconds / 60)} min, or send them a link."
                )
                raise Refusal(Reason.TOO_MANY_CHALLENGES, message, {"wait_seconds": str(seconds)})
