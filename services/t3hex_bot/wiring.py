"""The bot service's settings, and how its parts fit together."""

import sys

from pydantic import Field

from t3hex.v1 import bot_pb2
from t3hex_bot.boards import Replays
from t3hex_bot.handlers import Handlers
from t3hex_bot.study import Study
from t3hex_bot.thinker import Thinker
from t3hex_bot.turns import Turns
from t3hex_runtime import wall_clock
from t3hex_runtime.host import Host
from t3hex_runtime.messaging import event_streams
from t3hex_runtime.process import Service
from t3hex_runtime.rpc.peers import Peer
from t3hex_runtime.settings import GameCallerSettings, PlayerFacingSettings, RedisSettings, Seconds
from t3hex_runtime.telemetry.logs import log
from t3hex_zen import warm_up


class Settings(PlayerFacingSettings, RedisSettings, GameCallerSettings):
    zen_seconds: Seconds = 1
    zen_threads: int = Field(1, ge=1, le=256)
    analysis_seconds: Seconds = 3
    analyses_per_minute: int = Field(120, ge=1)
    analysis_queue: int = Field(8, ge=1)


async def wire(settings: Settings, host: Host) -> None:
    log.info("loading Zen, which is compiled the first time")
    warm_up()
    router = host.router(settings.game_address)
    thinker = Thinker(settings.zen_threads, round(settings.zen_seconds * 1000), router.clock.now)
    study = Study(thinker.idle, settings.analysis_queue, wall_clock.now)
    game = Peer("game", host.channel(settings.game_address), settings.credential)
    turns = Turns(thinker, game, router)
    bus = await host.bus(settings, vital=True)
    # Every turn is read at once, so that the fair queue decides their order. The games in play bound their number.
    consumer = host.consume(bus, event_streams.ZEN_TURNS, turns, batches=sys.maxsize)
    turns.catch_up_soon = consumer.catch_up_soon
    host.admit_players(settings)
    limit = host.rate_limit("analyses", settings.analyses_per_minute, 60)
    replays = Replays(settings.analysis_queue)
    host.offer(bot_pb2, Handlers(study, replays, game, limit, round(settings.analysis_seconds * 1000)))
    host.gauges.add(thinker.measure)
    host.gauges.add(study.measure)


SERVICE = Service("bot", Settings, wire)
