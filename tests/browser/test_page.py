"""The page in Chromium. These are one file so that they share a stack and a browser, however the tests are split."""

import asyncio
import json
import re
from contextlib import ExitStack
from datetime import datetime, timedelta
from itertools import product
from pathlib import Path

from playwright.async_api import expect

from t3hex.log.seals import PrivateKey
from t3hex_cli.launcher.stack import SERVICES
from t3hex_runtime.auth.callers import issue_token
from tests.browser.seating import PASSWORD, reply, seated, signed_in
from tests.browser.visitors import CUT_OFF, PHONE
from tests.support.bots import bot_terminal, connected
from tests.support.calls import beat, first_where, outcome_of, paired, player_id
from tests.support.games import SOLDIERS_WIN, T3RMINATORS_WIN
from tests.support.stacks import eventually
from tests.support.web import post

MARKUP = "<img src=x onerror=alert(1)><b>&amp;"


async def test_two_browsers_play_a_rated_game_with_a_swap_and_then_a_rematch(visit):
    both = one, other = await visit(), await visit(**PHONE)
    await one.start("Player", "6 × 6", "15 min", by="Find an opponent")
    await expect(one.button("1 waiting for T-3 Hex · 6 × 6 · 15 min")).to_be_visible()
    await one.require_accessible()
    await other.page.goto("/")
    await other.choose("Player", "15 min 1 waiting")
    await other.require_accessible()
    await other.button("Find an opponent").click()
    soldiers, t3rminators = both if await one.side() == "Soldiers" else both[::-1]

    await expect(soldiers.page).to_have_title(re.compile("Your turn"))
    await expect(t3rminators.page).to_have_title(re.compile("to move"))
    await soldiers.cell("c1").click()
    await expect(soldiers.page.locator(".stage .ghost")).to_be_visible()
    await expect(soldiers.moves).to_have_count(0)
    await soldiers.cell("c1").click()
    await expect(t3rminators.page.locator(".stage .swap-target")).to_be_visible()
    await expect(soldiers.swap).to_have_count(0)
    await t3rminators.require_accessible()
    await t3rminators.button("Swap to a3").click()
    await expect(soldiers.cell("a3")).to_have_accessible_name("a3, T3rminators, last move")
    await expect(soldiers.cell("c1")).to_have_accessible_name("c1, empty")
    await expect(soldiers.spoken).to_contain_text("T3rminators swapped to a3. Your turn.")
    await expect(t3rminators.swap).to_have_count(0)
    for ply, cell in enumerate(T3RMINATORS_WIN[2:]):
        await (t3rminators if ply % 2 else soldiers).place(cell)

    for visitor, headline, rating in ((soldiers, "You lost", "997 −3"), (t3rminators, "You won", "1006 +6")):
        await expect(visitor.headline).to_have_text(headline)
        await expect(visitor.own_seat.locator(".rating")).to_have_text(rating)
        await expect(visitor.page.locator(".stage .winning")).to_have_count(6)
        await expect(visitor.moves).to_have_text([re.compile(f"{move}$") for move in T3RMINATORS_WIN])
    await expect(t3rminators.spoken).to_contain_text("Your rating is now 1006, +6.")
    await other.require_accessible()

    await one.button("Rematch").click()
    await other.button("Accept rematch").click()
    for visitor in both:
        await expect(visitor.page.locator(".terms")).to_have_text("T-3 Hex · 6 × 6 · 15 min · unrated")
    assert one.game_id == other.game_id


