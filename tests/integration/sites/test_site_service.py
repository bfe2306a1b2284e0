"""What a site's backend can do, and what it cannot."""

import asyncio
import base64
import hmac

import pytest

from tests.support.calls import call, outcome_of, player_id, refused
from tests.support.sites import Site, as_player, id_of, new_site, receiver
from tests.support.stacks import eventually
from tests.support.web import post


@pytest.fixture
async def site(stack):
    return await new_site(stack)


@pytest.fixture
def admin(stack, shell):
    operator = shell(stack, T3HEX_OPERATOR_CREDENTIAL=stack.secrets.credentials["operator"])
    return lambda *arguments: operator.run("admin", *arguments)


async def results_of(site, count):
    async def enough():
        return len((answer := await site.call("ListResults"))["games"]) >= count and answer

    return await eventually(enough)


async def test_a_key_works_at_once_is_stored_hashed_and_can_be_listed_and_revoked(stack, admin):
    first, second = [(await admin("site-key", "Club.example")).out.removesuffix("\n") for _ in range(2)]
    old, new = (Site(stack, "club.example", key) for key in (first, second))
    assert id_of(await old.sign_in("7")) == id_of(await new.sign_in("7"))
    assert first[-48:] not in str(await stack.sql("SELECT keys::text FROM account.site_keys AS keys"))
    assert (await admin("revoke-site-key", first)).status == 0
    for method in ("SignInPlayer", "ListResults"):
        with refused("TOKEN_INVALID", "revoked"):
            await old.call(method)
    await call(stack.address, second, "Site.ListResults")
    listed = [each for each in (await admin("sites", "--json")).objects if each["site"] == "club.example"]
    assert [(each["key_id"], each["revoked"]) for each in listed] == [
        (first[11:21], True),
        (second[11:21], False),
    ]
    assert first[-48:] not in (await admin("history")).out + stack.log_text()
    for wrong in (
        ("site-key", "two words"),
        ("revoke-site-key", "nothing"),
        ("webhook", "unknown", "https://a.example"),
    ):
        assert (await admin(*wrong)).status == 2


async def test_a_sites_user_is_one_player_who_follows_the_sites_name_for_them(stack, site):
    other = await new_site(stack)
    ids = {id_of(each) for each in await asyncio.gather(*(site.sign_in("u1", "Józef K") for _ in range(4)))}
    namesake = await other.sign_in("u1", "Józef K")
    assert len(ids) == 1
    assert namesake["player"]["displayName"] == f"Józef K #{id_of(namesake)[:4]}"

    async def name_after(display_name):
        return (await site.sign_in("u1", display_name))["player"]["displayName"]

    assert [await name_after(each) for each in ("", "Józef 🎲 Kay", "Moderator")] == [
        "Józef K",
        "Józef Kay",
        "Józef Kay",
    ]
    await name_after("Józef Rude")
    async with stack.operator() as operator:
        await operator.rename(*ids)
    assert (await name_after("Józef Rude")).startswith("Player ")
    for method in ("Rename", "DeleteAccount"):
        with refused("NOT_ALLOWED", other.name):
            await as_player(stack, namesake, f"Account.{method}")


async def test_a_sites_request_ids_are_its_own(stack, site):
    other, request_id = await new_site(stack), "x" * 40
    tokens = await site.sign_in("1", requestId=request_id)
    assert (await site.sign_in("1", requestId=request_id))["refreshToken"] == tokens["refreshToken"]
    guest = (await post(stack, "", "Account.SignInAsGuest", {"requestId": request_id}))["tokens"]
    strangers = (
        guest,
        await site.sign_in("2", requestId=request_id),
        await other.sign_in("1", requestId=request_id),
    )
    assert len(set(map(id_of, (tokens, *strangers)))) == 4
    both = await site.pair()
    game = await site.create(*both, requestId="match-1")
    assert await site.create(*both, requestId="match-1") == game
    assert (await other.create(*await other.pair(), requestId="match-1"))["gameId"] != game["gameId"]
    for players, change in (
        (both[::-1], {}),
        (both, {"noShowForfeits": True}),
        (both, {"setup": {"size": 8}}),
    ):
        with refused("REQUEST_ID_REUSED"):
            await site.create(*players, requestId="match-1", **change)


async def test_a_game_has_the_sides_board_clock_and_rating_that_the_site_asks_for(stack, site):
    both = await site.pair()
    game = await site.create(*both, setup={"size": 8, "bank": "900s"}, rated=True, requestId="final")
    assert (game["topBottom"]["playerId"], game["leftRight"]["playerId"]) == tuple(map(id_of, both))
    assert (game["size"], game["bank"], game["rated"], game["site"]["requestId"]) == (
        8,
        "900s",
        True,
        "final",
    )
    assert (await as_player(stack, both[0], "Game.GetGame", gameId=game["gameId"]))["game"]["site"][
        "requestId"
    ] == ""
    with refused("IN_RATED_GAME"):
        await site.create(*both, rated=True)
    with refused("IN_RATED_GAME"):
        await call(stack.address, both[0]["accessToken"], "Matchmaker.Seek", setups=[{"size": 6}])
    with refused("BOARD_NOT_OFFERED", "no rating"):
        await site.create(*both, setup={"variant": "dice"}, rated=True)
    with refused("BAD_REQUEST", "two different"):
        await site.create(both[0], both[0])


async def test_rated_games_that_are_asked_for_at_once_seat_a_player_in_only_one(site):
    both = await site.pair()
    answers = await asyncio.gather(*(outcome_of(site.create(*both, rated=True)) for _ in range(4)))
    assert answers.count("IN_RATED_GAME") == 3


