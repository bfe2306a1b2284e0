"""Bot accounts: their mark, and rule 18 for every route to a game."""

from t3hex.records import read_records
from t3hex.v1.game_pb2 import EXPORT_FORMAT_SGF
from tests.support.bots import PASSWORD, named, new_name
from tests.support.calls import call, challenged, player_id, refused
from tests.support.sites import new_site


async def test_a_bot_account_is_marked_wherever_its_name_shows(stack, guests, shell):
    bot, person = await guests(stack)
    name = await named(bot, "Engine", bot=True)
    shown, match = f"[BOT] {name}", await challenged(bot, person)
    for typed in (name, shown, shown.lower(), await player_id(bot)):
        found = await person.player(typed)
        assert (found.display_name, found.bot) == (shown, True)
    request = {"game_id": match.game_id, "format": EXPORT_FORMAT_SGF}
    exported = await call(stack.address, await person.access_token(), "Game.ExportGame", **request)
    assert shown in next(iter(read_records(exported.text))).names
    assert shown in (await shell(stack).succeed("games", name)).out
    assert (await bot.rename(renamed := new_name("Renamed"))).display_name == f"[BOT] {renamed}"
    assert (await bot.sign_in(f"[BOT] {renamed}", PASSWORD)).bot
    with refused("BAD_NAME"):
        await person.register(f"[BOT] {new_name('Person')}", PASSWORD)
    assert not (await person.me()).bot


async def test_no_account_that_could_have_a_rated_game_becomes_a_bot(stack, guests):
    guest, registered = await guests(stack)
    guest_id, token = await player_id(guest), await guest.access_token()
    await named(guest, bot=True)
    assert await player_id(guest) != guest_id
    still = (await call(stack.address, token, "Account.GetPlayer")).player
    assert (still.guest, still.bot) == (True, False)
    await named(registered)
    with refused("ALREADY_REGISTERED"):
        await named(registered, bot=True)
    site = await new_site(stack)
    await site.sign_in("person")
    with refused("BAD_REQUEST", "is a person"):
        await site.sign_in("person", bot=True)


async def test_rule_18_a_bot_account_cannot_enter_a_pool(stack, guests):
    [bot] = await guests(stack, 1)
    await named(bot, bot=True)
    with refused("NOT_ALLOWED", "pools are for people"):
        await bot.seek()


async def test_rule_18_a_sites_game_with_a_bot_account_is_unrated_although_the_site_asks(stack):
    site = await new_site(stack)
    person, other = await site.pair()
    await site.sign_in("engine", new_name("Engine"), bot=True)
    bot = await site.sign_in("engine")
    assert bot["player"]["displayName"].startswith("[BOT] Engine")
    assert (await site.create(person, other, rated=True))["rated"]
    game, again = [await site.create(person, bot, rated=True, requestId="once") for _ in range(2)]
    assert (game["rated"], game["unratedReason"]) == (False, "A game with a bot account is never rated.")
    assert again == game