async def test_a_newcomer_plays_zen_reviews_the_game_and_keeps_it_by_registering(visit, site, shell):
    visitor = await visit()
    page = visitor.page
    await visitor.start("4 × 4", "Zen Master", "Soldiers")
    await visitor.play_out()
    await expect(visitor.headline).to_have_text("You lost")
    game_id, moves = visitor.game_id, await visitor.moves.count()

    await page.keyboard.press("Home")
    await expect(visitor.pieces).to_have_count(0)
    await page.keyboard.press("ArrowRight")
    await expect(visitor.pieces).to_have_count(1)
    await page.get_by_role("slider").fill(str(moves - 1))
    await expect(visitor.moves.nth(moves - 2)).to_have_attribute("aria-current", "step")
    await expect(page.locator(".stage .chain")).to_have_count(0)

    for label, form in (("SGF", "sgf"), ("Log", "log")):
        async with page.expect_download() as started:
            await visitor.button(f"Download {label}").click()
        saved = await (await started.value).path()
        assert saved.read_text() == (await shell(site).succeed("export", game_id, "--format", form)).out

    await page.get_by_role("link", name="Sign in").click()
    await visitor.fill_in("Register", name="Grace", password="not a secert", again=PASSWORD)
    await expect(page.get_by_role("form", name="Register").get_by_role("alert")).to_contain_text("differ")
    await visitor.fill_in("Register", name="Grace", password="short", again="short")
    await expect(page.get_by_role("form", name="Register").get_by_role("alert")).to_contain_text(
        "8 to 256 characters"
    )
    visitor.forgive("400")
    await visitor.require_accessible()
    await visitor.fill_in("Register", name="Grace", password="the first one", again="the first one")
    await visitor.button("I have kept it").click()
    await page.get_by_role("navigation").get_by_role("link", name="Grace").click()
    await visitor.fill_in("Change password", password="the first one", newPassword=PASSWORD, again=PASSWORD)
    await visitor.button("I have kept it").click()
    await page.get_by_role("navigation").get_by_role("link", name="Grace").click()
    await visitor.button("Sign out").click()
    await visitor.fill_in("Sign in", name="grace", password=PASSWORD)
    await expect(visitor.headline).to_have_text("You lost")
    await page.get_by_role("link", name="Games").click()
    await page.get_by_role("link", name=re.compile("Grace.*Zen Master.*Lost")).click()
    await expect(visitor.headline).to_have_text("You lost")
    assert visitor.game_id == game_id


async def test_a_player_recovers_a_password_renames_downloads_their_data_and_deletes_their_account(visit):
    visitor = await visit(**PHONE)
    page = visitor.page
    await visitor.start("4 × 4", "Zen Calm", "Soldiers")
    await visitor.place("a1")
    game_id = visitor.game_id
    await visitor.resign()
    await expect(visitor.headline).to_have_text("You lost")
    await page.goto("/account")
    await visitor.fill_in("Register", name="jo.smith", password="forgotten soon", again="forgotten soon")
    code = await page.locator(".recovery-code").inner_text()
    await visitor.require_accessible()
    await page.goto("/account")
    await visitor.button("Sign out").click()
    await visitor.fill_in(
        "Replace a forgotten", name="Jo Smith", recoveryCode=code, newPassword=PASSWORD, again=PASSWORD
    )
    await visitor.button("I have kept it").click()
    await page.get_by_role("link", name="jo.smith").click()
    await visitor.fill_in("Change name", name="Zoë Smith")
    await expect(page.get_by_role("heading", level=1)).to_have_text("Zoë Smith")
    await visitor.require_accessible()
    async with page.expect_download() as started:
        await visitor.button("Download my data").click()
    data = json.loads((await (await started.value).path()).read_text())
    assert (data["account"]["player"]["displayName"], data["games"][0]["gameId"]) == ("Zoë Smith", game_id)
    await visitor.fill_in("Delete account", password=PASSWORD)
    await visitor.button("Delete").click()
    await visitor.fill_in("Sign in", name="Zoë Smith", password=PASSWORD)
    await expect(page.get_by_text("The name or the password is wrong.")).to_be_visible()
    visitor.forgive("401")


async def test_a_review_marks_the_losing_move_and_its_link_shows_it_again(visit, site, guests):
    match = await paired(*await guests(site))
    visitor = await visit(**PHONE)
    page = visitor.page
    await page.goto(f"/game/{match.game_id}")
    await expect(visitor.headline).to_contain_text("to move")
    await match.finish()
    await visitor.button("Review with Zen").click()
    for reloaded in (False, True):
        losing = page.get_by_role("button", name="the losing move")
        await expect(losing).to_have_accessible_name(re.compile("T3rminators"))
        await expect(losing).to_have_attribute("aria-current", "step")
        move = (await losing.get_attribute("aria-label")).partition(",")[0]
        await expect(page.locator(".graph .caption")).to_have_text(f"Losing move: {move}")
        for part in (".stage", ".replay", ".graph"):
            await expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        if not reloaded:
            await visitor.require_accessible()
            await page.reload()
    await page.set_viewport_size({"width": 1280, "height": 1200})
    await visitor.moves.last.click()
    await page.set_viewport_size({"width": 1280, "height": 760})
    await expect(visitor.moves.last).to_be_in_viewport(ratio=0.9)


