"""The rating service's settings, and how its parts fit together."""

from t3hex.v1 import rating_pb2
from t3hex_rating.handlers import Handlers
from t3hex_rating.scorer import Scorer
from t3hex_rating.store import Store
from t3hex_runtime import facts
from t3hex_runtime.consumer import Consumer
from t3hex_runtime.host import Host, Service
from t3hex_runtime.peers import Peer
from t3hex_runtime.settings import GameCallerSettings, GuardSettings, PostgresSettings, RedisSettings


class Settings(GuardSettings, PostgresSettings, RedisSettings, GameCallerSettings):
    pass


async def wire(settings: Settings, host: Host) -> None:
    store = Store(await host.database(settings))
    scorer = Scorer(store, Peer("game", host.channel(settings.game_address), settings.credential))
    host.offer(rating_pb2, Handlers(store), settings)
    host.run(Consumer(await host.redis(settings, vital=False), facts.RESULTS, "rating", scorer).run)


SERVICE = Service("rating", Settings, wire)
