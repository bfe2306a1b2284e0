"""Larger boards and chosen clocks on the page."""

import pytest
from playwright.async_api import expect

from tests.browser.seating import reply, signed_in
from tests.support.calls import challenged, once_leased
from tests.support.games import longest_game

SMALL_PHONE = {"viewport": {"width": 375, "height": 553}, "is_mobile": True, "has_touch": True}
SHOW_ELEMENT = """async (gameId) => {
    const [{ client }] = await Promise.all([import("/api/client.js"), import("/sdk/element.js")]);
    const element = Object.assign(document.createElement("t3hex-game"), { client });
    element.setAttribute("game-id", gameId);
    document.body.replaceChildren(element);
}"""


async def box_of(visitor, cell):
    box = await visitor.cell(cell).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, min(box["width"], box["height"])


async def test_a_challenge_has_its_makers_board_and_clocks_and_zen_is_not_offered_there(visit, guests, site):
    host, [friend] = await visit(**SMALL_PHONE), await guests(site, 1)
    page = host.page
    await page.goto("/")
    await page.get_by_label("Other boards").select_option("13 × 13")
    await expect(page.get_by_role("group", name="Opponent").locator("label:has(:enabled)")).to_have_text(
        ["Player"]
    )
    await expect(host.button("Find an opponent")).to_have_count(0)
    await host.button("Other clocks").tap()
    await page.get_by_label("Minutes for each player").fill("45")
    await page.get_by_label("Seconds for one move").fill("1200")
    await host.button("Set").tap()
    await expect(host.button("Challenge a friend")).to_be_in_viewport(ratio=1)
    await host.require_accessible()
    await host.button("Challenge a friend").tap()
    await expect(host.button("Copy link")).to_be_enabled()
    code = (await page.get_by_label("Send this link").input_value()).rpartition("/")[2]
    game = await once_leased(lambda: friend.accept(code))
    await expect(page.locator(".terms")).to_have_text("T-3 Hex · 13 × 13 · 45 min · 20 min a move · unrated")
    if game.my_turn:
        await friend.move(game, "a1")
    await host.place("g7")
    await friend.resign(game)
    await expect(page.get_by_text("Zen cannot review 13 × 13.")).to_be_visible()
    await expect(host.button("Review with Zen")).to_have_count(0)


async def test_on_a_small_phone_a_tap_on_13_by_13_enlarges_the_cells_under_the_finger(visit, guests, site):
    match = await challenged(*await guests(site), size=13)
    visitor = await signed_in(visit, site, match.first, **SMALL_PHONE)
    page, tap = visitor.page, visitor.page.touchscreen.tap
    await page.goto(f"/game/{match.game_id}")
    assert await visitor.await_turn()
    for corner in ("a1", "m1", "a13", "m13"):
        await expect(visitor.cell(corner)).to_be_in_viewport(ratio=1)
        x, y, _ = await box_of(visitor, corner)
        await tap(x, y)
        await expect(page.get_by_text(f"Tap {corner} again")).to_be_visible()
        assert await box_of(visitor, corner) == pytest.approx((x, y, 42), abs=1.5)
        await visitor.button("Zoom out").tap()
    for cell in ("g7", "h7", "h7"):
        await tap(*(await box_of(visitor, cell))[:2])
    await reply(match, "a1")
    assert list(match.game.moves) == ["h7", "a1"]
    await expect(visitor.cell("m13")).to_be_in_viewport(ratio=1)
    await expect(visitor.button("Zoom out")).to_have_count(0)


async def test_the_longest_game_on_19_by_19_is_rejoined_and_won_by_keyboard_on_a_desktop(visit, guests, site):
    match, moves = await challenged(*await guests(site), size=19, minutes=120), longest_game(19)
    await match.play(*moves[:-1])
    visitor = await signed_in(visit, site, match.first)
    page = visitor.page
    await page.goto(f"/game/{match.game_id}")
    await expect(visitor.moves).to_have_count(360)
    for corner in ("a1", "s1", "a19", "s19"):
        await expect(visitor.cell(corner)).to_be_in_viewport(ratio=1)
    assert (await box_of(visitor, "j10"))[2] >= 24
    for typed in ("s19", "a1", "k11", "b2"):
        await page.keyboard.type(typed)
        await expect(visitor.cell(typed)).to_be_focused()
    await page.keyboard.type("j10\n\n")
    await expect(visitor.headline).to_have_text("You won")


async def test_the_element_zooms_in_on_a_larger_board_too(visit, guests, site):
    match = await challenged(*await guests(site), size=13)
    visitor = await signed_in(visit, site, match.first, **SMALL_PHONE)
    await visitor.page.goto("/rules")
    await visitor.page.evaluate(SHOW_ELEMENT, match.game_id)
    assert await visitor.await_turn()
    await visitor.cell("l12").tap()
    await expect(visitor.button("Zoom out")).to_be_visible()
    assert (await box_of(visitor, "l12"))[2] == pytest.approx(42, abs=1.5)
    await visitor.cell("l12").tap()
    await reply(match, "a1")
    assert list(match.game.moves) == ["l12", "a1"]
