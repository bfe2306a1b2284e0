"""The game service's settings, and how its parts fit together."""

from functools import partial

from pydantic import Field

from t3hex.v1 import batch_pb2, game_admin_pb2, game_internal_pb2, game_pb2, ledger_pb2, report_pb2, site_pb2
from t3hex_game.api.admin_handlers import AdminHandlers
from t3hex_game.api.batches import Batches
from t3hex_game.api.catalogue import listing
from t3hex_game.api.exporter import Exporter
from t3hex_game.api.handlers import Handlers
from t3hex_game.api.internal_handlers import InternalHandlers
from t3hex_game.api.ledger_handlers import LedgerHandlers
from t3hex_game.api.lists import Lists
from t3hex_game.api.report_handlers import ReportHandlers
from t3hex_game.api.tournament_games import TournamentGames
from t3hex_game.commands.heartbeat import Heartbeat, Replica
from t3hex_game.commands.lanes import Lane, Lanes
from t3hex_game.commands.paths import Paths
from t3hex_game.commands.referee import Referee
from t3hex_game.commands.starter import Starter
from t3hex_game.commands.voider import Voider
from t3hex_game.delivery.link import Link
from t3hex_game.delivery.publisher import Publisher
from t3hex_game.delivery.subscriptions import Subscriptions
from t3hex_game.keys.dice_secrets import DiceSecrets
from t3hex_game.keys.seal_keys import SealKeys
from t3hex_game.ledger.reader import Reader
from t3hex_game.ledger.sequencer import Sequencer
from t3hex_game.sites.handlers import SiteHandlers
from t3hex_game.sites.results import SiteResults
from t3hex_game.sites.webhooks import Webhooks
from t3hex_game.storage.archive import Archive
from t3hex_game.storage.cache import GameCache
from t3hex_game.storage.notes import Notes
from t3hex_game.storage.outbox import Outbox
from t3hex_game.storage.packer import Packer
from t3hex_game.storage.reports import Reports
from t3hex_game.storage.results import Results
from t3hex_game.storage.shards import Shards
from t3hex_game.storage.store import Store
from t3hex_runtime.catalogue_settings import CatalogueSettings
from t3hex_runtime.host import Host
from t3hex_runtime.play.window import BatchWindow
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

_REPORTS_PER_HOUR = 10


class Settings(PlayerFacingSettings, KeyringSettings, RedisSettings, CatalogueSettings):
    seal_keys: OwnKeys
    seal_public_keys: Keys = Field(default_factory=list)
    dice_keys: OwnKeys
    move_seconds: Seconds = 60
    zen_games_per_player: int = Field(100, ge=1)
    cached_games: int = Field(10_000, ge=1)
    pack_seconds: float = Field(3_600, ge=1, le=10**9)
    stream_length: int = Field(5_000, ge=1)


async def wire(settings: Settings, host: Host) -> None:
    database = await host.database(settings)
    bulk = await host.separate_pool(settings, 2)
    shards, replica, window = Shards(), Replica(database, paths := Paths()), BatchWindow()
    store, bulk_store, outbox = Store(database, shards), Store(bulk, shards), Outbox(database, shards)
    await store.require_durable_commits()
    bus = await host.bus(settings, vital=False)
    seal_keys = await host.keyring(database, "seal", settings.seal_keys, settings)
    dice_keys = await host.keyring(database, "dice", settings.dice_keys, settings)
    seals, dice = SealKeys(seal_keys, settings.seal_public_keys), DiceSecrets(dice_keys)

    cache = GameCache(store, settings.cached_games)
    links = {partition: Link(bus, partition, settings.stream_length) for partition in bus.partitions}
    publisher = Publisher(store, outbox, bus, links)
    subscriptions = Subscriptions(cache, bus, links)

    async def open_lane(node: int) -> Lane:
        # The heartbeat shares the moves' connection, so it stops exactly when they are stuck.
        writer = (await host.separate_pool(settings, 1)).held()
        heartbeat = Heartbeat(writer, replica, shards, node)
        return Lane(
            writer,
            heartbeat,
            Referee(cache, Store(writer, shards), publisher, heartbeat, window, seals, dice),
        )

    lanes = Lanes(database, shards, replica, open_lane)
    move_limit = round(settings.move_seconds * 1000)
    account = Peer("account", host.channel(settings.account_address), settings.credential)
    starter = Starter(lanes, dice, move_limit, Notes(database), account)
    batches = Batches(lanes, cache, subscriptions, paths, host.guard, host.admission)
    archive = Archive(bulk, store, replica.now, seals, dice)
    sequencer = Sequencer(
        database,
        bulk_store,
        lambda: {"seal": seals.public, "dice": [key.private.public for key in dice_keys.accepted()]},
        replica.now,
    )
    ledger = Reader(bulk, bulk_store, sequencer, seals)
    notes, results = Notes(database), Results(bulk, bulk_store, seals)
    lists, exporter = Lists(bulk_store, cache, notes), Exporter(cache, notes, ledger, account)
    voider = Voider(cache, notes, seals, replica.now)
    site_results = SiteResults(bulk, bulk_store, seals)
    sites = SiteHandlers(starter, lanes, bulk_store.lists, notes, site_results, account, settings.catalogue)
    webhooks = Webhooks(database, site_results, seal_keys)
    report_limits = (
        host.rate_limit("reports", _REPORTS_PER_HOUR, 3600),
        host.rate_limit("reports from this address", 10 * _REPORTS_PER_HOUR, 3600),
    )

    await replica.set_clock()
    await lanes.open()
    replica.on_new_server = cache.doubt_all
    host.at_stop(replica.leave)
    host.guard.site_of = sites.site_of
    host.admit_players(settings)
    host.admission.queue_seconds = lanes.queue_seconds
    streams, most_zen_games = host.server.streams, settings.zen_games_per_player
    variants = listing(settings.catalogue, move_limit)
    handlers = Handlers(
        starter, lists, bulk_store.lists, seals, exporter, host.admission, most_zen_games, variants
    )
    host.offer(game_pb2, handlers, batches.direct_handlers(streams))
    host.offer(batch_pb2, None, batches.exchange_handlers(streams))
    tournament_games = TournamentGames(starter, store, notes)
    host.offer(game_internal_pb2, InternalHandlers(starter, results, lists, notes, tournament_games))
    host.offer(
        game_admin_pb2,
        AdminHandlers(lanes, archive, voider, sequencer, webhooks, seal_keys, dice_keys, replica.now),
    )
    host.offer(report_pb2, ReportHandlers(Reports(database), cache, account, *report_limits))
    host.offer(ledger_pb2, LedgerHandlers(ledger, host.admission))
    host.offer(site_pb2, sites)
    for measured in (webhooks, sequencer, store.lists, outbox, shards, results):
        host.gauges.add(measured.measure)
    host.run(partial(lanes.run, host.until_ready), paths.run, cache.run, publisher.run, subscriptions.run)
    host.run(sequencer.run, webhooks.run, Packer(database, bulk_store, settings.pack_seconds).run)


SERVICE = Service("game", Settings, wire)
