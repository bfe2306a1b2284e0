"""The rating service's settings, and how its parts fit together."""

from functools import partial

from t3hex.v1 import rating_admin_pb2, rating_pb2
from t3hex_rating.admin_handlers import AdminHandlers
from t3hex_rating.handlers import Handlers
from t3hex_rating.leaderboard import Leaderboard
from t3hex_rating.scorer import Scorer
from t3hex_rating.store import Store
from t3hex_runtime.catalogue_settings import CatalogueSettings
from t3hex_runtime.host import Host
from t3hex_runtime.loops import forever
from t3hex_runtime.messaging import event_streams
from t3hex_runtime.process import Service
from t3hex_runtime.rpc.peers import Peer
from t3hex_runtime.settings import GameCallerSettings, PlayerFacingSettings, PostgresSettings, RedisSettings

_POLL_SECONDS = 5  # No event tells of a void ruling, or of a log that has been mended.


class Settings(PlayerFacingSettings, PostgresSettings, RedisSettings, GameCallerSettings, CatalogueSettings):
    pass


async def wire(settings: Settings, host: Host) -> None:
    database = await host.database(settings)
    store, leaderboard = Store(database), Leaderboard(database)
    game = Peer("game", host.channel(settings.game_address), settings.credential)
    bus = await host.bus(settings, vital=False)
    scorer = Scorer(store, game, bus, settings.postgres_connections // 2)
    consumer = host.consume(bus, event_streams.RESULTS, scorer)
    host.admit_players(settings, on_shut_out=leaderboard.set_shut_out)
    host.offer(rating_pb2, Handlers(store, leaderboard, settings.catalogue.rated_sizes))
    host.offer(rating_admin_pb2, AdminHandlers(store, scorer, consumer.catch_up_soon))
    host.run(
        partial(forever, scorer.catch_up_everywhere, pause=_POLL_SECONDS),
        partial(forever, leaderboard.forget_old_versions, pause=60),
    )


SERVICE = Service("rating", Settings, wire)
