"""The lesson, the puzzles, the analysis board and reviews that teach, in a browser."""

import re
from itertools import chain

import pytest
from playwright.async_api import expect

from t3hex import T3, Side
from t3hex.analysis.outlooks import LOST, WON
from t3hex.records import Record, write_sgf
from t3hex_zen.studies.analysis import Analyst
from tests.browser.visitors import PHONE
from tests.support.calls import challenged, paired, play_out
from tests.support.puzzles import shipped
from tests.support.web import post

TWO_BRIDGES = "/analysis#size=5&top-bottom=d1,b5&left-right=e2,b3&first=top-bottom"
MARKUP = "<img src=x onerror=alert(1)>"

in_both_browsers = pytest.mark.parametrize("engine", ["chromium", "firefox"])


def feedback(visitor):
    return visitor.page.locator(".feedback")


def link(visitor, name):
    return visitor.page.get_by_role("link", name=name, exact=True)


def tree(visitor):
    return visitor.page.get_by_role("group", name="Moves").get_by_role("button")


def cells(visitor, note):
    return visitor.page.get_by_role("gridcell", name=re.compile(rf", {note}(,|$)"))


async def names_of(locator):
    return await locator.evaluate_all("(all) => all.map((each) => each.dataset.cell ?? each.dataset.piece)")


async def play(visitor, *moves):
    for move in moves:
        await visitor.page.locator(f".your-move .legal[data-cell={move}]").click()
        await visitor.page.locator(f".stage [data-piece={move}]").wait_for()


async def paste(visitor, text):
    await visitor.button("Open").click()
    await visitor.page.get_by_label("Or a link").fill(text)
    await visitor.page.get_by_role("dialog").get_by_role("button", name="Open").click()


async def require_accessible(visitor):
    """The check switches colour schemes, which only Chromium's driver can."""
    if visitor.page.context.browser.browser_type.name == "chromium":
        await visitor.require_accessible()


async def opened(visit, address, **device):
    visitor = await visit(**device)
    await visitor.page.goto(address)
    await visitor.page.locator(".study").wait_for()
    return visitor


async def test_the_analysis_board_keeps_variations_for_both_sides_and_its_link_shows_them_to_another(visit):
    visitor = await visit(permissions=["clipboard-read", "clipboard-write"])
    page = visitor.page
    await page.goto("/")
    await link(visitor, "Study").click()
    await visitor.require_accessible()
    await page.get_by_role("link", name="Analysis board").click()
    await play(visitor, "c2", "d4", "b5")
    await page.keyboard.press("ArrowLeft")
    await page.keyboard.press("ArrowLeft")
    await visitor.button("Swap to b3").click()
    await expect(visitor.cell("b3")).to_have_accessible_name(re.compile("b3, T3rminators"))
    await play(visitor, "c2", "e1")
    await tree(visitor).get_by_text("swap").click()
    await visitor.button("Copy link").click()
    shared = await page.evaluate("navigator.clipboard.readText()")
    assert shared.endswith("/analysis#size=6&moves=c2,d4(swap,c2,e1),b5&at=4")
    await expect(page).to_have_url(shared)

    friend = await opened(visit, shared, **PHONE)
    await expect(tree(friend)).to_have_text(["1.c2", "2.d4", "2.swap", "3.c2", "4.e1", "3.b5"])
    assert await names_of(friend.pieces) == ["b3"]
    await friend.require_accessible()
    await friend.button("Make main line").click()
    await expect(friend.page).to_have_url(re.compile(re.escape("moves=c2,swap(d4,b5),c2,e1&at=2")))
    await friend.button("Delete from here").click()
    await expect(friend.page).to_have_url(re.compile("moves=c2,d4,b5&at=1"))
    await friend.page.reload()
    await expect(tree(friend)).to_have_text(["1.c2", "2.d4", "3.b5"])


