"""The tournament service's settings, and how its parts fit together."""

from functools import partial

from pydantic import PositiveInt

from t3hex.v1 import tournament_pb2
from t3hex_runtime.host import Host
from t3hex_runtime.loops import forever
from t3hex_runtime.process import Service
from t3hex_runtime.rpc.peers import Peer
from t3hex_runtime.settings import Address, GameCallerSettings, PlayerFacingSettings, PostgresSettings
from t3hex_tournament.director import Director
from t3hex_tournament.entries import Entries
from t3hex_tournament.handlers import Handlers
from t3hex_tournament.organising import Organising
from t3hex_tournament.peers import Peers
from t3hex_tournament.store import Store
from t3hex_tournament.views import Views

_VOIDS_EVERY_SECONDS = 2
_JOINS_FOR_EACH_PLACE = 4


class Settings(PlayerFacingSettings, PostgresSettings, GameCallerSettings):
    rating_address: Address
    tournaments_per_address: PositiveInt = 20
    entries_per_address: PositiveInt = 64


async def wire(settings: Settings, host: Host) -> None:
    store = Store(await host.database(settings))
    peers = Peers(
        Peer("game", host.channel(settings.game_address), settings.credential),
        Peer("rating", host.channel(settings.rating_address), settings.credential),
    )
    # The director has its own connections, so that no round waits behind players' calls.
    director = Director(Store(await host.separate_pool(settings, 2)), peers, host.admission.require_disk)
    most_tournaments, most_entries = settings.tournaments_per_address, settings.entries_per_address
    creations = host.rate_limit("new tournaments from this address", most_tournaments, 3600)
    joins = host.rate_limit("entries from this address", _JOINS_FOR_EACH_PLACE * most_entries, 3600)
    organising = Organising(store, peers, creations, most_tournaments, director.woken.set)
    entries = Entries(store, peers, joins, most_entries)
    host.admit_players(settings)
    host.gauges.add(store.measure)
    host.offer(tournament_pb2, Handlers(store, Views(store), organising, entries, host.admission))
    host.run(partial(forever, director.advance_due))
    host.run(partial(forever, director.collect_voids, pause=_VOIDS_EVERY_SECONDS))


SERVICE = Service("tournament", Settings, wire)
