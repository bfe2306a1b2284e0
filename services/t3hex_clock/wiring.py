"""The clock service's settings, and how its parts fit together."""

from t3hex.v1 import clock_admin_pb2, clock_pb2
from t3hex_clock.admin_handlers import AdminHandlers
from t3hex_clock.handlers import Handlers
from t3hex_clock.store import Store
from t3hex_clock.timekeeper import Timekeeper
from t3hex_runtime import facts, wall_clock
from t3hex_runtime.consumer import Consumer
from t3hex_runtime.host import Host, Service
from t3hex_runtime.peers import Peer
from t3hex_runtime.settings import GameCallerSettings, GuardSettings, RedisSettings


class Settings(GuardSettings, RedisSettings, GameCallerSettings):
    pass


async def wire(settings: Settings, host: Host) -> None:
    redis = await host.redis(settings, vital=True)
    game = Peer("game", host.channel(settings.game_address), settings.credential)
    store = Store(redis)
    timekeeper = Timekeeper(store, game, wall_clock.now)
    consumer = Consumer(redis, facts.TURNS, "clock", timekeeper)
    host.offer(clock_pb2, Handlers(timekeeper, wall_clock.now), settings)
    host.offer(clock_admin_pb2, AdminHandlers(store, timekeeper, consumer.catch_up_soon), settings)
    host.run(timekeeper.run, consumer.run)


SERVICE = Service("clock", Settings, wire)
