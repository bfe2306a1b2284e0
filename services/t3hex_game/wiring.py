"""The game service's settings, and how its parts fit together."""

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
from t3hex_game.commands.heartbeat import Heartbeat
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
from t3hex_game.storage.reports import Reports
from t3hex_game.storage.results import Results
from t3hex_game.storage.store import Store
from t3hex_runtime.catalogue_settings import CatalogueSettings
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

_REPORTS_PER_HOUR = 10


class Settings(PlayerFacingSettings, KeyringSettings, RedisSettings, CatalogueSettings):
    seal_keys: OwnKeys
    seal_public_keys: Keys = Field(default_factory=list)
    dice_keys: OwnKeys
    move_seconds: Seconds = 60
    zen_games_per_player: int = Field(100, ge=1)
    cached_games: int = Field(10_000, ge=1)
    stream_length: int = Field(5_000, ge=1)


async def wire(settings: Settings, host: Host) -> None:
    database = await host.database(settings)
    # The heartbeat shares the moves' connection, so it stops exactly when they are stuck.
    writer = (await host.separate_pool(settings, 1)).held()
    bulk = await host.separate_pool(settings, 2)
    store, heartbeat = Store(database), Heartbeat(writer, paths := Paths())
    await store.require_durable_commits()
    bus = await host.bus(settings, vital=False)
    seal_keys = await host.keyring(database, "seal", settings.seal_keys, settings)
    dice_keys = await host.keyring(database, "dice", settings.dice_keys, settings)
    seals, dice = SealKeys(seal_keys, settings.seal_public_keys), DiceSecrets(dice_keys)

    cache = GameCache(store, settings.cached_games)
    links = {partition: Link(bus, partition, settings.stream_length) for partition in bus.partitions}
    publisher = Publisher(store, bus, links)
    subscriptions = Subscriptions(cache, bus, links)
    referee = Referee(cache, Store(writer), publisher, heartbeat, seals, dice)
    move_limit = round(settings.move_seconds * 1000)
    account = Peer("account", host.channel(settings.account_address), settings.credential)
    starter = Starter(referee, dice, move_limit, Notes(database), account)
    batches = Batches(referee, cache, subscriptions, heartbeat, paths, host.guard, host.admission)
    archive = Archive(bulk, Store(bulk), heartbeat, seals, dice)
    sequencer = Sequencer(
        database,
        lambda: {"seal": seals.public, "dice": [key.private.public for key in dice_keys.accepted()]},
        heartbeat.now,
    )
    ledger = Reader(bulk, sequencer, seals)
    notes, results = Notes(database), Results(bulk, seals)
    lists, exporter = Lists(Store(bulk), cache, notes), Exporter(cache, notes, ledger, account)
    voider = Voider(cache, notes, seals, heartbeat.now)
    site_results = SiteResults(bulk, seals)
    sites = SiteHandlers(starter, referee, Store(bulk), notes, site_results, account, settings.catalogue)
    webhooks = Webhooks(database, site_results, seal_keys)
    report_limits = (
        host.rate_limit("reports", _REPORTS_PER_HOUR, 3600),
        host.rate_limit("reports from this address", 10 * _REPORTS_PER_HOUR, 3600),
    )

    async def heartbeat_once_ready() -> None:
        """Starts the heartbeat once this replica can check tokens. Until then it takes no move, which is an outage."""
        await host.until_ready()
        await heartbeat.run()

    await heartbeat.set_clock()
    heartbeat.on_new_server = cache.doubt_all
    host.at_stop(heartbeat.leave)
    host.guard.site_of = sites.site_of
    host.admit_players(settings)
    host.admission.queue_seconds = referee.queue_seconds
    streams, most_zen_games = host.server.streams, settings.zen_games_per_player
    variants = listing(settings.catalogue, move_limit)
    handlers = Handlers(
        starter, lists, Store(bulk), seals, exporter, host.admission, most_zen_games, variants
    )
    host.offer(game_pb2, handlers, batches.direct_handlers(streams))
    host.offer(batch_pb2, None, batches.exchange_handlers(streams))
    tournament_games = TournamentGames(starter, store, notes)
    host.offer(game_internal_pb2, InternalHandlers(starter, results, lists, notes, tournament_games))
    host.offer(
        game_admin_pb2,
        AdminHandlers(referee, archive, voider, sequencer, webhooks, seal_keys, dice_keys, heartbeat.now),
    )
    host.offer(report_pb2, ReportHandlers(Reports(database), cache, account, *report_limits))
    host.offer(ledger_pb2, LedgerHandlers(ledger, host.admission))
    host.offer(site_pb2, sites)
    host.gauges.add(webhooks.measure)
    host.gauges.add(sequencer.measure)
    host.gauges.add(store.measure)
    host.gauges.add(results.measure)
    host.run(heartbeat_once_ready, paths.run, cache.run, referee.run, publisher.run, subscriptions.run)
    host.run(sequencer.run, webhooks.run)


SERVICE = Service("game", Settings, wire)
