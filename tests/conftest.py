import os
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import settings

from t3hex.client import Client
from tests.support import servers as real
from tests.support.commands import Shell
from tests.support.stacks import steady_platform

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

collect_ignore = [] if os.environ.get("CITUS") else ["citus"]

# These go first, so that no worker is left to finish a long one alone.
LONG_GROUPS = ("shared_stacks", "browser", "deploy", "integration", "faults", "release")


def group_of(item):
    """A group's tests go to one worker, in order. So each shared stack, and the image's Zen, is made only once."""
    folder = item.path.relative_to(Path(__file__).parent).parts[0]
    if not {"stack", "cramped"}.isdisjoint(item.fixturenames):
        return "shared_stacks"
    return folder if folder == "deploy" else f"{folder}.{item.path.stem}"


def place_of(item):
    kind = group_of(item).partition(".")[0]
    return (*LONG_GROUPS, kind).index(kind), "cramped" in item.fixturenames


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items.sort(key=place_of)
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group_of(item)))
        if "compiled_zen" in item.fixturenames:  # Whichever comes first waits for Zen to compile twice.
            item.add_marker(pytest.mark.timeout(900))


@pytest.fixture(scope="session")
async def servers():
    async with real.servers() as running:
        yield replace(running, forks=True)


@pytest.fixture(scope="session")
async def stack(servers):
    """Two replicas of each service, with time limits that no test reaches."""
    async with steady_platform(
        servers, full=True, key_notice_seconds=3, stall_seconds=3600, analysis_seconds=60
    ) as running:
        yield running


@pytest.fixture(scope="session")
async def cramped(servers):
    """Two replicas of each service, with two Redis partitions, a cache of two games, and logs packed at once."""
    async with steady_platform(servers, redis_partitions=2, cached_games=2, pack_seconds=3) as running:
        yield running


@pytest.fixture
async def guests():
    """Signs in new guests, spread over a stack's gateways."""
    async with AsyncExitStack() as clients:

        async def sign_in(stack, count=2):
            gateways = stack.addresses("gateway")
            new = [
                await clients.enter_async_context(Client(gateways[n % len(gateways)])) for n in range(count)
            ]
            for client in new:
                await client.me()
            return new

        yield sign_in


@pytest.fixture
def shell(tmp_path):
    def open_shell(stack=None, name="home", **env):
        return Shell(tmp_path / name, stack and stack.address, **env)

    return open_shell
