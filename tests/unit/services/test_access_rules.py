"""When `account` holds back its answer about which tokens to accept."""

import asyncio
from datetime import UTC, datetime, timedelta
from itertools import count
from types import SimpleNamespace

import pytest

from t3hex.v1.account_internal_pb2 import GetAccessRulesRequest
from t3hex_account import internal_handlers
from t3hex_runtime.auth.keyring import Key

OLD, NEW = Key.of(bytes(32)), Key.of(bytes([1] * 32))


@pytest.fixture
async def replica(monkeypatch):
    """One that has seen both keys, and no news since."""
    monkeypatch.setattr(internal_handlers, "_HOLD_SECONDS", 3600)
    ticks = count()

    async def ended_since(*_):
        return datetime(2020, 1, 1, tzinfo=UTC) + timedelta(seconds=next(ticks)), []

    sign_ins, keys = SimpleNamespace(ended_since=ended_since), SimpleNamespace(accepted=lambda _: [OLD, NEW])
    handlers = internal_handlers.InternalHandlers(None, sign_ins, None, keys, 300)
    await handlers._poll()
    return handlers


async def is_held(replica, *keys):
    last = await replica.get_access_rules(GetAccessRulesRequest())
    request = GetAccessRulesRequest(
        since_time=last.read_time, token_keys=[key.private.public.raw for key in keys]
    )
    answering = asyncio.create_task(replica.get_access_rules(request))
    await asyncio.sleep(0)
    return answering.cancel()


async def test_a_caller_that_has_every_key_waits_for_news(replica):
    assert await is_held(replica, NEW, OLD)


async def test_a_caller_whose_last_answer_came_from_a_replica_that_lacked_a_key_is_told_at_once(replica):
    assert not await is_held(replica, OLD)