async def test_a_dice_hex_game_shows_each_roll_the_order_and_the_guarded_centre(visit, site, guests):
    [watcher] = await guests(site, 1)
    visitor = await visit(**PHONE)
    page = visitor.page
    await visitor.start("Dice Hex", "Zen Calm", "Red")
    await visitor.await_turn()
    await expect(visitor.cell("d4")).to_have_accessible_name("d4, empty, guarded")
    await visitor.cell("d4").tap()
    await expect(page.get_by_text("d4 may be taken only by a move that wins at once.")).to_be_visible()
    await visitor.require_accessible()
    await visitor.play_out()

    game = (await watcher.game(visitor.game_id)).message
    await expect(visitor.moves).to_have_count(len(game.moves))
    tray = page.get_by_role("region", name="Dice")
    for turn, roll in enumerate(game.rolls[:4]):
        await page.get_by_role("slider").fill(str(2 * turn))
        red, blue = list(roll.throws[-1].top_bottom), list(roll.throws[-1].left_right)
        await expect(tray).to_contain_text(f"Turn {turn + 1}")
        await expect(tray).to_contain_text("Red 1st" if sum(red) > sum(blue) else "Blue 1st")
        assert [
            int(await die.get_attribute("aria-label")) for die in await tray.get_by_role("img").all()
        ] == red + blue


async def test_the_cards_offer_just_what_rule_8_allows(visit):
    visitor = await visit()
    await visitor.page.goto("/")
    zens, banks = ["Zen Calm", "Zen Master"], ["10 min", "15 min", "30 min", "60 min"]
    anyone, either = ["Player", *zens], ["Soldiers", "T3rminators", "Random"]
    for choices, opponents, sides, times in (
        (["4 × 4"], zens, either, ["No bank"]),
        (["6 × 6"], anyone, either, ["No bank", *banks]),
        (["8 × 8"], anyone, either, banks),
        (["Player"], anyone, ["Random"], banks),
        (["6 × 6"], anyone, ["Random"], banks),
        (["Dice Hex", "7 × 7"], anyone, ["Random"], banks),
        (["Zen Master"], anyone, ["Red", "Blue", "Random"], ["No bank", *banks]),
    ):
        await visitor.choose(*choices)
        for card, offered in (("Opponent", opponents), ("Your side", sides), ("Time each", times)):
            labels = visitor.page.get_by_role("group", name=card).locator("label:has(:enabled)")
            await expect(labels).to_have_text(offered)
    await visitor.require_accessible()


async def test_a_seek_outlives_a_reload_and_can_be_cancelled_and_a_friend_is_challenged_by_link(visit):
    host, friend = await visit(**PHONE), await visit()
    await host.start("Player", "8 × 8", "30 min", by="Find an opponent")
    await host.page.reload()
    await friend.page.goto("/")
    await friend.choose("Player", "8 × 8")
    await expect(friend.page.get_by_role("radio", name="30 min 1 waiting")).to_be_visible()
    await host.button("Cancel").click()
    await expect(friend.page.get_by_role("radio", name="30 min", exact=True)).to_be_visible()

    await host.button("Challenge a friend").click()
    link = host.page.get_by_role("textbox")
    await expect(link).to_have_value(re.compile("/challenge/"))
    await host.require_accessible()
    await friend.page.goto(await link.input_value())
    await friend.button("Accept").wait_for()
    await friend.require_accessible()
    await friend.button("Accept").click()
    assert {await host.side(), await friend.side()} == {"Soldiers", "T3rminators"}
    await expect(host.page.locator(".terms")).to_have_text("T-3 Hex · 8 × 8 · 30 min · unrated")


async def test_a_game_is_set_up_played_and_resigned_by_keyboard_alone_and_each_move_is_announced(visit):
    visitor = await visit()
    page, keys = visitor.page, visitor.page.keyboard
    await page.goto("/")
    await visitor.tab_to(page.get_by_role("radio", name="6 × 6"))
    await keys.press("ArrowRight")
    await visitor.tab_to(visitor.button("Play"))
    await keys.press("Enter")
    await visitor.await_turn()
    for mistyped in ("z1", "a9", "f10", "swap"):
        await keys.type(f"{mistyped}\n\n")
        await expect(page.get_by_text("There is no such cell.")).to_be_visible()
        await expect(page.locator(".stage .ghost")).to_have_count(0)
    for key in ("g", "7", "ArrowRight", "ArrowDown", "Enter"):
        await keys.press(key)
    await expect(visitor.spoken).to_contain_text("h8 is chosen.")
    await keys.press("Escape")
    await expect(page.locator(".stage .ghost")).to_have_count(0)
    for key in ("Enter", "Enter"):
        await keys.press(key)
    await expect(visitor.spoken).to_contain_text(
        re.compile(r"Soldiers played h8\..*T3rminators \w+.* Your turn\.")
    )

    await visitor.tab_to(visitor.button("Resign"))
    await keys.press("Enter")
    await expect(page.get_by_role("dialog")).to_contain_text("Zen Calm will win.")
    await visitor.require_accessible()
    await keys.press("Escape")
    await expect(visitor.headline).to_have_text("Your turn")
    await keys.press("Enter")
    await visitor.tab_to(page.get_by_role("dialog").get_by_role("button", name="Resign"))
    await keys.press("Enter")
    await expect(visitor.spoken).to_contain_text("You lost. You resigned.")
    first_game = page.url
    await expect(visitor.button("Rematch")).to_be_focused()
    await keys.press("Enter")
    await expect(page).not_to_have_url(first_game)
    assert await visitor.await_turn()


