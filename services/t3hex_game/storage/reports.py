"""The queries on players' reports."""

from t3hex.times import timestamp
from t3hex.v1.report_pb2 import Report
from t3hex_runtime.postgres.database import Database
from t3hex_runtime.rpc.paging import Page

_PUT = """
INSERT INTO game.reports VALUES ($1, date_part('epoch', now()) * 1000, $2, $3, $4, $5)
ON CONFLICT (report_id) DO UPDATE SET reason = left(reports.reason || ' / ' || excluded.reason, 5000)
WHERE strpos(reports.reason, excluded.reason) = 0
"""
_PAGE = """
SELECT * FROM game.reports WHERE (create_ms, report_id) < ($1, $2) ORDER BY create_ms DESC, report_id DESC LIMIT $3
"""
_TEXTS = "report_id", "reporter_id", "game_id", "player_id", "reason"


class Reports:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def put(self, report: Report) -> None:
        await self._database.rows(_PUT, *(getattr(report, name) for name in _TEXTS))

    async def page(self, page: Page) -> tuple[list[Report], str]:
        rows = await self._database.rows(_PAGE, page.number, page.id, page.limit)
        rows, token = page.cut(rows, lambda row: (row["create_ms"], row["report_id"]))
        return [
            Report(create_time=timestamp(row["create_ms"]), **{name: row[name] for name in _TEXTS})
            for row in rows
        ], token

    async def delete(self, report_id: str) -> bool:
        query = "DELETE FROM game.reports WHERE report_id = $1 RETURNING true"
        return bool(await self._database.value(query, report_id))
