"""What trips players: slow links, reloads, second presses, stale links, long lists and small screens."""

import asyncio
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest
from playwright.async_api import expect

from t3hex import Refusal
from t3hex.ids import derive_id
from tests.browser.seating import PASSWORD, registered, reply, seated, signed_in
from tests.browser.visitors import CUT_OFF, PHONE
from tests.support.calls import beat, challenged, first_where, paired, player_id
from tests.support.stacks import eventually

in_both_browsers = pytest.mark.parametrize("engine", ["chromium", "firefox"])
SMALL = {"viewport": {"width": 375, "height": 553}}

# The texts that are clipped, or that stick out of their control or the screen.
CUT_TEXTS = """() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const cut = [];
    while (texts.nextNode()) {
        const [text, range] = [texts.currentNode, new Range()];
        if (text.parentElement.closest("svg, select, .unseen, .own-name")) continue;
        range.selectNode(text);
        const { left, right, width } = range.getBoundingClientRect();
        for (let box = text.parentElement; box && width; box = box.parentElement) {
            const edges = box.getBoundingClientRect();
            if (edges.width && (left < edges.left - 1 || right > edges.right + 1)) cut.push(text.data);
        }
    }
    return cut;
}"""


async def moves_of(match):
    return list((await match.second.game(match.game_id)).moves)


async def link_of(host):
    await host.start("Player", by="Challenge a friend")
    await expect(host.page.get_by_role("textbox")).to_have_value(re.compile("/challenge/"))
    return "/challenge/" + (await host.page.get_by_role("textbox").input_value()).rpartition("/")[2]


def heading(visitor):
    return visitor.page.get_by_role("heading", level=1)


async def tops(locator):
    return await locator.evaluate_all(
        "(all) => all.map((each) => [each.id, each.getBoundingClientRect().top])"
    )


# What the player meant


@in_both_browsers
async def test_a_move_that_is_being_sent_outlives_a_reload_and_a_change_of_screen(visit, site, guests, relay):
    visitor, match = await seated(visit, site, guests, url=relay.url)
    with relay.silent("sockets"):
        await visitor.cell("a1").click(click_count=2)
        await expect(visitor.page.locator(".status")).to_contain_text("Sending your move")
        await visitor.page.reload()
        relay.cut()
        assert await moves_of(match) == []
    await reply(match, "f1")

    await visitor.await_turn()
    with relay.silent("sockets"):
        await visitor.cell("a2").click(click_count=2)
        await visitor.page.get_by_role("link", name="Leaders").click()
        relay.cut()
    await first_where(match.second.follow(match.game_id), lambda game: len(game.moves) == 3)
    await visitor.page.go_back()
    await expect(visitor.moves).to_have_text([re.compile(f"{move}$") for move in ("a1", "f1", "a2")])
    visitor.forgive(CUT_OFF)


@in_both_browsers
async def test_accepting_a_rematch_twice_on_a_slow_link_joins_the_new_game(visit, site, guests, relay):
    visitor, match = await seated(visit, site, guests, url=relay.url)
    asking = asyncio.create_task(match.second.rematch(await match.finish()))
    await visitor.button("Accept rematch").wait_for()
    with relay.slow():
        await visitor.page.locator("#rematch").evaluate(
            "(button) => [button.click(), document.getElementById('rematch').click()]"
        )
        await expect(visitor.page).to_have_url(re.compile((await asking).game_id))
        await expect(visitor.own_seat).to_be_visible()
    await expect(visitor.toast).to_be_empty()


async def test_a_cancel_that_comes_too_late_says_so_and_shows_the_game(visit, site, guests, relay):
    [opponent] = await guests(site, 1)
    visitor = await visit(relay.url)
    await visitor.page.goto("/")
    await visitor.choose("Player", "8 × 8", "15 min")
    seeking = asyncio.create_task(opponent.seek(size=8, minutes=15))
    await visitor.page.get_by_role("radio", name="15 min 1 waiting").wait_for()
    with relay.silent("answers"):
        await visitor.button("Find an opponent").click()
        game = await seeking
        await visitor.button("Cancel").click()
        await expect(visitor.banner).to_contain_text("Cancelling…")
    await expect(visitor.toast).to_have_text("It was too late to cancel: your game has begun.")
    await expect(visitor.page).to_have_url(re.compile(game.game_id))
    await expect(visitor.banner).to_be_empty()
    visitor.forgive(f"400|{CUT_OFF}")


