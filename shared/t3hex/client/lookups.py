"""The calls that a player and an operator both make."""

from t3hex.client.games import Game, game_id_of
from t3hex.client.rpc.calls import Calls
from t3hex.client.rpc.connection import Connection
from t3hex.ids import is_id
from t3hex.log.entries import Entry
from t3hex.log.seals import PublicKey
from t3hex.rules import Zen
from t3hex.v1 import account_pb2, game_pb2
from t3hex.v1.account_pb2_grpc import AccountServiceStub
from t3hex.v1.game_pb2_grpc import GameServiceStub


class Lookups:
    def __init__(self, connection: Connection, calls: Calls) -> None:
        self._connection = connection
        self._calls = calls
        self._accounts = AccountServiceStub(connection.channel)
        self._games = GameServiceStub(connection.channel)

    async def player(self, id_or_name: str) -> account_pb2.Player:
        if is_id(id_or_name) or Zen.of(id_or_name):
            request = account_pb2.GetPlayerRequest(player_id=id_or_name)
        else:
            request = account_pb2.GetPlayerRequest(name=id_or_name)
        return (await self._calls.unary(self._accounts.GetPlayer, request)).player

    async def log(self, game: Game | str) -> list[Entry]:
        request = game_pb2.ReadLogRequest(game_id=game_id_of(game))
        return list(map(Entry.of, (await self._calls.unary(self._games.ReadLog, request)).entries))

    async def log_keys(self) -> list[PublicKey]:
        answer = await self._connection.call(self._games.ListLogKeys, game_pb2.ListLogKeysRequest())
        return [PublicKey(key.public_key) for key in answer.keys]