async def test_play_goes_on_after_a_reload_a_lost_network_a_sleep_and_a_server_restart(visit, site, guests):
    visitor, match = await seated(visit, site, guests, **PHONE)
    page, banner = visitor.page, visitor.banner
    await visitor.place("a1")
    await reply(match, "f1")
    await page.reload()
    await visitor.place("a2")

    await page.context.set_offline(True)
    await expect(banner).to_contain_text("You are offline")
    await reply(match, "f2")
    await page.context.set_offline(False)
    await visitor.place("a3")
    await expect(banner).to_be_empty()

    async with visitor.asleep():
        await reply(match, "f3")
    await visitor.await_turn()

    seeker = await visit()
    await seeker.start("Player", "8 × 8", "60 min", by="Find an opponent")
    async with site.without(*SERVICES):
        await expect(banner).to_contain_text("Reconnecting")
        await visitor.cell("a4").click(click_count=2)
        await expect(page.locator(".status")).to_contain_text("Sending your move")
    await reply(match, "f4")
    await visitor.place("a5")
    await expect(banner).to_be_empty()
    await reply(match, "f5")
    await visitor.place("a6")
    await expect(visitor.headline).to_have_text("You won")
    await expect(visitor.moves).to_have_text([re.compile(f"{move}$") for move in SOLDIERS_WIN])
    found = await match.second.seek(size=8, minutes=60)
    await expect(seeker.page).to_have_url(re.compile(found.game_id))
    for each in (visitor, seeker):
        each.forgive(CUT_OFF)


async def test_eight_tabs_at_once_all_watch_and_move_and_renew_their_one_sign_in_together(
    visit, site, guests
):
    visitor, match = await seated(visit, site, guests)
    tabs = [visitor, *[await visitor.new_tab(f"/game/{match.game_id}") for _ in range(7)]]
    token = await visitor.age_sign_in("renewAt", "goodUntil")
    for tab, (column, row) in zip(tabs, product("abcd", (1, 2)), strict=True):
        await expect(tab.pieces).to_have_count(len(match.game.moves))
        await tab.place(f"{column}{row}")
        await reply(match, f"{column}{row + 4}")
    for tab in tabs:
        await expect(tab.pieces).to_have_count(16)
        await expect(tab.page).to_have_title(re.compile("Your turn"))
        assert not [url for url in tab.requests if re.search("WatchGame|MakeMove", url)]
        assert any(socket.commands("watch") for socket in tab.sockets)
    assert await visitor.age_sign_in() != token


async def test_a_tab_has_one_socket_and_an_idle_screen_sends_only_heartbeats(visit, site, guests):
    finished = await (await paired(*await guests(site))).finish()
    player, _ = await seated(visit, site, guests)
    over, ended = await seated(visit, site, guests)
    await ended.finish()
    await expect(over.own_seat.locator(".rating")).to_have_text("1006 +6")
    host = await visit()
    await host.start("Player", by="Challenge a friend")
    await expect(host.page.get_by_role("textbox")).to_have_value(re.compile("/challenge/"))
    invited = await player.new_tab(await host.page.get_by_role("textbox").input_value())
    await invited.button("Accept").wait_for()
    roaming = await player.new_tab(f"/game/{finished.game_id}")
    await expect(roaming.page.locator(".rating").first).to_have_text("1006 +6")
    await roaming.page.get_by_role("link", name="Play", exact=True).click()
    await roaming.page.get_by_role("link", name=re.compile("against .*Resume")).wait_for()
    await roaming.page.get_by_role("link", name="Watch").click()
    await roaming.page.locator(".tile").first.wait_for()

    async def require_idle(tab):
        await tab.await_heartbeats(1)
        [socket] = tab.sockets
        before = list(tab.requests), list(socket.sent)
        await tab.await_heartbeats(3)
        assert (tab.requests, socket.sent, tab.sockets) == (*before, [socket])

    await asyncio.gather(*map(require_idle, (player, over, host, invited, roaming)))
    [socket] = roaming.sockets
    stopped = {frame["tag"] for frame in socket.sent if "stopWatch" in frame}
    standing = [
        frame["subscribe"] for frame in socket.sent if "subscribe" in frame and frame["tag"] not in stopped
    ]
    assert sorted(topic for each in standing for topic in each) == ["challenges", "liveGames"]


