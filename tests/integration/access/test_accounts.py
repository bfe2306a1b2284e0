import asyncio
from functools import partial
from uuid import uuid4

import pytest

from t3hex.client import Client
from tests.support.calls import call, challenged, last_of, opened, outcome_of, player_id, refused
from tests.support.games import SOLDIERS_WIN
from tests.support.stacks import eventually, platform

PASSWORD = "correct horse é"


@pytest.fixture
def name():
    return f"Ada_{uuid4().hex[:8]}"


async def account(stack, method, token="", **fields):
    return await call(stack.address, token, f"Account.{method}", **fields)


async def test_a_guest_who_registers_keeps_their_games_and_can_sign_in_elsewhere(stack, guests, name):
    guest, elsewhere = await guests(stack)
    game, before = await guest.play_zen("calm"), await guest.me()
    player = await guest.register(name, PASSWORD)
    assert (before.guest, player.guest, player.player_id, player.display_name) == (
        True,
        False,
        before.player_id,
        name,
    )
    assert await elsewhere.sign_in(name.upper(), "correct horse e\u0301") == player
    assert [listed.game_id async for listed in elsewhere.games()] == [game.game_id]
    [(stored,)] = await stack.sql("SELECT password_hash FROM account.accounts WHERE name = $1", name)
    assert stored.startswith("$argon2id$")


async def test_names_are_found_by_id_and_players_by_name(stack, guests, name):
    one, other = await guests(stack)
    ada = await one.register(name, PASSWORD)
    names = await other.names([ada.player_id, "zen-master", await player_id(other), "a" * 16])
    assert list(names.values()) == [name, "Zen Master", (await other.me()).display_name, "a" * 16]
    assert await other.player(name.lower()) == await other.player(ada.player_id) == ada
    for unknown in ("nobody-at-all", "a" * 16, "\0"):
        with refused("PLAYER_NOT_FOUND"):
            await other.player(unknown)


async def test_each_fault_in_registering_or_signing_in_has_its_reason(stack, guests, name):
    one, other = await guests(stack)
    for bad in ("", "Zen_Master", "Admin", "Z\u0435nith", "a\0b"):
        with refused("BAD_NAME"):
            await one.register(bad, PASSWORD)
    with refused("BAD_PASSWORD"):
        await one.register(name, "short")
    await one.register(name, PASSWORD)
    await (await guests(stack, 1))[0].register("Bill_Moore", PASSWORD)
    for look_alike in (name.upper(), "BiII-M00re", "billrnoore", "\uff22ill_Moore"):
        with refused("NAME_TAKEN"):
            await other.register(look_alike, PASSWORD)
    with refused("ALREADY_REGISTERED"):
        await one.register(name + "2", PASSWORD)
    for attempt in ((name, "wrong horse"), (name + "2", PASSWORD), ("\0", "")):
        with refused("WRONG_NAME_OR_PASSWORD"):
            await other.sign_in(*attempt)


async def test_promise_2_a_sign_in_or_registration_sent_twice_makes_one_account(stack, name):
    for method, fields in (("SignInAsGuest", {}), ("Register", {"name": name, "password": PASSWORD})):
        request = {"request_id": str(uuid4()), **fields}
        one, other = await asyncio.gather(
            *(call(a, "", f"Account.{method}", **request) for a in stack.addresses("account"))
        )
        assert (one.tokens.player, one.tokens.refresh_token) == (
            other.tokens.player,
            other.tokens.refresh_token,
        )


async def test_registering_ends_the_guests_own_sign_in_and_can_still_be_retried_with_its_token(stack, name):
    guest = (await account(stack, "SignInAsGuest")).tokens
    request = {"request_id": str(uuid4()), "name": name, "password": PASSWORD}
    first = await account(stack, "Register", guest.access_token, **request)
    with refused("SIGNED_OUT"):
        await refreshed(stack, guest.refresh_token)

    async def refused_by(address):
        return await outcome_of(call(address, guest.access_token, "Account.GetAccount")) == "SIGNED_OUT"

    for address in stack.addresses("account"):
        await eventually(partial(refused_by, address))
    again = await account(stack, "Register", guest.access_token, **request)
    assert (again.tokens.player, again.recovery_code) == (first.tokens.player, first.recovery_code)
    with refused("SIGNED_OUT"):
        await account(stack, "Register", guest.access_token, name=name + "2", password=PASSWORD)


