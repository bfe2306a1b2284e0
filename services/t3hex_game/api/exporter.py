"""A game as a file, for clients that have no writer of their own."""

from t3hex.exports.logs import write_log
from t3hex.ids import checked_id
from t3hex.log.entries import Entry
from t3hex.records import Record, write_sgf
from t3hex.refusals import Reason, Refusal
from t3hex.v1 import game_pb2 as pb
from t3hex.v1.account_pb2 import BatchGetPlayersRequest
from t3hex.v1.account_pb2_grpc import AccountServiceStub
from t3hex.v1.events_pb2 import VoidRuling
from t3hex_game.ledger.reader import Reader
from t3hex_game.storage.cache import GameCache
from t3hex_game.storage.notes import Notes
from t3hex_runtime.rpc.peers import Peer


class Exporter:
    def __init__(self, cache: GameCache, notes: Notes, ledger: Reader, account: Peer) -> None:
        self._ledger = ledger
        self._notes = notes
        self._cache = cache
        self._account = account
        self._get_players = AccountServiceStub(account.channel).BatchGetPlayers

    async def export(self, game_id: str, form: int) -> pb.ExportGameResponse:
        match form:
            case pb.EXPORT_FORMAT_LOG:
                suffix, media_type = "jsonl", "application/jsonl"
                entries, void = await self.stored(game_id)
                text = write_log(
                    entries, void, await self._ledger.proof(game_id) if entries[-1].key_id else None
                )
            case pb.EXPORT_FORMAT_SGF:
                suffix, media_type = "sgf", "application/x-go-sgf"
                text = write_sgf(await self._record(game_id))
            case _:
                raise Refusal(Reason.BAD_REQUEST, "Choose a format: EXPORT_FORMAT_LOG or EXPORT_FORMAT_SGF.")
        return pb.ExportGameResponse(file_name=f"t3hex-{game_id}.{suffix}", media_type=media_type, text=text)

    async def stored(self, game_id: str) -> tuple[list[Entry], VoidRuling | None]:
        """The ruling is read first, so that it never comes with a log that has yet to end."""
        void = await self._notes.void_of(checked_id(game_id, "game"))
        return await self._cache.stored(game_id), void

    async def _record(self, game_id: str) -> Record:
        state = (await self._cache.current(game_id)).last_step.state
        ids = state.terms.players
        found = await self._account.call(self._get_players, BatchGetPlayersRequest(player_ids=ids))
        names = {player.player_id: player.display_name for player in found.players}
        first, second = (names.get(player_id, player_id) for player_id in ids)
        return Record(state.position, (first, second), state.outcome, game_id)
