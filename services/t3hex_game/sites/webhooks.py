"""Pushes each site's results to its webhook, in order, signed as Standard Webhooks says. None is ever dropped."""

import asyncio
import base64
import hmac
import json
from datetime import UTC, datetime
from urllib.parse import urlsplit

import standardwebhooks
from asyncpg import Record
from google.protobuf.json_format import MessageToDict

from t3hex.client.rpc.http import http_client
from t3hex.refusals import Reason, Refusal
from t3hex.times import instant
from t3hex.v1.game_admin_pb2 import Webhook
from t3hex_game.sites.results import Result, SiteResults
from t3hex_runtime.auth.keyring import Keyring
from t3hex_runtime.loops import forever, log_failure
from t3hex_runtime.postgres.database import Database
from t3hex_runtime.telemetry.logs import log
from t3hex_runtime.telemetry.metrics import Measure

_ANSWER_SECONDS = 15
_LEASE = f"now() + interval '{_ANSWER_SECONDS + 5} s'"
_WAITING = "FROM game.site_results AS result WHERE result.site = webhooks.site AND position > delivered"
_SET = """
INSERT INTO game.webhooks (site, url, key_id, delivered)
SELECT $1, $2, $3, coalesce(max(position), -1) FROM game.site_results WHERE site = $1
ON CONFLICT (site) DO UPDATE SET url = $2, failures = 0,
    due_time = CASE WHEN webhooks.failures > 0 THEN now() ELSE webhooks.due_time END,
    key_id = CASE WHEN $4 THEN $3 ELSE webhooks.key_id END,
    salt = CASE WHEN $4 THEN excluded.salt ELSE webhooks.salt END
RETURNING *
"""
_TAKE_DUE = f"""
UPDATE game.webhooks SET due_time = {_LEASE} WHERE due_time <= now() AND EXISTS (SELECT {_WAITING}) RETURNING *
"""
# Each of these does nothing if another replica has taken over, and delivered that result meanwhile.
_SUCCEEDED = f"""
UPDATE game.webhooks SET delivered = $3, failures = 0, failure = '', fail_time = NULL, due_time = {_LEASE}
WHERE site = $1 AND delivered = $2 RETURNING *
"""
_FAILED = """
UPDATE game.webhooks SET failures = failures + 1, failure = $3, fail_time = coalesce(fail_time, now()),
    due_time = now() + least(2 ^ least(failures, 9), 300) * interval '1 s'
WHERE site = $1 AND delivered = $2
"""
_RELEASE = "UPDATE game.webhooks SET due_time = now() WHERE site = $1 AND delivered = $2"
_LIST = f"SELECT site, url, (SELECT count(*) {_WAITING}) AS waiting_count, failure FROM game.webhooks ORDER BY site"
_LONGEST_FAILING = "SELECT coalesce(date_part('epoch', now() - min(fail_time)), 0) FROM game.webhooks"
_FAILING = Measure(
    "webhook_failing_seconds",
    "For how long a site's webhook has been failing.",
    600,
    "A site's webhook has been failing for {:,.0f} s. 't3hex admin sites' says why.",
)


class Webhooks:
    def __init__(self, database: Database, results: SiteResults, keys: Keyring) -> None:
        self._database = database
        self._results = results
        self._keys = keys
        self._http = http_client(follow_redirects=False)

    async def set(self, site: str, url: str, *, new_secret: bool) -> str:
        """Returns the signing secret. A new webhook gets the results from now on."""
        if not url:
            await self._database.rows("DELETE FROM game.webhooks WHERE site = $1", site)
            return ""
        key_id = self._keys.current.private.public.key_id
        [hook] = await self._database.rows(_SET, site, _checked(url), key_id, new_secret)
        return self._secret(hook)

    async def all(self) -> list[Webhook]:
        return [Webhook(**row) for row in await self._database.rows(_LIST)]

    async def measure(self) -> dict[Measure, float]:
        return {_FAILING: await self._database.value(_LONGEST_FAILING)}

    async def run(self) -> None:
        async with asyncio.TaskGroup() as deliveries:

            async def start_due_deliveries() -> None:
                for hook in await self._database.rows(_TAKE_DUE):
                    deliveries.create_task(self._deliver_waiting(hook))

            await forever(start_due_deliveries, pause=1)

    async def _deliver_waiting(self, hook: Record | None) -> None:
        try:
            while hook is not None:
                place = hook["site"], hook["delivered"]
                if not (results := await self._results.after(*place, 1)):
                    hook = await self._database.row(_RELEASE, *place)
                elif failure := await self._post(hook, results[0]):
                    log.warning("a webhook failed", site=hook["site"], failure=failure)
                    hook = await self._database.row(_FAILED, *place, failure)
                else:
                    hook = await self._database.row(_SUCCEEDED, *place, results[0].position)
        except Exception as error:  # The lease lapses, and the result is sent again.
            log_failure("a webhook's delivery", error)

    async def _post(self, hook: Record, result: Result) -> str:
        """Returns why it failed, or nothing if the site accepted it."""
        game, kind, now = result.game, "voided" if result.voided else "ended", datetime.now(UTC)
        time = game.void_ruling.time if result.voided else game.end_time
        message_id = f"{kind}_{game.game_id}_{instant(time)}"  # After a restore, a game can end again.
        body = json.dumps(
            {
                "type": f"game.{kind}",
                "timestamp": time.ToJsonString() if time.seconds else now.isoformat(),
                "data": {
                    "game": MessageToDict(game, always_print_fields_with_no_presence=True),
                    "cursor": result.cursor,
                },
            }
        )
        try:
            headers = {
                "content-type": "application/json",
                "webhook-id": message_id,
                "webhook-timestamp": str(int(now.timestamp())),
                "webhook-signature": standardwebhooks.Webhook(self._secret(hook)).sign(message_id, now, body),
            }
            # Only the status is read, so a huge answer costs nothing.
            async with (
                asyncio.timeout(_ANSWER_SECONDS),
                self._http.stream("POST", hook["url"], headers, body.encode()) as answer,
            ):
                return "" if 200 <= answer.status < 300 else f"It answered with the status {answer.status}."
        except TimeoutError:
            return f"It did not answer within {_ANSWER_SECONDS} s."
        except Exception as error:
            return str(error)[:300]

    def _secret(self, hook: Record) -> str:
        for key in self._keys.accepted():
            if key.private.public.key_id == hook["key_id"]:
                secret = hmac.digest(key.seed, f"t3hex webhook {hook['salt']}".encode(), "sha256")
                return f"whsec_{base64.b64encode(secret).decode()}"
        message = "Its secret came from a seal key that is gone. Set it again with --new-secret."
        raise Refusal(Reason.BAD_REQUEST, message)


def _checked(url: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable():
            return url
    except ValueError:
        pass
    raise Refusal(Reason.BAD_REQUEST, "A webhook's address must be like https://site.example/hex-results.")