async def test_a_site_signs_its_user_out_everywhere(stack, site):
    tokens = await site.sign_in("1")
    await site.call("SignOutPlayer", externalId="1")
    with refused("SIGNED_OUT"):
        await post(stack, "", "Account.RefreshTokens", {"refreshToken": tokens["refreshToken"]})
    assert id_of(await site.sign_in("1")) == id_of(tokens)


async def test_promise_8_a_site_acts_only_for_its_own_users_and_games(stack, site, guests):
    other, [guest] = await new_site(stack), await guests(stack, 1)
    theirs, own = await other.pair(), await site.sign_in("own")
    game_id = (await other.create(*theirs))["gameId"]
    for stranger in (id_of(theirs[0]), await player_id(guest)):
        with refused("PLAYER_NOT_FOUND"):
            await site.call("CreateGame", topBottomPlayerId=id_of(own), leftRightPlayerId=stranger)
        for method in ("SignOutPlayer", "BanPlayer", "ErasePlayer"):
            with refused("PLAYER_NOT_FOUND"):
                await site.call(method, playerId=stranger)
    with refused("GAME_NOT_FOUND"):
        await site.call("AbortGame", gameId=game_id)
    assert (await other.call("AbortGame", gameId=game_id))["game"]["status"] == "GAME_STATUS_ABORTED"
    cursor = (await results_of(other, 1))["cursor"]
    assert (await site.call("ListResults"))["games"] == []
    with refused("BAD_PAGE_TOKEN"):
        await site.call("ListResults", cursor=cursor)


async def test_a_ban_outlasts_an_erasure_and_a_site_cannot_lift_an_operators(stack, site):
    first, second = await site.pair()
    await site.call("BanPlayer", externalId="1")
    with refused("BANNED"):
        await site.create(first, second)
    async with stack.operator() as operator:
        await operator.set_ban(id_of(first), banned=True)
        await site.call("ErasePlayer", externalId="1")
        await site.call("BanPlayer", externalId="1", lift=True)
        with refused("BANNED"):
            await site.sign_in("1")
        await operator.set_ban(id_of(first), banned=False)
    for _ in range(2):
        await site.call("ErasePlayer", externalId="2")
    assert {*map(id_of, await site.pair())}.isdisjoint(map(id_of, (first, second)))
    with refused("SIGNED_OUT"):
        await post(stack, "", "Account.RefreshTokens", {"refreshToken": second["refreshToken"]})


async def test_rule_26_resigning_before_ones_first_move_forfeits_only_a_game_that_asks_for_that(stack, site):
    both = await site.pair()
    for forfeits in (True, False):
        game = await site.create(*both, noShowForfeits=forfeits, rated=True)
        await as_player(stack, both[1], "Game.Resign", gameId=game["gameId"])
    games = (await results_of(site, 2))["games"]
    assert [each["site"]["forfeitedBy"] for each in games] == ["SIDE_LEFT_RIGHT", "SIDE_UNSPECIFIED"]
    assert {each["status"] for each in games} == {"GAME_STATUS_ABORTED"}


async def test_results_and_void_rulings_come_once_and_in_order_by_cursor_and_by_webhook(stack, site, admin):
    with receiver(500, 307) as hook:
        secret = (await admin("webhook", site.name, hook.url)).out.strip()
        first, second = await site.won_game(rated=True), await site.won_game()
        await results_of(site, 2)
        async with stack.operator() as operator:
            await operator.void(first, "Thrown")
            await operator.rebuild_ratings()
        await eventually(lambda: len(hook.accepted) == 3)
    pages, cursor = [], ""
    while (page := await site.call("ListResults", cursor=cursor, pageSize=1))["games"]:
        pages.append({"game": page["games"][0], "cursor": (cursor := page["cursor"])})
    assert page["cursor"] == cursor
    assert [(each["game"]["gameId"], "voidRuling" in each["game"]) for each in pages] == [
        (first, False),
        (second, False),
        (first, True),
    ]
    assert [each["data"] for each in hook.accepted] == pages
    assert [each["type"] for each in hook.accepted] == ["game.ended", "game.ended", "game.voided"]
    ids = [headers["webhook-id"] for _, headers, _ in hook.received]
    assert (len(set(ids[:3])), len(set(ids))) == (1, 3)
    for _, headers, body in hook.received:
        signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
        digest = hmac.digest(base64.b64decode(secret.removeprefix("whsec_")), signed, "sha256")
        assert headers["webhook-signature"] == f"v1,{base64.b64encode(digest).decode()}"


async def test_a_webhook_that_is_down_is_shown_and_gets_its_results_at_its_new_address(stack, site):
    with receiver() as gone:
        pass
    async with stack.operator() as operator:
        secret = await operator.set_webhook(site.name, gone.url)
        game_id = await site.won_game()

        async def failing():
            return [each for each in await operator.webhooks() if each.site == site.name and each.failure]

        assert (await eventually(failing))[0].waiting_count == 1
        with receiver() as hook:
            assert await operator.set_webhook(site.name, hook.url) == secret
            assert (await eventually(lambda: hook.accepted))[0]["data"]["game"]["gameId"] == game_id
        assert await operator.set_webhook(site.name, hook.url, new_secret=True) != secret
        assert await outcome_of(operator.set_webhook(site.name, "site.example/hook")) == "BAD_REQUEST"
        await operator.set_webhook(site.name, "")
        assert site.name not in {each.site for each in await operator.webhooks()}