async def test_a_hidden_tab_stops_its_subscriptions_and_reads_the_clock_when_it_is_shown(visit, site, guests):
    visitor = await visit()
    await visitor.page.goto("/live")
    [socket] = await eventually(lambda: visitor.sockets)
    await eventually(lambda: socket.answers)
    await visitor.set_hidden(True)
    await eventually(lambda: socket.commands("stopWatch"))
    match = await paired(*await guests(site))
    async with visitor.page.expect_request(re.compile("GetServerTime")):
        await visitor.set_hidden(False)
    await expect(visitor.page.locator(f"#game-{match.game_id}")).to_be_visible()


async def test_a_silent_server_is_noticed_within_five_seconds_and_the_game_resumes_with_no_gap(
    visit, site, guests, relay
):
    async def stop_time(page):
        await page.clock.install()
        await page.clock.pause_at(datetime.now() + timedelta(minutes=1))

    visitor, match = await seated(visit, site, guests, stop_time, url=relay.url)
    await visitor.place("a1")
    with relay.silent():
        await reply(match, "f1")
        await match.play("a2", "f2")
        await relay.holding.wait()
        await expect(visitor.banner).to_be_empty()
        await visitor.page.clock.run_for(4999)
        await expect(visitor.banner).to_contain_text("Reconnecting")
        await visitor.page.clock.resume()
    await expect(visitor.moves).to_have_count(4)
    await expect(visitor.banner).to_be_empty()

    with relay.silent():
        await visitor.cell("a3").click(click_count=2)
        await expect(visitor.banner).to_contain_text("Reconnecting")
        await expect(visitor.page.locator(".status")).to_contain_text("Sending your move")
    await reply(match, "f3")
    await expect(visitor.moves).to_have_text([re.compile(f"{move}$") for move in SOLDIERS_WIN[:6]])
    watches = [watch for socket in visitor.sockets for watch in socket.commands("watch")]
    starts = [watch["fromEventNumber"] for watch in watches if "fromEventNumber" in watch]
    assert sorted(set(starts))[:3] == [1, 2, 5]  # Each from the last event that it saw.
    assert sum(len(socket.commands("move")) for socket in visitor.sockets) >= 3
    visitor.forgive(CUT_OFF)


async def test_a_token_that_is_due_is_renewed_on_the_socket_with_no_move_to_prompt_it(visit, site, guests):
    visitor, _ = await seated(visit, site, guests)
    [socket] = visitor.sockets
    old = await visitor.age_sign_in("renewAt")
    await eventually(lambda: len(socket.commands("accessToken")) > 1)
    assert socket.commands("accessToken") == [old, await visitor.age_sign_in()]
    await visitor.place("a1")
    assert visitor.sockets == [socket]


async def test_an_expired_token_is_replaced_and_a_sign_in_that_has_ended_makes_a_guest(visit, site, guests):
    visitor, match = await seated(visit, site, guests)
    page = visitor.page
    key = PrivateKey(bytes.fromhex(site.replicas["account"][0].env["T3HEX_TOKEN_KEYS"]))
    await page.evaluate(
        """(accessToken) => {
            const signIn = JSON.parse(localStorage["t3hex.sign-in"]);
            localStorage["t3hex.sign-in"] = JSON.stringify({ ...signIn, tokens: { ...signIn.tokens, accessToken } });
        }""",
        issue_token(key, await player_id(match.first), "a" * 16, -3600),
    )
    await eventually(lambda: len(visitor.sockets) > 1)
    assert visitor.sockets[0].answers[-1]["refused"]["reason"] == "TOKEN_EXPIRED"
    await visitor.place("a1")

    refresh_token = await page.evaluate("JSON.parse(localStorage['t3hex.sign-in']).tokens.refreshToken")
    await post(site, "", "Account.SignOut", {"refreshToken": refresh_token})
    await expect(page.get_by_text("Your sign-in has ended, so you are a new guest.")).to_be_visible()
    await reply(match, "f1")
    await expect(visitor.moves).to_have_count(2)
    await expect(visitor.own_seat).to_have_count(0)
    visitor.forgive("401|closed before")