async def test_a_cancel_outlives_a_reload_and_a_double_click_is_no_cancel(visit, site, guests, relay):
    [player] = await guests(site, 1)
    visitor = await signed_in(visit, site, player, url=relay.url, **SMALL)

    async def states():
        rows = await site.sql(
            "SELECT state FROM matchmaker.seeks WHERE player_id = $1", await player_id(player)
        )
        return [state for (state,) in rows]

    await visitor.start("Player", "8 × 8", "30 min", by="Find an opponent")
    await visitor.button("Cancel").dispatch_event("click", {"detail": 2})
    assert await eventually(states) == ["waiting"]
    await visitor.page.route("**/CancelSeek", lambda _: None)
    await visitor.button("Cancel").click()
    await visitor.page.reload()
    await expect(visitor.banner).to_have_text("Cancelling…")
    await visitor.page.unroute_all(behavior="ignoreErrors")
    await visitor.page.reload()
    await visitor.button("Find an opponent").wait_for()
    await expect(visitor.banner).to_be_empty()
    assert await states() == ["cancelled"]


@in_both_browsers
async def test_an_abort_never_becomes_a_resignation(visit, site, guests, relay):
    visitor, match = await seated(visit, site, guests, url=relay.url)
    with relay.silent():
        await match.play("a1", "f1")  # As if from the player's other device.
        await visitor.resign("Abort")
        await expect(visitor.headline).to_have_text("Aborting…")
    await expect(visitor.toast).to_have_text("You have moved, so the game can no longer be aborted.")
    await visitor.place("a2")
    visitor.forgive(CUT_OFF)


async def test_the_abort_dialog_closes_when_the_first_move_lands_and_otherwise_aborts(visit, site, guests):
    visitor, match = await seated(visit, site, guests)
    await visitor.button("Resign").click()
    await visitor.button("Abort").wait_for()
    await match.play("a1")
    await expect(visitor.page.get_by_role("dialog")).to_have_count(0)
    await expect(visitor.toast).to_contain_text("can no longer be aborted")
    await visitor.start("4 × 4", "Soldiers")
    await visitor.resign("Abort")
    await expect(visitor.headline).to_have_text("Game aborted")


async def test_resigning_offline_is_shown_and_outlives_the_tab(visit, site, guests, relay):
    visitor, match = await seated(visit, site, guests, url=relay.url)
    await visitor.place("a1")
    with relay.silent():
        await visitor.page.context.set_offline(True)
        await visitor.resign()
        await expect(visitor.headline).to_have_text("Resigning…")
        await expect(visitor.banner).to_contain_text("You are offline")
        await visitor.require_accessible()
        await visitor.page.close()
        relay.cut()
    await visitor.page.context.set_offline(False)
    assert not (await match.second.game(match.game_id)).over
    await expect((await visitor.new_tab(f"/game/{match.game_id}")).headline).to_have_text("You lost")
    visitor.forgive(CUT_OFF)


# The swap


@in_both_browsers
async def test_the_dashed_piece_swaps_and_its_cell_can_still_be_played(visit, site, guests):
    player, opponent = await guests(site)
    visitor = await signed_in(visit, site, player, **SMALL)
    for first, cell, played in (("c2", "b3", "swap"), ("c3", "c3", "swap"), ("c2", "b3", "b3")):
        while (match := await challenged(player, opponent)).first is player:
            await player.resign(match.game)
        await match.play(first)
        await visitor.page.goto(f"/game/{match.game_id}")
        await visitor.await_turn()
        if played == "swap":
            before = await visitor.cell(cell).bounding_box()
            middle = before["x"] + before["width"] / 2, before["y"] + before["height"] / 2
            await visitor.page.mouse.click(*middle)
            await expect(visitor.page.locator(".status")).to_contain_text("again to swap.")
            assert await visitor.cell(cell).bounding_box() == before
            await visitor.page.mouse.click(*middle)
        else:
            await visitor.button(f"Play {cell} instead").click()
        await expect(visitor.moves).to_have_count(2)
        assert await moves_of(match) == [first, played]