async def test_a_name_of_16_letters_is_allowed_unless_it_is_someones_id(stack, guests):
    one, other = await guests(stack)
    await one.register("alexandrajohnson", PASSWORD)
    assert await other.player("alexandrajohnson") == await one.me()
    with refused("NAME_TAKEN"):
        await other.register((await player_id(one)).upper(), PASSWORD)


async def test_a_player_can_rename_and_cannot_undo_an_operators_renaming(stack, guests, name):
    player, elsewhere = await guests(stack)
    with refused("BAD_REQUEST", "registered"):
        await player.rename(name)
    await player.register(name, PASSWORD)
    await player.rename(rude := f"Zoë {name}")
    assert (await player.me()).display_name == rude
    await elsewhere.register(name, PASSWORD)
    async with stack.operator() as operator:
        await operator.rename(await player_id(player))
        renamed = await operator.rename(await player_id(player), f"Moderator {name}")
    with refused("NAME_TAKEN"):
        await player.rename(rude)
    with refused("PLAYER_NOT_FOUND"):
        await elsewhere.player(rude)
    for sign_in_name in (rude.upper(), renamed.display_name):
        assert await elsewhere.sign_in(sign_in_name, PASSWORD) == renamed


async def test_a_recovery_code_replaces_a_forgotten_password_once(stack, guests, shell, name):
    [owner] = await guests(stack, 1)
    me, code = (await owner.register(name, PASSWORD)).player_id, owner.recovery_code
    elsewhere = shell(stack)
    recovered = await elsewhere.succeed(
        "recover", name, typed=f" {code.lower().replace('-', ' ')}\na newer password\n"
    )
    for attempt in (
        owner.sign_in(name, PASSWORD),
        owner.recover(name, code, PASSWORD),
        owner.recover(name, "", PASSWORD),
    ):
        with refused("WRONG_NAME_OR_PASSWORD"):
            await attempt
    await owner.recover(name, recovered.err.split()[-1], PASSWORD)
    async with stack.operator() as operator:
        request = {"request_id": str(uuid4()), "recovery_code": await operator.create_recovery_code(me)}
    for _ in range(2):
        answer = await account(stack, "RecoverAccount", name=name, new_password=PASSWORD, **request)
        assert answer.tokens.player.player_id == me


async def test_a_player_exports_their_data_and_deletes_their_account(stack, guests, shell, name):
    terminal, [elsewhere] = shell(stack), await guests(stack, 1)
    await terminal.succeed("register", name, typed=PASSWORD)
    me = await elsewhere.sign_in(name, PASSWORD)
    game = await elsewhere.play_zen("calm")
    [data] = (await terminal.succeed("export-account")).objects
    assert (data["account"]["player"]["displayName"], len(data["account"]["signInTimes"])) == (name, 2)
    assert [each["gameId"] for each in data["games"]] == [game.game_id]
    assert "password is wrong" in (await terminal.run("delete-account", "--yes", typed="wrong")).err
    await terminal.succeed("delete-account", "--yes", typed=PASSWORD)
    assert (await terminal.succeed("whoami", "--json")).objects[0]["guest"]
    [(row,)] = await stack.sql(
        "SELECT accounts::text FROM account.accounts WHERE player_id = $1", me.player_id
    )
    assert name[4:] not in row and "argon2" not in row


