"""The matchmaker's settings, and how its parts fit together."""

from functools import partial

from pydantic import PositiveInt

from t3hex.v1 import matchmaker_pb2
from t3hex_matchmaker.handlers import Handlers
from t3hex_matchmaker.lobby import Lobby
from t3hex_matchmaker.matchmaker import Matchmaker
from t3hex_matchmaker.store import Store
from t3hex_runtime.host import Host
from t3hex_runtime.limits.counters import AddressStreamLimit
from t3hex_runtime.loops import forever
from t3hex_runtime.process import Service
from t3hex_runtime.rpc.peers import Peer
from t3hex_runtime.settings import Address, GameCallerSettings, PlayerFacingSettings, PostgresSettings


class Settings(PlayerFacingSettings, PostgresSettings, GameCallerSettings):
    rating_address: Address
    seeks_per_address: PositiveInt = 500


async def wire(settings: Settings, host: Host) -> None:
    store = Store(await host.database(settings))
    game = Peer("game", host.channel(settings.game_address), settings.credential)
    rating = Peer("rating", host.channel(settings.rating_address), settings.credential)
    router = host.router(settings.game_address)
    lobby = Lobby(store, router, host.admission.require_disk)
    waiting = host.shared_limit(AddressStreamLimit(settings.seeks_per_address, "seeks"))
    host.admit_players(settings)
    host.gauges.add(store.measure)
    host.offer(matchmaker_pb2, Handlers(Matchmaker(store, lobby, game, router, rating, waiting), store))
    host.run(lobby.run, partial(forever, store.forget_old_seeks, pause=60))


SERVICE = Service("matchmaker", Settings, wire)