@in_both_browsers
async def test_stones_are_set_up_and_each_cell_gets_a_verdict_with_the_connection_behind_it(visit):
    visitor = await opened(visit, "/analysis#moves=f6")
    page = visitor.page
    await visitor.button("Set up").click()
    await page.get_by_label("Board size").select_option("5")
    for cell in ("d1", "a1", "b5", "a1"):
        await visitor.cell(cell).click()
    await page.get_by_role("group", name="Stones to place").get_by_label("T3rminators").check()
    for cell in ("b3", "e2"):
        await visitor.cell(cell).click()
    await page.get_by_role("group", name="Side to move").get_by_label("Soldiers").check()
    await require_accessible(visitor)
    await visitor.button("Analyse").click()
    await expect(page).to_have_url(re.compile(f"{TWO_BRIDGES}$"))

    await expect(feedback(visitor)).to_contain_text("Proven: they can force a win.")
    assert await names_of(cells(visitor, "wins")) == ["c3"]
    await expect(page.locator(".stage .verdict")).to_have_count(21)
    await visitor.cell("a5").hover()
    await expect(page.locator(".best")).to_contain_text("After a5, T3rminators join left and right")
    await play(visitor, "c3")
    await expect(feedback(visitor)).to_contain_text("Proven: Soldiers can force a win.")
    assert await names_of(cells(visitor, "in the connection")) == ["c2", "d2", "b4", "c4"]
    await expect(page.locator(".stage .bridge")).to_have_count(2)
    await expect(cells(visitor, "loses")).to_have_count(20)
    await page.get_by_label("Verdicts", exact=True).uncheck()
    await expect(page.locator(".stage .verdict")).to_have_count(0)
    await page.go_back()
    await expect(tree(visitor)).to_have_text(["1.f6"])


async def test_a_player_plays_on_against_zen_from_a_position_and_a_reload_keeps_the_game(visit):
    visitor = await opened(visit, TWO_BRIDGES, **PHONE)
    await visitor.button("Play on against Zen Master").click()
    await play(visitor, "a1")
    await expect(visitor.page).to_have_url(re.compile(r"moves=a1,\w+&zen=left-right"))
    await visitor.page.reload()
    await expect(visitor.headline).to_have_text("Your turn")
    await expect(visitor.page.locator(".stage .verdict")).to_have_count(0)
    while await visitor.headline.inner_text() == "Your turn":
        count = await visitor.pieces.count()
        await play(visitor, (await names_of(visitor.page.locator(".legal")))[0])
        await expect(visitor.pieces).to_have_count(count + 2)
        await expect(visitor.headline).not_to_have_text("Zen is thinking")
    await expect(visitor.headline).to_have_text("Zen won")


async def test_a_finished_game_of_dice_hex_opens_with_its_order_of_play_which_a_variation_may_change(
    visit, site, guests
):
    [client] = await guests(site, 1)
    game = await play_out(client, await client.play_zen("calm", variant="dice"))
    visitor = await visit()
    await visitor.page.goto(f"/game/{game.game_id}")
    await link(visitor, "Analyse").click()
    await expect(tree(visitor)).to_have_count(len(game.moves))
    assert await names_of(cells(visitor, "Red")) == list(game.position.stones[0])
    await expect(visitor.headline).to_contain_text("won")

    await visitor.page.keyboard.press("Home")
    first, second = ("Red", "Blue")[:: -1 if game.position.movers[0] else 1]
    await expect(visitor.headline).to_have_text(f"{first} to move")
    await visitor.button(f"{second} first").click()
    await play(visitor, "a1")
    await expect(visitor.cell("a1")).to_have_accessible_name(re.compile(f"a1, {second}"))
    await expect(visitor.page.locator(".stage .verdict")).to_have_count(47)
    await visitor.cell("d4").click()
    await expect(visitor.page.locator(".toasts")).to_contain_text("only by a move that wins at once")
    visitor.forgive("400")


async def test_a_saved_file_or_a_pasted_link_opens_and_one_that_cannot_be_read_says_why(visit, site, guests):
    visitor = await opened(visit, "/analysis")
    page = visitor.page

    async def upload(text, encoding="utf-8"):
        if not await page.get_by_role("dialog").is_visible():
            await visitor.button("Open").click()
        file = {"name": "game.sgf", "mimeType": "text/plain", "buffer": text.encode(encoding)}
        await page.get_by_label("A saved file").set_input_files(file)

    await upload("(;GM[11]SZ[4];B[a1];W[a1])")
    await expect(page.get_by_role("alert")).to_contain_text("a1 is already taken")
    await upload("c3 " * 30_000)
    await expect(page.get_by_role("alert")).to_contain_text("over 63 KiB")
    games = [Record(T3.start(4).play("a1")), Record(T3.start(11).play("k11", "swap", "f6"), (MARKUP, "Åsa"))]
    await upload("".join(map(write_sgf, games)), "utf-16")
    await expect(page.get_by_role("dialog").get_by_role("link")).to_have_count(2)
    await visitor.require_accessible()
    await page.get_by_role("link", name=f"{MARKUP} against Åsa").click()
    await expect(tree(visitor)).to_have_text(["1.k11", "2.swap", "3.f6"])
    await expect(page.get_by_role("alert")).to_contain_text("from 2 to 8")
    visitor.forgive("400")

    await upload("(;GM[11]SZ[4]AB[b1][c4]AW[a3]PL[W];W[d2])")
    await expect(page).to_have_url(re.compile("top-bottom=b1,c4&left-right=a3&first=left-right&moves=d2"))
    await expect(visitor.headline).to_have_text("Soldiers to move")

    host, guest = await guests(site)
    game = await (await challenged(host, guest)).finish()
    log = await post(
        site, await host.access_token(), "Game.ExportGame", {"gameId": game.game_id, "format": 1}
    )
    await upload(log["text"])
    await expect(tree(visitor)).to_have_count(len(game.moves))

    await paste(visitor, "https://hexworld.org/board/#7c1,c3:sd4")
    await expect(page).to_have_url(re.compile("size=7&moves=c3,swap,d4"))
    await paste(visitor, "https://hex.example/analysis#size=5&moves=c3,d4(b2)&at=3")
    await expect(tree(visitor)).to_have_text(["1.c3", "2.d4", "2.b2"])