async def test_a_request_id_that_could_be_guessed_or_is_old_fetches_no_tokens(stack):
    with refused("BAD_REQUEST", "UUID"):
        await account(stack, "SignInAsGuest", request_id="1")
    request_id = str(uuid4())
    player = (await account(stack, "SignInAsGuest", request_id=request_id)).tokens.player
    await stack.sql(
        "UPDATE account.sign_ins SET create_time = now() - interval '1 hour' WHERE player_id = $1",
        player.player_id,
    )
    with refused("REQUEST_ID_REUSED"):
        await account(stack, "SignInAsGuest", request_id=request_id)


async def refreshed(stack, token, request_id=""):
    return (
        await account(stack, "RefreshTokens", refresh_token=token, request_id=request_id)
    ).tokens.refresh_token


async def test_a_refresh_can_be_retried_and_a_retry_that_was_overtaken_does_no_harm(stack):
    first, request_id = (await account(stack, "SignInAsGuest")).tokens.refresh_token, str(uuid4())
    second = await refreshed(stack, first, request_id)
    assert await refreshed(stack, first, request_id) == second != first
    third = await refreshed(stack, second)
    with refused("SIGNED_OUT"):
        await refreshed(stack, first, request_id)
    await refreshed(stack, third)
    with refused("TOKEN_INVALID"):
        await refreshed(stack, "nonsense")


async def test_a_refresh_token_that_is_used_again_ends_its_sign_in(stack):
    first = (await account(stack, "SignInAsGuest")).tokens.refresh_token
    second = await refreshed(stack, first)
    for token in (first, second):
        with refused("SIGNED_OUT"):
            await refreshed(stack, token)


@pytest.mark.parametrize("ending", ["sign-out", "password", "ban", "erasure"])
async def test_ending_a_sign_in_takes_effect_on_its_tokens_and_its_open_streams(stack, guests, name, ending):
    player, elsewhere = await guests(stack)
    me = (await player.register(name, PASSWORD)).player_id
    token, game = await player.access_token(), await player.play_zen("calm", side="soldiers")
    with refused("SIGNED_OUT"):
        async with (
            opened(stack.address, token, "Game.WatchGame", game_id=game.game_id) as watch,
            stack.operator() as operator,
        ):
            await watch.read()
            await {
                "sign-out": player.sign_out,
                "password": lambda: elsewhere.change_password(name, PASSWORD, "a newer password"),
                "ban": lambda: operator.set_ban(me, banned=True),
                "erasure": lambda: operator.erase(me),
            }[ending]()
            await watch.read()

    async def refused_by(address):
        return await outcome_of(call(address, token, "Rating.GetRatings")) == "SIGNED_OUT"

    for address in stack.addresses("rating"):
        await eventually(partial(refused_by, address))
    again = await outcome_of(elsewhere.sign_in(name, PASSWORD))
    expected = {"sign-out": name, "ban": "BANNED"}.get(ending, "WRONG_NAME_OR_PASSWORD")
    assert getattr(again, "display_name", again) == expected


async def test_clients_that_share_a_home_folder_are_one_player_even_at_once(stack, tmp_path):
    async def who(server):
        async with Client(server, home=tmp_path) as client:
            return await player_id(client)

    assert len(set(await asyncio.gather(*map(who, stack.addresses("gateway") * 4)))) == 1
    assert (tmp_path / "sign-ins" / "localhost.json").stat().st_mode & 0o777 == 0o600


async def test_with_guests_off_and_brief_tokens_registered_players_play_on_unaided(servers, name):
    async with (
        platform(servers, replicas=1, guests=False, token_seconds=1) as stack,
        Client(stack.address) as one,
        Client(stack.address) as other,
    ):
        with refused("GUESTS_DISABLED"):
            await one.me()
        await one.register(name, PASSWORD)
        await other.register(name + "2", PASSWORD)
        match = await challenged(one, other)
        watching = asyncio.create_task(last_of(one.follow(match.game)))
        await match.play("a1", "f1")
        token = await other.access_token()

        async def expired():
            return await outcome_of(call(stack.address, token, "Rating.GetRatings")) == "TOKEN_EXPIRED"

        await eventually(expired)
        await match.finish()
        assert (await watching).moves == SOLDIERS_WIN
