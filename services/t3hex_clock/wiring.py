"""The clock service's settings, and how its parts fit together."""

from functools import partial

from t3hex.v1 import clock_admin_pb2, clock_pb2
from t3hex_clock.admin_handlers import AdminHandlers
from t3hex_clock.handlers import Handlers
from t3hex_clock.store import Store
from t3hex_clock.timekeeper import Timekeeper
from t3hex_runtime.host import Host
from t3hex_runtime.messaging import event_streams
from t3hex_runtime.process import Service
from t3hex_runtime.rpc.peers import Peer
from t3hex_runtime.settings import GameCallerSettings, PlayerFacingSettings, RedisSettings


class Settings(PlayerFacingSettings, RedisSettings, GameCallerSettings):
    pass


async def wire(settings: Settings, host: Host) -> None:
    bus = await host.bus(settings, vital=True)
    store = Store(bus)
    game = Peer("game", host.channel(settings.game_address), settings.credential)
    router = host.router(settings.game_address)
    timekeeper = Timekeeper(bus, store, game, router)
    consumer = host.consume(bus, event_streams.TURNS, timekeeper, pause=0.2)
    host.admit_players(settings)
    host.offer(clock_pb2, Handlers(timekeeper, router.clock.now))
    host.offer(clock_admin_pb2, AdminHandlers(bus.partitions, store, timekeeper, consumer.catch_up_soon))
    host.gauges.add(timekeeper.measure)
    host.run(timekeeper.settle_outages, *(partial(timekeeper.run, partition) for partition in bus.partitions))


SERVICE = Service("clock", Settings, wire)
