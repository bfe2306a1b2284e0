"""The calls that a player and an operator both make."""

from collections.abc import Iterable

from t3hex.client.games import Game, game_id_of
from t3hex.client.rpc.calls import Calls
from t3hex.client.rpc.connection import Connection
from t3hex.ids import is_id
from t3hex.log.entries import Entry, entries_in, stored_log, void_of
from t3hex.log.seals import PublicKey
from t3hex.rules import Zen
from t3hex.v1 import account_pb2, game_pb2
from t3hex.v1.account_pb2_grpc import AccountServiceStub
from t3hex.v1.game_admin_pb2 import StoredLog
from t3hex.v1.game_pb2_grpc import GameServiceStub
from t3hex.v1.ledger_pb2 import ReadLedgerFileRequest
from t3hex.v1.ledger_pb2_grpc import LedgerServiceStub
from t3hex.v1.report_pb2_grpc import ReportServiceStub


class Lookups:
    def __init__(self, connection: Connection, calls: Calls) -> None:
        self._connection = connection
        self._calls = calls
        self._accounts = AccountServiceStub(connection.channel)
        self._games = GameServiceStub(connection.channel)
        self._reports = ReportServiceStub(connection.channel)

    async def player(self, id_or_name: str) -> account_pb2.Player:
        if is_id(id_or_name) or Zen.of(id_or_name):  # It may be a name of 16 letters all the same.
            by_id = account_pb2.BatchGetPlayersRequest(player_ids=[id_or_name])
            for player in (await self._calls.unary(self._accounts.BatchGetPlayers, by_id)).players:
                return player
        request = account_pb2.GetPlayerRequest(name=id_or_name)
        return (await self._calls.unary(self._accounts.GetPlayer, request)).player

    async def names(self, player_ids: Iterable[str]) -> dict[str, str]:
        """Returns display names by player id. An id with no account maps to itself."""
        names = {player_id: player_id for player_id in player_ids}
        ids = list(names)
        for start in range(0, len(ids), 500):
            request = account_pb2.BatchGetPlayersRequest(player_ids=ids[start : start + 500])
            for player in (await self._calls.unary(self._accounts.BatchGetPlayers, request)).players:
                names[player.player_id] = player.display_name
        return names

    async def log(self, game: Game | str) -> list[Entry]:
        return entries_in(await self.stored_log(game))

    async def stored_log(self, game: Game | str) -> StoredLog:
        """A game's log, together with any void ruling on it."""
        request = game_pb2.ReadLogRequest(game_id=game_id_of(game))
        answer = await self._calls.unary(self._games.ReadLog, request)
        return stored_log(request.game_id, list(map(Entry.of, answer.entries)), void_of(answer))

    async def export_log(self, game: Game | str) -> str:
        """A game's log as a file, with any void ruling and, once it is over, the proof that it is in the ledger."""
        request = game_pb2.ExportGameRequest(game_id=game_id_of(game), format=game_pb2.EXPORT_FORMAT_LOG)
        return (await self._calls.unary(self._games.ExportGame, request)).text

    async def ledger_file(self, path: str) -> bytes:
        read = LedgerServiceStub(self._connection.channel).ReadLedgerFile
        return (await self._calls.unary(read, ReadLedgerFileRequest(path=path))).content

    async def log_keys(self) -> list[PublicKey]:
        answer = await self._connection.call(self._games.ListLogKeys, game_pb2.ListLogKeysRequest())
        return [PublicKey(key.public_key) for key in answer.keys]