async def test_a_seek_that_a_busy_server_refuses_is_explained_and_asked_again(visit):
    visitor, busy, request_ids = await visit(), True, []
    refused = {"reason": "OVERLOADED", "message": "The server is busy.", "metadata": {"retry_ms": "200"}}

    def intercept(browser_end):
        def on_frame(text):
            if "seek" in (frame := json.loads(text)):
                request_ids.append(frame["seek"]["requestId"])
            if "seek" in frame and busy:
                browser_end.send(json.dumps({"answers": [{"tag": frame["tag"], "refused": refused}]}))
            else:
                server_end.send(text)

        server_end = browser_end.connect_to_server()
        browser_end.on_message(on_frame)

    await visitor.page.route_web_socket(re.compile("/Play"), intercept)
    await visitor.start("Player", "8 × 8", "10 min", by="Find an opponent")
    await expect(visitor.banner).to_have_text("The server is busy. Trying again…")
    busy = False
    await expect(visitor.banner).to_be_empty()
    assert len(request_ids) > len(set(request_ids)) == 1
    await visitor.button("Cancel").click()


async def test_the_websocket_example_in_the_docs_plays_a_game(visit, site):
    docs = (Path(__file__).parents[2] / "docs/browser.md").read_text()
    [script] = re.findall(r"```js\n(.*?)```", docs, re.DOTALL)
    visitor = await visit()
    await visitor.page.goto("/rules")
    async with visitor.page.expect_console_message(lambda message: "END_REASON_CHAIN" in message.text):
        await visitor.page.evaluate(
            f"async () => {{ {script.replace('http://127.0.0.1:8733', site.web_url)} }}"
        )


async def test_a_game_is_rejoined_and_played_while_the_other_services_hang_and_the_sign_in_is_due(
    visit, site, guests
):
    visitor, match = await seated(visit, site, guests)
    for row, services in enumerate((["clock", "matchmaker", "rating"], ["account"]), 1):
        with ExitStack() as outage:
            for service in services:
                outage.enter_context(site.frozen(service))
            await visitor.age_sign_in("renewAt")
            await visitor.page.get_by_role("link", name="Play", exact=True).click()
            await visitor.page.get_by_role("link", name="Resume").click()
            await visitor.place(f"a{row}")
        await reply(match, f"f{row}")
    await expect(visitor.moves).to_have_count(4)
    await expect(visitor.own_seat.get_by_role("link")).to_contain_text("Soldier-")


async def test_the_clocks_follow_the_server_on_a_device_whose_own_is_a_day_out(visit, site, guests):
    visitor, _ = await seated(visit, site, guests)
    await visitor.page.clock.set_system_time(datetime.now() + timedelta(days=1))
    await visitor.page.reload()
    await expect(visitor.own_seat.get_by_role("timer", name="Time bank")).to_have_text(re.compile(r"^[5-9]:"))
    await expect(visitor.page.get_by_role("timer", name="Time bank").last).to_have_text("10:00")


async def test_a_spectator_follows_a_game_and_can_ring_its_bridges(visit, site, guests):
    match = await paired(*await guests(site))
    visitor = await visit()
    page = visitor.page
    await page.goto(f"/game/{match.game_id}")
    await page.get_by_role("switch", name="Ring bridges").check()
    await match.play("c2", "f6", "b4")
    await expect(page.locator(".stage .bridge")).to_have_count(2)
    await expect(visitor.swap.or_(visitor.button("Resign"))).to_have_count(0)
    await match.play("c3")
    await expect(page.locator(".stage .bridge.top-bottom")).to_have_count(1)


