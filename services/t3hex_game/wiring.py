"""The game service's settings, and how its parts fit together."""

from pydantic import Field

from t3hex.v1 import game_admin_pb2, game_internal_pb2, game_pb2
from t3hex_game.api.admin_handlers import AdminHandlers
from t3hex_game.api.exporter import Exporter
from t3hex_game.api.handlers import Handlers
from t3hex_game.api.internal_handlers import InternalHandlers
from t3hex_game.commands.appender import Appender
from t3hex_game.commands.heartbeat import Heartbeat
from t3hex_game.commands.referee import Referee
from t3hex_game.delivery.link import Link
from t3hex_game.delivery.publisher import Publisher
from t3hex_game.delivery.relay import Relay
from t3hex_game.delivery.watching import Watches
from t3hex_game.keys.dice_secrets import DiceSecrets
from t3hex_game.keys.seal_keys import SealKeys
from t3hex_game.storage.archive import Archive
from t3hex_game.storage.cache import GameCache
from t3hex_game.storage.store import Store
from t3hex_runtime.host import Host
from t3hex_runtime.process import Service
from t3hex_runtime.rpc.peers import Peer
from t3hex_runtime.settings import (
    KeyringSettings,
    Keys,
    OwnKeys,
    PlayerFacingSettings,
    RedisSettings,
    Seconds,
)


class Settings(PlayerFacingSettings, KeyringSettings, RedisSettings):
    seal_keys: OwnKeys
    seal_public_keys: Keys = Field(default_factory=list)
    dice_keys: OwnKeys
    move_seconds: Seconds = 60
    zen_games_per_player: int = Field(100, ge=1)
    cached_games: int = Field(10_000, ge=1)
    stream_length: int = Field(5_000, ge=1)


async def wire(settings: Settings, host: Host) -> None:
    database = await host.database(settings)
    # The pulse shares the moves' connection, so it stops when they are stuck, and for nothing else.
    writer = (await host.separate_pool(settings, 1)).held()
    bulk = await host.separate_pool(settings, 2)
    store, pulse = Store(database), Heartbeat(writer)
    await store.require_durable_commits()
    bus = await host.bus(settings, vital=False)
    seal_keys = await host.keyring(database, "seal", settings.seal_keys, settings)
    dice_keys = await host.keyring(database, "dice", settings.dice_keys, settings)
    seals, dice = SealKeys(seal_keys, settings.seal_public_keys), DiceSecrets(dice_keys)

    tables = GameCache(store, settings.cached_games)
    links = {partition: Link(bus, partition, settings.stream_length) for partition in bus.partitions}
    publisher = Publisher(store, bus, links)
    appender = Appender(Store(writer), publisher)
    relay = Relay(tables, bus, links)
    referee = Referee(tables, appender, pulse, seals, dice, round(settings.move_seconds * 1000))
    archive = Archive(bulk, Store(bulk), pulse, seals, dice)
    exporter = Exporter(tables, Peer("account", host.channel(settings.account_address), settings.credential))

    async def beat_once_ready() -> None:
        """Until it can check a player's token, this replica cannot take a move, and must not say that it can."""
        await host.until_ready()
        await pulse.run()

    await pulse.set_clock()
    host.admit_players(settings)
    host.offer(
        game_pb2,
        Handlers(
            referee,
            tables,
            Watches(tables, relay),
            Store(bulk),
            seals,
            exporter,
            host.admission,
            settings.zen_games_per_player,
        ),
    )
    host.offer(game_internal_pb2, InternalHandlers(referee, archive))
    host.offer(game_admin_pb2, AdminHandlers(referee, archive, seal_keys, dice_keys, pulse.now))
    host.gauges.add(store.measure)
    host.run(beat_once_ready, appender.run, publisher.run, relay.run)


SERVICE = Service("game", Settings, wire)