async def test_zens_swap_is_explained(visit):
    visitor = await visit(**PHONE)
    await visitor.start("4 × 4", "Zen Master", "Soldiers")
    await visitor.await_turn()
    await visitor.cell("c2").click(click_count=2)
    note = visitor.page.locator(".swap-note")
    await expect(note).to_have_text(
        "Zen Master used the swap rule: your piece on c2 has become theirs, on b3."
    )
    await expect(note).to_be_in_viewport(ratio=1)
    await expect(visitor.page.locator(".stage .arrow")).to_be_attached()
    await visitor.require_accessible()
    await visitor.place("a1")
    await expect(note).to_be_hidden()


# Challenges and rematches


async def test_a_challenge_waits_for_its_maker_and_then_its_link_says_that_it_is_used(visit, site, relay):
    host, friend = await visit(relay.url), await visit()
    link = await link_of(host)
    with relay.silent():  # The phone has suspended the tab.
        relay.cut()
        await friend.page.goto(link)
        await expect(friend.page.get_by_text("is away")).to_be_visible()
        await friend.button("Accept").click()
        await friend.page.reload()
        await expect(friend.page.get_by_text("to come back")).to_be_visible()
        state = "SELECT state FROM matchmaker.seeks WHERE code = $1"
        assert (await site.sql(state, link[-8:]))[0][0] == "waiting"
    assert {await host.side(), await friend.side()} == {"Soldiers", "T3rminators"}

    game_id = friend.game_id
    for visitor, way in ((friend, "Go to your game"), (await visit(), "Watch the game")):
        await visitor.page.goto(link)
        await expect(heading(visitor)).to_have_text("This challenge has been used")
        await expect(visitor.button("Accept")).to_have_count(0)
        await expect(visitor.page.get_by_role("link", name=way)).to_have_attribute("href", f"/game/{game_id}")
    host.forgive(CUT_OFF)


async def test_a_challenge_is_taken_up_in_a_new_tab_and_a_withdrawn_or_mistyped_link_says_which(visit):
    host, friend = await visit(), await visit(**PHONE)
    link = await link_of(host)
    await host.page.close()
    await friend.page.goto(link)
    await expect(friend.page.get_by_text("is away")).to_be_visible()
    await friend.button("Accept").click()
    await friend.require_accessible()
    await friend.button("Cancel").click()
    host = await host.new_tab("/")
    await expect(host.page.get_by_role("textbox")).to_have_value(re.compile(link))
    await expect(friend.page.get_by_text("is away")).to_be_hidden()
    await host.button("Cancel").click()
    await expect(heading(friend)).to_have_text("This challenge was withdrawn")
    await friend.page.goto(link[:-1])
    await expect(heading(friend)).to_have_text("There is no such challenge")


async def test_a_rematch_offer_is_shown_however_old_the_game_is(visit, site, guests):
    match = await paired(*await guests(site))
    asking = asyncio.create_task(match.second.rematch(await match.finish()))
    visitor = await signed_in(visit, site, match.first)
    later = {"time": (datetime.now(UTC) + timedelta(hours=5)).isoformat()}
    await visitor.page.route("**/GetServerTime", lambda route: route.fulfill(json=later))
    await visitor.page.clock.set_system_time(datetime.now() + timedelta(hours=5))
    await visitor.page.goto(f"/game/{match.game_id}")
    await visitor.button("Accept rematch").click()
    await expect(visitor.page).to_have_url(re.compile((await asking).game_id))


# Signing in