async def test_a_name_full_of_markup_stays_text_on_every_screen_around_the_game(visit, site, guests):
    clients = await guests(site)
    finished = await (await paired(*clients)).finish()
    await clients[0].rating_change(await clients[0].game(finished.game_id))
    match = await paired(*clients)
    named = await player_id(match.first)
    # No such name can be registered, so only the database can give the page one.
    await site.sql(
        "UPDATE account.accounts SET name = $1, folded_name = $1 WHERE player_id = $2", MARKUP, named
    )
    visitor = await visit(**PHONE)
    page = visitor.page

    async def shows_the_name():
        await expect(page.get_by_text(MARKUP).first).to_be_visible()
        await expect(page.locator("main img")).to_have_count(0)
        await visitor.require_accessible()

    await page.goto("/leaders")
    await shows_the_name()
    await page.get_by_role("link", name=MARKUP).click()
    await expect(
        page.get_by_role("img", name=re.compile("rating went from 1000 to (1006|997) in 1 game"))
    ).to_be_visible()
    await shows_the_name()
    await page.get_by_role("link", name="Watch").click()
    await shows_the_name()
    await page.get_by_role("link", name=MARKUP).click()
    await expect(visitor.headline).to_have_text(f"{MARKUP} to move")
    await match.finish()
    await expect(page.locator(".status")).to_contain_text(f"{MARKUP} joined top and bottom.")
    await expect(page).to_have_title(re.compile(re.escape(MARKUP)))
    await shows_the_name()


async def test_the_rules_have_diagrams_and_a_wrong_address_is_explained(visit):
    visitor = await visit(**PHONE)
    page = visitor.page
    await page.goto("/rules")
    await expect(page.get_by_role("figure")).to_have_count(4)
    await visitor.require_accessible()
    for path, why in (("/nowhere", "nothing at this address"), (f"/game/{'a' * 16}", "There is no game")):
        await page.goto(path)
        await expect(page.get_by_role("main")).to_contain_text(re.compile(f"Not found.*{why}"))
    await visitor.require_accessible()
    visitor.forgive("404")


async def test_a_player_reports_a_game_and_later_sees_that_it_is_void(visit, site, guests):
    visitor, match = await seated(visit, site, guests, **PHONE)
    await match.finish()
    await visitor.button("Report this game").click()
    await visitor.page.get_by_label("What is wrong?").fill(MARKUP)
    await visitor.require_accessible()
    await visitor.button("Send").click()
    await expect(visitor.page.get_by_text("The operator has your report.")).to_be_visible()
    async with site.operator() as operator:
        assert [(each.game_id, each.reason) async for each in operator.reports()] == [(match.game_id, MARKUP)]
        await operator.void(match.game_id, MARKUP)
        await operator.catch_up_ratings()
    await visitor.page.reload()
    await expect(visitor.page.locator(".note").first).to_contain_text(f"out of the ratings: {MARKUP}")
    await expect(visitor.own_seat.locator(".rating")).to_have_text("1000 voided")
    await visitor.require_accessible()
    await visitor.page.goto("/games")
    await expect(visitor.page.locator("a.tile")).to_contain_text("voided")


async def test_a_player_sees_why_a_pairing_is_unrated_and_returning_to_it_drops_their_seek(
    visit, site, guests
):
    players = await guests(site)
    for _ in range(5):
        await beat(*players)
    visitor, _ = await seated(visit, site, lambda _: asyncio.sleep(0, players))
    await expect(visitor.page.locator(".note").first).to_contain_text("could be farmed")
    await visitor.start("Player", "8 × 8", "60 min", by="Find an opponent")
    await expect(visitor.button("1 waiting for T-3 Hex · 8 × 8 · 60 min")).to_be_visible()
    await eventually(lambda: site.sql("SELECT FROM matchmaker.seeks WHERE pools = '{t3/8/3600000}'"))
    await visitor.page.get_by_role("link", name="Resume").click()
    waiting = (
        "SELECT FROM matchmaker.seeks WHERE state = 'waiting' AND seen_time IS NOT NULL HAVING count(*) = 0"
    )
    await eventually(lambda: site.sql(waiting))
    await expect(visitor.page.locator(".still-seeking")).to_have_count(0)


async def test_a_finished_game_is_called_verified_only_once_the_browser_has_checked_it(visit, site, guests):
    visitor, match = await seated(visit, site, guests)
    page, verdict = visitor.page, visitor.page.locator(".proof")
    await expect(verdict).to_be_hidden()
    await match.finish()
    await expect(verdict).to_contain_text("Verified")
    await visitor.require_accessible()

    other = await (await paired(*await guests(site))).finish()
    text, others = [await match.first.export_log(each) for each in (match.game, other)]
    (*events, end, proof), other_proof = (
        map(json.loads, text.splitlines()),
        json.loads(others.splitlines()[-1]),
    )
    forgeries = {
        "hash chain is broken": [*events[1:], end, proof],
        "not the game that is shown": list(map(json.loads, others.splitlines())),
        "seal is false": [
            *events,
            end | {"signature": json.loads(others.splitlines()[-2])["signature"]},
            proof,
        ],
        "another end": [*events, end, other_proof],
        "proof is false": [*events, end, proof | {"index": proof["index"] - 1}],
        "signature is false": [*events, end, proof | {"checkpoint": "x" + proof["checkpoint"]}],
        "cannot be read": [*events, end, proof | {"checkpoint": ""}],
    }
    for saying, lines in forgeries.items():
        answer = {"text": "\n".join(map(json.dumps, lines))}
        await page.route("**/ExportGame", lambda route, _, answer=answer: route.fulfill(json=answer), times=1)
        await page.reload()
        await expect(verdict).to_contain_text(saying)
        await expect(verdict).not_to_contain_text("Verified")


