import asyncio

import pytest

from t3hex import DICE, Side, Zen
from t3hex.client import Client
from tests.support.calls import call, challenged, last_of, outcome_of, refused


def test_a_client_made_outside_an_event_loop_says_so():
    with pytest.raises(RuntimeError, match="inside the async function"):
        Client()


async def test_an_oversized_move_is_refused_without_harming_the_clients_watches(stack, guests):
    match = await challenged(*await guests(stack))
    watching = asyncio.create_task(last_of(match.first.follow(match.game)))
    with refused("MESSAGE_TOO_LARGE"):
        await match.first.move(match.game, "x" * 70_000)
    await match.finish()
    assert (await watching).over


async def test_closing_a_client_ends_its_watches_and_seeks_with_a_refusal(stack, guests):
    match, waiting = await challenged(*await guests(stack)), asyncio.Event()
    calls = [last_of(match.first.follow(match.game)), match.first.challenge(lambda _: waiting.set())]
    ends = asyncio.gather(*map(outcome_of, calls))
    await waiting.wait()
    await match.first.close()
    assert set(await ends) <= {"CLIENT_CLOSED", "UNAVAILABLE"}


async def test_a_token_that_is_due_but_still_good_is_used_while_account_is_away(stack, guests):
    match = await challenged(*await guests(stack))
    with stack.frozen("account"):
        match.first._identity._fresh_until = 0
        assert (await match.play("a1")).moves == ["a1"]


async def test_a_refresh_token_that_claims_a_later_generation_needs_the_servers_mark(stack):
    real = (await call(stack.address, "", "Account.SignInAsGuest")).tokens.refresh_token
    with refused("SIGNED_OUT"):
        await call(stack.address, "", "Account.RefreshTokens", refresh_token=real.replace(".1.", ".9."))
    await call(stack.address, "", "Account.RefreshTokens", refresh_token=real)


async def test_a_guest_is_signed_out_only_by_force_since_nothing_leads_back(stack, guests):
    [client] = await guests(stack, 1)
    guest = await client.me()
    with refused("BAD_REQUEST", "Register first"):
        await client.sign_out()
    assert await client.me() == guest == await client.sign_out(force=True)


async def test_a_variant_a_side_and_a_level_can_be_given_as_the_librarys_own_values(stack, guests):
    [client] = await guests(stack, 1)
    games = [await client.play_zen(Zen.CALM, variant=DICE, side=side) for side in Side]
    assert [game.you for game in games] == ["red", "blue"]
