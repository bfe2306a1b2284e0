"""The keys of sites' backends. They are random, so a plain hash keeps them safe."""

import re
import secrets

from asyncpg import Record

from t3hex.refusals import Reason, Refusal, quoted
from t3hex.times import stamp
from t3hex.v1.account_admin_pb2 import SiteKey
from t3hex_runtime.auth.callers import SITE_KEY_PREFIX, fingerprint
from t3hex_runtime.postgres.database import Database

_SITE = re.compile(r"[a-z0-9][a-z0-9._-]{0,39}")
_FIELDS = "key_id, site, create_time, revoke_time"
_REVOKE = f"""
UPDATE account.site_keys SET revoke_time = coalesce(revoke_time, now()) WHERE key_id = $1 RETURNING {_FIELDS}
"""


class SiteKeys:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def create(self, site: str) -> str:
        if not _SITE.fullmatch(site := site.lower()):
            message = f"{quoted(site)} cannot be a site's name. Use 1 to 40 of a-z, digits and . _ -."
            raise Refusal(Reason.BAD_NAME, message)
        key_id = secrets.token_hex(5)
        key = f"{SITE_KEY_PREFIX}{key_id}_{secrets.token_hex(24)}"
        await self._database.rows(
            "INSERT INTO account.site_keys VALUES ($1, $2, $3)", key_id, site, fingerprint(key)
        )
        return key

    async def site_of(self, key_fingerprint: str) -> str:
        query = "SELECT site FROM account.site_keys WHERE fingerprint = $1 AND revoke_time IS NULL"
        return str(await self._database.value(query, key_fingerprint) or "")

    async def all(self) -> list[SiteKey]:
        query = f"SELECT {_FIELDS} FROM account.site_keys ORDER BY create_time"
        return list(map(_site_key, await self._database.rows(query)))

    async def revoke(self, key_id: str) -> SiteKey:
        if key_id.isalnum() and (row := await self._database.row(_REVOKE, key_id)):
            return _site_key(row)
        raise Refusal(Reason.SITE_NOT_FOUND, f"No site has a key with the id {quoted(key_id, 12)}.")


def _site_key(row: Record) -> SiteKey:
    return SiteKey(key_id=row[0], site=row[1], create_time=stamp(row[2]), revoke_time=stamp(row[3]))