@pytest.mark.parametrize(
    ("address", "saying"),
    [
        ("/analysis#moves=c3,d4(e2", "brackets do not match"),
        ("/analysis#moves=c3,d4(c3),e5", "Move 2: c3 is already taken"),
        ("/analysis#first=white", "must be top-bottom or left-right"),
        ("/analysis#size=40", "from 2 to 19"),
        ("/puzzles/99999", "numbered from 1 to"),
    ],
)
async def test_a_bad_address_says_what_is_wrong_with_it(visit, address, saying):
    visitor = await visit()
    await visitor.page.goto(address)
    await expect(visitor.page.locator(".alone")).to_contain_text(saying)
    visitor.forgive("400|404")


async def test_a_live_rated_position_gets_no_verdict_and_no_move_from_zen_by_any_way_in(visit, site, guests):
    match = await paired(*await guests(site))
    await match.play("c3", "d4", "b5", "e2", "c5", "d2")
    visitor = await visit()
    page = visitor.page
    await page.goto(f"/analysis/{match.game_id}")
    await expect(page.locator(".alone")).to_contain_text("still being played")

    await page.goto("/analysis#size=6&top-bottom=c3,b5,c5&left-right=d4,e2,d2&first=top-bottom")
    await expect(page.get_by_role("alert")).to_contain_text("A rated game in play has a position like this")
    await visitor.button("Play on against Zen Master").click()
    await play(visitor, "a1")
    await expect(page.get_by_role("alert")).to_contain_text("A rated game in play has a position like this")
    await expect(visitor.pieces).to_have_count(7)

    await paste(visitor, "(;GM[11]SZ[6];B[c5];W[d2];B[b5];W[e2];B[c3];W[d4])")
    await expect(tree(visitor)).to_have_count(6)
    await expect(page.get_by_role("alert")).to_contain_text("A rated game in play has a position like this")
    await expect(page.locator(".stage .verdict")).to_have_count(0)
    await match.first.resign(match.game)
    await visitor.button("Ask again").click()
    await expect(page.locator(".stage .verdict")).to_have_count(30)
    visitor.forgive("400")


@in_both_browsers
async def test_a_wrong_move_in_a_puzzle_is_shown_its_refutation_and_the_right_one_leads_on(visit):
    _, [answer, *_], refutations, _ = shipped()[0]
    wrong, reply = min(refutations.items())
    visitor = await opened(visit, "/puzzles", **PHONE)
    page, stones = visitor.page, await visitor.pieces.count()
    await play(visitor, wrong)
    await expect(feedback(visitor)).to_contain_text(f"{wrong} loses")
    await expect(feedback(visitor)).to_contain_text(f"answer {reply} and cannot be stopped. The shaded cells")
    await expect(visitor.cell(wrong)).to_have_accessible_name(re.compile("wrong move"))
    await expect(visitor.cell(reply)).to_have_accessible_name(re.compile("last move"))
    await expect(page.locator(".stage .carrier")).to_be_visible()
    await require_accessible(visitor)

    await visitor.button("Try again").click()
    await expect(visitor.pieces).to_have_count(stones)
    await play(visitor, answer)
    await expect(feedback(visitor)).to_contain_text(f"{answer} wins")
    await link(visitor, "Play it out").click()
    await expect(visitor.pieces).to_have_count(stones + 2)

    await page.goto("/puzzles")
    await expect(page.get_by_role("heading", level=1)).to_have_text("Puzzle 2")
    await visitor.button("Show the answer").click()
    await play(visitor, *await names_of(cells(visitor, "suggested")))
    await expect(link(visitor, "Next puzzle")).to_be_visible()
    await expect(page.locator(".note")).to_have_text(f"You have solved 1 of {len(shipped())}.")
    await page.get_by_role("link", name="Expert").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text(f"Puzzle {len(shipped()) * 4 // 5 + 1}")