async def test_signing_in_comes_first_and_it_or_registering_returns_to_the_link(visit, site, guests):
    [member] = await guests(site, 1)
    name, link = await registered(member), await link_of(await visit())
    visitor = await visit(**SMALL)
    page = visitor.page
    await page.goto(link)
    await visitor.button("Accept").wait_for()
    await page.get_by_role("link", name="Sign in").click()
    await expect(page.get_by_role("form", name="Sign in")).to_be_in_viewport(ratio=1)
    await page.reload()
    await visitor.fill_in("Sign in", name=name, password=PASSWORD)
    await expect(heading(visitor)).to_contain_text("challenges you")

    await page.get_by_role("link", name=name).click()
    await visitor.button("Sign out").click()
    await page.get_by_role("form", name="Register").wait_for()
    await page.goto("/games?kind=zen")
    await page.get_by_role("link", name="Register").click()
    await expect(page.get_by_role("form").first).to_have_accessible_name("Register")
    await visitor.fill_in("Register", name=f"New {name}", password=PASSWORD, again=PASSWORD)
    await visitor.button("I have kept it").click()
    await expect(page).to_have_url(re.compile(r"/games\?kind=zen$"))


async def test_the_account_screen_warns_of_a_game_in_play_and_asks_before_leaving_it(visit, site, guests):
    [member] = await guests(site, 1)
    name, visitor = await registered(member), await visit(**PHONE)
    page = visitor.page
    await visitor.start("6 × 6", "Zen Calm", "Soldiers")
    await visitor.await_turn()
    await page.get_by_role("link", name="Sign in").click()
    await expect(page.locator(".warning")).to_contain_text("You have a game in play")
    await visitor.require_accessible()
    await visitor.fill_in("Sign in", name=name, password=PASSWORD)
    await visitor.button("Not now").click()
    await visitor.fill_in("Register", name=f"Not {name}", password=PASSWORD, again=PASSWORD)
    await visitor.button("I have kept it").click()
    await visitor.place("a1")
    await page.get_by_role("navigation").get_by_role("link", name=f"Not {name}").click()
    await visitor.button("Sign out").click()
    await visitor.button("Sign out anyway").click()
    await page.get_by_role("form", name="Register").wait_for()


# Lists


@in_both_browsers
async def test_live_lists_every_game_and_no_tile_moves_and_back_returns_to_the_place(
    visit, site, guests, relay
):
    players = await guests(site)
    oldest = await challenged(*players)
    await asyncio.gather(*(each.play_zen("calm", side="soldiers") for each in await guests(site, 24)))
    visitor = await visit(relay.url, **SMALL)
    page, tiles = visitor.page, visitor.page.locator("a.tile")
    await page.goto("/live")
    await expect(tiles).to_have_count(24)
    await visitor.button("Show more").click()
    tile = page.locator(f"#game-{oldest.game_id}")
    await tile.evaluate("(tile) => tile.scrollIntoView({ block: 'center' })")
    before, box = await tops(tiles), await tile.bounding_box()

    await page.mouse.move(box["x"] + 40, box["y"] + 40)
    await page.mouse.down()
    newest = await challenged(*players)
    await oldest.finish()
    await expect(tile).to_contain_text("Finished · 11 moves")
    await expect(visitor.button("Show new games")).to_be_attached()
    assert await tops(tiles) == before
    await page.mouse.up()
    await expect(visitor.moves).to_have_count(11)

    with relay.slow():
        await page.go_back()
        await expect(tile).to_be_in_viewport()
        assert await tops(tiles) == before
    await visitor.button("Show new games").click()
    await expect(tiles.first).to_have_id(f"game-{newest.game_id}")


