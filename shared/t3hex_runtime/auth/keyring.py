"""Key rotation: the keys of one kind from the settings, and the newer ones stored encrypted in PostgreSQL."""

import base64
import hmac
import json
import secrets
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from cryptography.fernet import Fernet, InvalidToken, MultiFernet

from t3hex.log.seals import PrivateKey
from t3hex.times import timestamp
from t3hex_runtime.errors import StartError
from t3hex_runtime.loops import forever
from t3hex_runtime.postgres.database import Database
from t3hex_runtime.telemetry.logs import log


class Key(NamedTuple):
    seed: bytes
    private: PrivateKey
    start_time: float

    @staticmethod
    def of(seed: bytes, start_time: float = 0) -> "Key":
        return Key(seed, PrivateKey(seed), start_time)

    def announcement(self) -> dict[str, Any]:
        """Returns the fields of a `Rotate...KeyResponse`."""
        return {"key_id": self.private.public.key_id, "start_time": timestamp(round(self.start_time * 1000))}


class Keyring:
    """The keys of one kind. A new key comes into use after `delay` seconds, by when every replica has loaded it."""

    def __init__(
        self, database: Database, schema: str, kind: str, configured: Sequence[bytes], delay: float
    ) -> None:
        self._database = database
        self._table = f"{schema}.keys"
        self._kind = kind
        self._delay = delay
        self._configured = [Key.of(seed) for seed in configured]
        wrapping = (hmac.digest(seed, f"t3hex wraps {kind} keys".encode(), "sha256") for seed in configured)
        self._fernet = MultiFernet([Fernet(base64.urlsafe_b64encode(key)) for key in wrapping])
        self._made: dict[str, Key] = {}
        self._newest_first = self._configured

    @property
    def current(self) -> Key:
        now = time.time()
        if (newest := self._newest_first[0]).start_time <= now:
            return newest
        return next(key for key in self._newest_first if key.start_time <= now)

    def accepted(self, seconds: float = float("inf")) -> list[Key]:
        """Returns the current key, then future keys and those that were in use within the last `seconds`."""
        keys, since = self._newest_first, time.time() - seconds
        oldest = next((key.start_time for key in keys if key.start_time <= since), 0)
        current = self.current
        return [current, *(key for key in keys if key.start_time >= oldest and key is not current)]

    async def open(self) -> "Keyring":
        try:
            await self._load()
        except InvalidToken:
            setting = f"T3HEX_{self._kind.upper()}_KEYS"
            raise StartError(
                f"No key in {setting} opens the stored keys. Put the one that did back in the list."
            ) from None
        return self

    async def run(self) -> None:
        await forever(self._load, pause=self._delay / 5)

    async def rotate(self) -> Key:
        """Makes a new key, and re-encrypts the stored ones so that only the first configured key is still needed."""
        key = Key.of(secrets.token_bytes(32), time.time() + self._delay)
        async with self._database.transaction() as connection:
            for key_id, wrapped in await connection.fetch(f"{self._select()} FOR UPDATE", self._kind):
                query = f"UPDATE {self._table} SET wrapped = $3 WHERE kind = $1 AND key_id = $2"
                await connection.execute(query, self._kind, key_id, self._fernet.rotate(wrapped))
            wrapped = self._fernet.encrypt(json.dumps([key.seed.hex(), key.start_time]).encode())
            query = f"INSERT INTO {self._table} VALUES ($1, $2, $3)"
            await connection.execute(query, self._kind, key.private.public.key_id, wrapped)
        await self._load()
        return key

    async def _load(self) -> None:
        for key_id, wrapped in await self._database.rows(self._select(), self._kind):
            if key_id not in self._made:
                seed, start_time = json.loads(self._fernet.decrypt(wrapped))
                self._made[key_id] = Key.of(bytes.fromhex(seed), start_time)
                log.info("a key is loaded", kind=self._kind, key_id=key_id)
                made = sorted(self._made.values(), key=lambda key: -key.start_time)
                self._newest_first = made + self._configured

    def _select(self) -> str:
        return f"SELECT key_id, wrapped FROM {self._table} WHERE kind = $1"
