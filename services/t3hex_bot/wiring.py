"""The bot service's settings, and how its parts fit together."""

from pydantic import Field

from t3hex_bot.thinker import Thinker
from t3hex_bot.turns import Turns
from t3hex_runtime import facts, wall_clock
from t3hex_runtime.host import Host
from t3hex_runtime.logs import log
from t3hex_runtime.peers import Peer
from t3hex_runtime.service import Service
from t3hex_runtime.settings import (
    GameCallerSettings,
    RedisSettings,
    Seconds,
)
from t3hex_zen import warm_up


class Settings(RedisSettings, GameCallerSettings):
    zen_seconds: Seconds = 1
    zen_threads: int = Field(1, ge=1, le=256)


async def wire(settings: Settings, host: Host) -> None:
    log.info("loading Zen, which is compiled the first time")
    warm_up()
    thinker = Thinker(settings.zen_threads, round(settings.zen_seconds * 1000), wall_clock.now)
    turns = Turns(thinker, Peer("game", host.channel(settings.game_address), settings.credential))
    host.consume(await host.bus(settings, vital=True), facts.ZEN_TURNS, turns)
    host.gauges.add(thinker.measure)


SERVICE = Service("bot", Settings, wire)