async def test_a_players_games_are_filtered_and_back_keeps_the_filter_and_the_place(
    visit, site, guests, relay
):
    player, opponent = await guests(site)
    won = await beat(player, opponent, size=8)
    await player.resign((large := await challenged(player, opponent, size=11)).game)
    for _ in range(51):
        await player.resign(await player.play_zen("calm", size=4, side="soldiers"))
    lost = await beat(opponent, player)
    visitor = await visit(relay.url, **SMALL)
    page, tiles = visitor.page, visitor.page.locator("a.tile")
    await page.goto(f"/player/{await player_id(player)}")
    await expect(tiles).to_have_count(12)

    async def shows(games):
        ids = [id for id, _ in await tops(tiles)]
        return (
            ids == [f"game-{game.game_id}" for game in games]
            and await page.get_by_text("Loading…").is_hidden()
        )

    for menu, choice, games in (
        ("Result", "Lost", [lost]),
        ("Result", "Won", [won]),
        ("Kind", "Zen", []),
        ("Kind", "Rated", [won]),
        ("Result", "All", [lost, won]),
        ("Board", "T-3 Hex 8 × 8", [won]),
        ("Kind", "All", [won]),
        ("Board", "T-3 Hex 11 × 11", [large]),
    ):
        await page.get_by_label(menu).select_option(label=choice)
        await eventually(partial(shows, games))
    await visitor.require_accessible()

    await page.goto(f"/player/{await player_id(player)}?result=aborted")
    await visitor.button("Show more").click()
    await expect(tiles).to_have_count(52)
    await tiles.nth(50).scroll_into_view_if_needed()
    before = await tops(tiles)
    await tiles.nth(50).click()
    await expect(visitor.headline).to_have_text("Game aborted")
    await page.reload()
    with relay.slow(0.1):
        await page.go_back()
        await expect(page.locator(".chart")).to_have_count(2)
    await expect(page.get_by_label("Result")).to_have_value("aborted")
    assert await tops(tiles) == before
    visitor.forgive(CUT_OFF)


async def test_the_rating_chart_covers_every_game(visit, site, guests):
    [player] = await guests(site, 1)
    await site.sql(
        "INSERT INTO rating.changes (game_id, player_id, opponent_id, size, end_ms, change)"
        " SELECT id, $1, id, 6, n, 6 FROM unnest($2::text[]) WITH ORDINALITY AS games (id, n)",
        await player_id(player),
        [derive_id("chart", str(number)) for number in range(450)],
    )
    visitor = await visit()
    await visitor.page.goto(f"/player/{await player_id(player)}")
    await expect(visitor.page.get_by_role("img", name="from 1000 to 3700 in 450 games")).to_be_visible()


async def test_a_press_on_a_choice_or_a_pool_counts_although_the_number_waiting_changes(visit, site, guests):
    visitor = await visit()
    page = visitor.page

    async def press_while_someone_joins(target, size, shown):
        [seeker] = await guests(site, 1)
        await target.hover()
        await page.mouse.down()
        seeking = asyncio.create_task(seeker.seek(size=size, minutes=60))
        await shown.wait_for()
        await page.mouse.up()
        return seeking

    await page.goto("/")
    await visitor.choose("Player", "6 × 6")
    bank = page.get_by_role("radio", name="60 min")
    first = await press_while_someone_joins(bank, 6, page.get_by_role("radio", name="60 min 1 waiting"))
    await expect(bank).to_be_checked()
    first.cancel()
    await visitor.choose("30 min")
    await visitor.button("Find an opponent").click()
    pool = "waiting for T-3 Hex · 8 × 8 · 60 min"
    second = await press_while_someone_joins(visitor.button(f"0 {pool}"), 8, visitor.button(f"1 {pool}"))
    await expect(page).to_have_url(re.compile((await asyncio.wait_for(second, 60)).game_id))


# Small screens


@in_both_browsers
async def test_on_small_screens_no_button_covers_a_choice_and_no_name_is_cut(visit, site, guests, engine):
    player, opponent = await guests(site)
    await registered(opponent, f"Wolfgang_Amadeus_Moza_{engine}")
    visitor = await signed_in(visit, site, player, f"Wilhelmina Montgomery {engine}", **SMALL)
    page = visitor.page
    await page.goto("/")
    for opponents, start in (("Zen Master", "Play"), ("Player", "Challenge a friend")):
        await visitor.choose(opponents)
        choices = await page.get_by_role("group", name="Time each").bounding_box()
        assert choices["y"] + choices["height"] <= (await page.locator(".start").bounding_box())["y"]
        await expect(visitor.button(start)).to_be_in_viewport(ratio=1)

    await beat(player, opponent)
    match = await paired(player, opponent)
    await match.play("c2")
    for path in ("/", f"/game/{match.game_id}", "/games", "/leaders", "/account"):
        await page.goto(path)
        await page.get_by_role("main").get_by_text(re.compile(f"[ _]{engine}")).first.wait_for()
        for width in (320, 360, 375):
            await page.set_viewport_size({"width": width, "height": 553})
            assert (path, width, await page.evaluate(CUT_TEXTS)) == (path, width, [])


