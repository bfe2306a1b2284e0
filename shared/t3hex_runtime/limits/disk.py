"""Watches the room on the database's disk, so that new games stop before the games in play must."""

import shutil

from t3hex.refusals import Reason, Refusal
from t3hex_runtime.postgres.database import Database, seconds_since_disk_full
from t3hex_runtime.settings import PostgresSettings
from t3hex_runtime.telemetry.metrics import Measure

_FULL_SECONDS = 30
# Only a monitoring role may measure the write-ahead log, so it counts as the size that it may grow to.
_USED = "SELECT pg_database_size(current_database()) + pg_size_bytes(current_setting('max_wal_size'))"
_LOW = Measure("disk_low", "1 while new games and accounts are refused for lack of disk space.")
_FREE = Measure("disk_free_bytes", "The room on the database's disk, if it is known.")


class Disk:
    def __init__(self, database: Database, settings: PostgresSettings) -> None:
        self._database = database
        self._settings = settings
        self._free: float | None = None

    async def check(self) -> None:
        if self._settings.postgres_folder is not None:
            self._free = shutil.disk_usage(self._settings.postgres_folder).free
        elif self._settings.postgres_disk_gb is not None:
            self._free = max(0, self._settings.postgres_disk_gb * 1e9 - await self._database.value(_USED))

    def trouble(self) -> str:
        """Returns the sentence that `t3hex status` shows, or nothing while there is room."""
        if self._free is not None and self._free < self._settings.disk_reserve_mb * 1e6:
            cause = f"has under {self._settings.disk_reserve_mb:,} MB free"
        elif seconds_since_disk_full() < _FULL_SECONDS:
            cause = "was full a moment ago"
        else:
            return ""
        return f"The database's disk {cause}, so new games and accounts are refused."

    def require_room(self) -> None:
        if self.trouble():
            message = "The server is short of disk space, so it starts no new games or accounts. Try later."
            raise Refusal(Reason.DISK_LOW, message)

    async def measure(self) -> dict[Measure, float]:
        return {_LOW: bool(self.trouble())} | ({} if self._free is None else {_FREE: self._free})