async def test_a_puzzle_is_skipped_while_a_rated_game_has_its_position(visit, site, guests):
    number, position = next(
        (number, position)
        for number, (position, *_) in enumerate(shipped(), 1)
        if position.size == 6 and len(position.stones[0]) == len(position.stones[1])
    )
    match = await paired(*await guests(site))
    await match.play(*chain(*zip(*position.stones, strict=True)))
    visitor = await opened(visit, f"/puzzles/{number}")
    await expect(visitor.page.locator(".toasts")).to_contain_text(f"Puzzle {number} is like a rated game")
    await expect(visitor.page.get_by_role("heading", level=1)).to_have_text(f"Puzzle {number + 1}")
    await match.first.resign(match.game)
    await visitor.page.goto(f"/puzzles/{number}")
    await expect(visitor.page.get_by_role("heading", level=1)).to_have_text(f"Puzzle {number}")
    visitor.forgive("400")


async def test_zen_proves_that_the_answers_of_the_lesson_are_the_only_winning_moves(visit):
    visitor = await opened(visit, "/lesson")
    for step in await visitor.page.evaluate("import('/study/lesson-steps.js').then(({ STEPS }) => STEPS)"):
        start = step["record"].get("start")
        position = (
            T3.set_up(5, (start["topBottom"], start["leftRight"]), Side.TOP_BOTTOM) if start else T3.start(5)
        )
        moves = Analyst(0).survey(position.play(*step["record"]["moves"]), lambda: True).analysis.moves
        assert {move for move in moves if moves[move] != LOST} == set(step["answers"]), step["title"]
        assert all(moves[move] == WON for move in step["answers"])


@in_both_browsers
async def test_a_newcomer_is_corrected_in_the_lesson_and_comes_through_it_on_a_phone(visit):
    visitor = await visit(**PHONE)
    page = visitor.page
    await page.goto("/rules")
    await link(visitor, "five-minute lesson").click()
    await play(visitor, "a1")
    await expect(feedback(visitor)).to_contain_text("The T3rminators answer c3 and join left and right.")
    await visitor.button("Try again").press("Enter")  # In Firefox, the driver scrolls before a click.
    await require_accessible(visitor)

    taught = []
    while True:
        taught.append(await page.get_by_role("heading", level=1).inner_text())
        for part in (".briefing", ".stage", ".feedback", ".actions"):
            await expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        while not await page.locator(".feedback.solved").is_visible():
            await visitor.button("Hint").click()
            await cells(visitor, "suggested").click()
            await page.locator(".feedback:is(.asking, .solved)").wait_for()
        if not await link(visitor, "Next").is_visible():
            break
        await link(visitor, "Next").click()
        await page.locator(".feedback.asking").wait_for()
    assert {"The goal", "The bridge", "Blocking", "The edge", "The swap"} <= set(taught)
    await link(visitor, "Study").click()
    await expect(page.get_by_role("link", name="Lesson")).to_contain_text(
        f"{len(taught)} of {len(taught)} steps"
    )


@in_both_browsers
async def test_a_review_explains_the_move_that_lost_and_the_player_tries_it_again_and_wins(
    visit, site, guests
):
    match = await challenged(*await guests(site))
    # The Soldiers pass up a win in one with move 11, which they keep, and with move 13, which loses.
    await match.play(*("b1", "f6", "b2", "e6", "b3", "d6", "b4", "c6", "b5", "f1", "f2", "a6", "f3", "b6"))
    visitor = await visit(**PHONE)
    page, remark = visitor.page, visitor.page.locator(".remark")
    await page.goto(f"/game/{match.game_id}#review")
    await expect(remark).to_contain_text("13. f3Blunder")
    await expect(remark).to_contain_text("b6 would have won at once.")
    await visitor.moves.nth(10).click()
    await expect(remark).to_contain_text("11. f2Inaccuracy")
    await expect(remark).to_contain_text("a6 or b6 would have won at once.")
    await visitor.moves.first.click()
    await expect(remark).to_contain_text("No opening wins by force")
    await expect(remark).not_to_contain_text("lost")

    await link(visitor, "Try move 13 again").click()
    await expect(visitor.headline).to_have_text("Your turn")
    await expect(visitor.pieces).to_have_count(12)
    await play(visitor, "b6")
    await expect(visitor.headline).to_have_text("You won")