# Words


async def test_a_refusal_names_no_id_and_links_to_its_game(visit, site, guests):
    visitor, match = await seated(visit, site, guests)
    page = visitor.page
    earlier = await challenged(match.first, match.second)
    over = await earlier.finish()
    again, _ = await asyncio.gather(match.first.rematch(over), match.second.rematch(over))
    await match.first.resign(again)
    await page.goto(f"/game/{earlier.game_id}")
    await visitor.button("Review with Zen").click()
    await expect(page.locator(".review")).to_contain_text("Finish that game first.")
    await visitor.button("Rematch").click()
    await expect(visitor.toast).to_contain_text("That game has had its rematch. Ask")
    await visitor.toast.get_by_role("link").click()
    await expect(page).to_have_url(re.compile(again.game_id))
    for path in (f"/game/{'a' * 16}", f"/player/{'a' * 16}", f"/game/{'a' * 16}b"):
        await page.goto(path)
        await expect(heading(visitor)).to_have_text("Not found")
        assert "aaaa" not in await page.get_by_role("main").inner_text()
    visitor.forgive("404")


async def test_a_loss_by_the_move_limit_says_so(visit, site, guests):
    players, visitor = await guests(site), await visit()
    match = await challenged(*players, move_seconds=2)
    with suppress(Refusal):  # On a busy machine, an earlier move may be the late one.
        await match.play("a1", "b1")
    await visitor.page.goto(f"/game/{match.game_id}")
    await expect(visitor.page.locator(".status")).to_contain_text(
        "went over the limit of 2 seconds for one move."
    )


async def test_stepping_back_keeps_the_mover_on_turn_and_the_link_names_the_move(visit, site, guests):
    visitor, match = await seated(visit, site, guests)
    page = visitor.page
    await match.play("a1", "f1", "a2", "f2")
    await expect(visitor.moves).to_have_count(4)
    await visitor.button("Previous move").click()
    await expect(visitor.pieces).to_have_count(3)
    await expect(page.locator(".seat.on-turn")).to_contain_text("(you)")

    await page.evaluate("() => { navigator.clipboard.writeText = async (text) => (window.copied = text) }")
    await visitor.button("Copy link").click()
    link = await page.evaluate("window.copied")
    assert link == f"{site.web_url}/game/{match.game_id}?move=3"
    await expect(page).to_have_url(link)
    await match.finish()
    friend = await visit()
    await friend.page.goto(link)
    await expect(friend.moves).to_have_count(11)
    await expect(friend.pieces).to_have_count(3)


async def test_a_hung_rating_service_is_named_and_a_hung_review_is_cancelled(visit, site, guests):
    finished = await (await paired(*await guests(site))).finish()
    reviewer, (visitor, _) = await visit(), await seated(visit, site, guests)
    with site.frozen("rating"), site.frozen("bot"):
        await visitor.page.reload()
        await reviewer.page.goto(f"/game/{finished.game_id}?move=2#review")
        await reviewer.button("Cancel the review").click()
        await reviewer.button("Review with Zen").wait_for()
        assert "#" not in reviewer.page.url
        await expect(visitor.banner).not_to_be_empty()
        assert "rating service" in await visitor.banner.inner_text()
        await visitor.place("a1")
    await expect(visitor.banner).to_be_empty()
    await reviewer.page.goto("/rules")
    await reviewer.page.goto(f"/game/{finished.game_id}?move=9#review")
    await reviewer.page.locator(".graph").wait_for()
    await expect(reviewer.pieces).to_have_count(9)
