"""The game service's settings, and how its parts fit together."""

from pydantic import Field

from t3hex.log.seals import PrivateKey, PublicKey
from t3hex.v1 import game_admin_pb2, game_internal_pb2, game_pb2
from t3hex_game.admin_handlers import AdminHandlers
from t3hex_game.appender import Appender
from t3hex_game.archive import Archive
from t3hex_game.dice_secrets import DiceSecrets
from t3hex_game.handlers import Handlers
from t3hex_game.internal_handlers import InternalHandlers
from t3hex_game.publisher import Publisher
from t3hex_game.referee import Referee
from t3hex_game.relay import Relay
from t3hex_game.store import Store
from t3hex_game.tables import Tables
from t3hex_runtime import wall_clock
from t3hex_runtime.host import Host, Service
from t3hex_runtime.settings import GuardSettings, Key, Keys, PostgresSettings, RedisSettings, Seconds


class Settings(GuardSettings, PostgresSettings, RedisSettings):
    seal_key: Key
    seal_public_keys: Keys = Field(default_factory=list)
    dice_keys: Keys = Field(min_length=1)
    move_seconds: Seconds = 60
    cached_games: int = Field(10_000, ge=1)
    stream_length: int = Field(50_000, ge=1)


async def wire(settings: Settings, host: Host) -> None:
    database = await host.database(settings)
    store = Store(database)
    await store.require_durable_commits()
    redis = await host.redis(settings, vital=False)
    seal_key = PrivateKey(settings.seal_key)
    public_keys = [PublicKey(raw) for raw in dict.fromkeys([seal_key.public.raw, *settings.seal_public_keys])]

    tables = Tables(store, settings.cached_games)
    publisher = Publisher(store, redis, settings.stream_length)
    appender = Appender(store, publisher)
    relay = Relay(tables, redis)
    move_limit = round(settings.move_seconds * 1000)
    referee = Referee(tables, appender, seal_key, DiceSecrets(settings.dice_keys), move_limit, wall_clock.now)

    host.offer(game_pb2, Handlers(referee, tables, relay, store, public_keys), settings)
    host.offer(game_internal_pb2, InternalHandlers(referee, store), settings)
    host.offer(
        game_admin_pb2,
        AdminHandlers(Archive(database, store, public_keys), seal_key, wall_clock.now),
        settings,
    )
    host.run(appender.run, publisher.run, relay.run)


SERVICE = Service("game", Settings, wire)