async def test_a_bot_in_the_lobby_is_challenged_within_its_limits_and_gives_a_rematch(visit, site, shell):
    name, visitor = await bot_terminal(terminal := shell(site)), await visit(**PHONE)
    page = visitor.page
    await page.goto("/")
    async with connected(terminal, "--size", "9-11", "--minutes", "5-15"):
        await expect(page.locator(".bots small")).to_have_text(["9 × 9 to 11 × 11", "5 min to 15 min each"])
        await visitor.button(f"Challenge: [BOT] {name}").click()
        dialog = page.get_by_role("dialog")
        await expect(dialog.get_by_label("Time each").locator("option")).to_have_text(
            ["5 min", "10 min", "15 min"]
        )
        await visitor.require_accessible()
        await dialog.get_by_role("button", name="Challenge").click()
        assert await visitor.await_turn()
        await expect(page.locator(".seats")).to_contain_text(f"[BOT] {name}")
        await expect(page.locator(".stage [data-cell]")).to_have_count(121)
        side = await visitor.side()
        await visitor.resign("Abort")
        await visitor.button("Rematch").click()
        await expect(visitor.button("Resign")).to_be_visible()
        assert await visitor.side() != side
        await page.goto("/")
        await expect(visitor.button(f"Busy: [BOT] {name}")).to_be_disabled()
    await expect(page.locator(".bots")).to_be_empty()


async def test_a_player_is_challenged_by_name_and_declines_and_then_accepts(visit, guests, site):
    client, pest = await guests(site)
    host, friend = await visit(), await signed_in(visit, site, client, **PHONE)
    name, card = (await client.me()).display_name, friend.page.locator(".incoming")
    await friend.page.goto("/leaders")
    await host.start("Player", "8 × 8", by="Challenge by name")
    await host.page.get_by_label("Name", exact=True).fill(MARKUP)
    await host.button("Challenge").click()
    await expect(host.page.get_by_role("alert")).to_contain_text("There is no such player.")
    host.forgive("404")
    await host.page.get_by_label("Name", exact=True).fill(name.lower())
    await host.button("Challenge").click()
    await expect(host.page.locator("#waiting")).to_have_text(f"Waiting for {name}")
    await expect(card).to_contain_text(
        re.compile("Guest .* challenges youT-3 Hex · 8 × 8 · 10 min · unrated")
    )
    await friend.require_accessible()
    await friend.button("Decline").click()
    await expect(host.toast).to_have_text("Your challenge was declined.")
    await expect(card).to_be_empty()

    await host.page.goto(f"/player/{await player_id(client)}")
    await host.button("Challenge").click()
    await host.page.get_by_role("dialog").get_by_role("button", name="Challenge").click()
    await friend.button("Accept").click()
    assert await host.side() != await friend.side()

    asking = asyncio.create_task(outcome_of(pest.challenge_player(name)))
    await first_where(client.incoming_challenges(), bool)
    await friend.await_heartbeats(1)
    await expect(card).to_be_empty()
    await host.resign("Abort")
    await friend.button("Decline").click()
    assert await asking == "CHALLENGE_DECLINED"


async def test_the_sdk_challenges_by_name_and_accepts(visit):
    visitor = await visit()
    await visitor.page.goto("/rules")
    sizes = await visitor.page.evaluate("""async () => {
        const { Client } = await import("/sdk/index.js");
        const [host, friend] = [1, 2].map(() => new Client({ server: location.origin }));
        const asking = host.challenge((await friend.player()).playerId, { size: 13 });
        for await (const { challenges } of friend.subscribe("challenges", true))
            if (challenges.length) return [(await friend.accept(challenges[0].code)).size, (await asking).size];
    }""")
    assert sizes == [13, 13]
