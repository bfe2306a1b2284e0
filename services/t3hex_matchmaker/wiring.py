"""The matchmaker's settings, and how its parts fit together."""

from functools import partial

from pydantic import Field, PositiveInt

from t3hex.v1 import matchmaker_pb2
from t3hex_matchmaker.by_name.bots import Bots
from t3hex_matchmaker.by_name.inboxes import Inboxes
from t3hex_matchmaker.by_name.invitees import Invitees
from t3hex_matchmaker.fair_play.conduct import Conduct
from t3hex_matchmaker.fair_play.seats import Seats
from t3hex_matchmaker.games import Games
from t3hex_matchmaker.handlers import Handlers
from t3hex_matchmaker.lobby import Lobby
from t3hex_matchmaker.matchmaker import Matchmaker
from t3hex_matchmaker.store import Store
from t3hex_runtime.catalogue_settings import CatalogueSettings
from t3hex_runtime.host import Host
from t3hex_runtime.limits.counters import AddressStreamLimit
from t3hex_runtime.loops import forever
from t3hex_runtime.process import Service
from t3hex_runtime.rpc.peers import Peer
from t3hex_runtime.settings import Address, GameCallerSettings, PlayerFacingSettings, PostgresSettings


class Settings(PlayerFacingSettings, PostgresSettings, GameCallerSettings, CatalogueSettings):
    rating_address: Address
    seeks_per_address: PositiveInt = 500
    no_show_seconds: float = Field(60, ge=0, le=3600)


async def wire(settings: Settings, host: Host) -> None:
    database = await host.database(settings)
    store, seats = Store(database), Seats(database)
    games = Games(Peer("game", host.channel(settings.game_address), settings.credential))
    conduct = Conduct(seats, games, settings.no_show_seconds)
    rating = Peer("rating", host.channel(settings.rating_address), settings.credential)
    bots, inboxes = Bots(database), Inboxes(store)
    invitees = Invitees(Peer("account", host.channel(settings.account_address), settings.credential), bots)
    router = host.router(settings.game_address)
    # The lobby has its own connection, so that no lease lapses behind a queue of new seeks.
    own = await host.separate_pool(settings, 1)
    lobby = Lobby(Store(own), Seats(own), conduct, router, host.admission.require_disk)
    waiting = host.shared_limit(AddressStreamLimit(settings.seeks_per_address, "seeks"))
    host.admit_players(settings)
    host.admission.queue_seconds = database.queue_seconds
    host.gauges.add(store.measure)
    matchmaker = Matchmaker(store, lobby, conduct, games, router, rating, waiting)
    host.offer(
        matchmaker_pb2,
        Handlers(matchmaker, store, settings.catalogue, host.admission, invitees, inboxes, bots),
    )
    host.run(lobby.run, conduct.run, inboxes.run, partial(forever, bots.decline_for_the_offline, pause=3))
    host.run(
        *(
            partial(forever, forget, pause=60)
            for forget in (store.forget_old_seeks, seats.forget_old, bots.forget_old)
        )
    )


SERVICE = Service("matchmaker", Settings, wire)
