"""Plays many games and a Swiss while a seeded schedule breaks things, and checks the results: `make chaos`."""

import argparse
import asyncio
import os
import random
import sys
import time
from collections import Counter
from contextlib import AsyncExitStack, suppress
from typing import NamedTuple

from t3hex.client import Client
from tests.faults import schedule
from tests.faults.checker import violations
from tests.faults.players import SETUPS, Player
from tests.faults.socket_client import SocketClient
from tests.faults.swiss import Swiss
from tests.faults.world import MOVE_SECONDS, lost_events, world
from tests.support.stacks import eventually

RECOVERY_TARGET_SECONDS = 5
# Each planted bug, and the fault that shows it if it needs one.
PLANTS = {
    **dict.fromkeys(["lost_move", "skipped_event", "two_games", "wrong_rating"]),
    "no_credit": schedule.game_outage,
    "blind_to_gateways": schedule.gateway_outage,
    "blind_to_proxy": schedule.proxy_outage,
    "blind_to_account": schedule.account_outage,
    "blind_to_disk": schedule.full_disk,
    "blind_to_game_stalls": schedule.game_stall,
    "blind_to_gateway_stalls": schedule.gateway_stall,
}


class Report(NamedTuple):
    faults: list
    games: int
    moves: int
    credits: int
    lost_events: int
    recovery_seconds: float
    violations: list
    swiss: str


async def gather_players(held, here, rng, games, finishing):
    """A third of the games are against Zen. Every other player is on a WebSocket, and the rest on gRPC."""
    wishes = [
        (SETUPS[n % 3], (None, None) if n // 3 % 3 else (rng.choice(["calm", "master"]),))
        for n in range(games)
    ]
    players = []
    for setup, levels in wishes:
        for level in levels:
            client = (
                SocketClient(here.address, here.web_urls, patience=120)
                if len(players) % 2
                else Client(here.address, patience=120)
            )
            await held.enter_async_context(client)
            await client.me()
            players.append(Player(client, random.Random(rng.random()), setup, level, finishing))
    return players


async def time_to_resume(players):
    """Until every game in play has moved on, thinking time included."""
    began, histories = time.monotonic(), [player.histories[-1] for player in players if player.histories]
    abandoned = {history.game_id for history in histories if history.walked_away}

    def all_moved_on():
        abandoned.update(history.game_id for history in histories if history.walked_away)
        return all(each.over or each.last_seen > began or each.game_id in abandoned for each in histories)

    with suppress(TimeoutError):
        await eventually(all_moved_on, MOVE_SECONDS)
    return time.monotonic() - began


async def finish(stack, players, tasks):
    """The players resign or give up seeking. A game that someone has left is for the clock to end."""
    with suppress(TimeoutError):
        await eventually(
            lambda: all(
                player.between_games or task.done() for player, task in zip(players, tasks, strict=True)
            ),
            70,
        )
    crashes = [f"players: {task.exception()!r}" for task in tasks if task.done() and task.exception()]
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)
    with suppress(TimeoutError):
        await eventually(
            lambda: stack.sql("SELECT 1 FROM game.games HAVING count(end_ms) = count(*)"), 2 * MOVE_SECONDS
        )
    return crashes


async def run(seed, games=200, faults=8, planted_fault=None, only=None, entrants=0):
    rng, finishing, done = random.Random(seed), asyncio.Event(), []
    only = only or PLANTS.get(planted_fault)
    planned = [only] if only else schedule.schedule(rng, seed, faults)
    if entrants and not only:
        planned.insert(1, schedule.kill_tournament)
    async with (
        world(planted_fault, proxied=schedule.proxy_outage in planned) as here,
        AsyncExitStack() as held,
    ):
        players = here.players = await gather_players(held, here, rng, games, finishing)
        tasks = [asyncio.create_task(player.run()) for player in players]
        await eventually(lambda: sum(bool(player.histories) for player in players) > len(players) * 0.9)
        swiss = Swiss(here, random.Random(seed))
        if entrants:
            await swiss.start(held, entrants)
        for fault in planned:
            await asyncio.sleep(rng.uniform(1, 2))
            done.append(f"{fault.__name__} {await fault(here, rng) or ''}".strip())
        faults_ended = time.time() * 1000
        recovery = await time_to_resume(players)
        finishing.set()
        crashes = await swiss.finish() + await finish(here.stack, players, tasks)
        lost = await lost_events(here)
        found, logs = await violations(here.stack, players + swiss.entrants, faults_ended, lost)
        found += await swiss.violations(logs)
    moves = sum(len(log.state.position.moves) for log in logs.values())
    credits = sum(step.state.credited_to > step.state.time for log in logs.values() for step in log.steps)
    return Report(done, len(logs), moves, credits, len(lost), recovery, crashes + found, swiss.summary)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--entrants", type=int, default=64, help="the players of a Swiss, or 0 for none")
    parser.add_argument("--faults", type=int, default=8, choices=range(2, 15))
    parser.add_argument("--plant", choices=PLANTS)
    parser.add_argument("--only", choices=schedule.FAULTS, help="one fault, in place of the schedule")
    options = parser.parse_args()
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    only = schedule.FAULTS.get(options.only)
    report = asyncio.run(
        run(options.seed, options.games, options.faults, options.plant, only, options.entrants)
    )
    print(f"seed {options.seed}: {'; '.join(report.faults)}")
    print(f"  {report.games} games, {report.moves} moves, {report.credits} credits")
    print(f"  {report.lost_events} events that a standby never got")
    print(f"  play resumed in {report.recovery_seconds:.1f} s")
    print(f"  {report.swiss}")
    kinds = dict(Counter(violation.partition(":")[0] for violation in report.violations))
    print(f"  violations: {kinds or 'none'}", *report.violations[:8], sep="\n    ")
    return bool(report.violations) or report.recovery_seconds > RECOVERY_TARGET_SECONDS


if __name__ == "__main__":
    sys.exit(main())
