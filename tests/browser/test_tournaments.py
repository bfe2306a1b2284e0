"""A tournament on the page, against the manual's program for the TypeScript SDK."""

import asyncio
import re

from playwright.async_api import expect

from tests.browser.visitors import PHONE
from tests.support.games import REPOSITORY
from tests.support.stacks import eventually
from tests.support.tournaments import event

[EXAMPLE] = re.findall(r"```js\n(.*?)```", (REPOSITORY / "docs/tournaments.md").read_text(), re.DOTALL)
PROGRAM = f"""async (tournamentId) => {{
    const {{ Client, sideOf }} = await import("/sdk/index.js");
    const client = new Client({{ server: location.origin }});
    {EXAMPLE}
}}"""


async def test_a_player_holds_a_tournament_and_is_taken_to_each_game(site, visit):
    host, program = await visit(**PHONE), await visit()
    page, name = host.page, "<b>Zoë's</b> club night"
    await page.goto("/")
    await page.get_by_role("link", name="Events").click()
    await page.get_by_role("link", name="Hold one").click()
    await page.get_by_role("textbox", name="Name").fill(name)
    for label, choice in (("Rounds", "2"), ("Board", "5 × 5"), ("Round break", "5 s")):
        await page.get_by_role("combobox", name=re.compile(f"^{label}")).select_option(label=choice)
    await host.require_accessible()
    await host.button("Create").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text(name)
    await host.button("Join").click()
    await program.page.goto("/rules")
    rival = asyncio.create_task(program.page.evaluate(PROGRAM, page.url.rpartition("/")[2]))
    await host.button("Start now").click()

    await page.wait_for_url("**/game/*")
    await expect(page.locator(".panel")).to_contain_text("Round 1 of a tournament")
    first_game = host.game_id
    await host.button("Resign").click()
    await expect(page.get_by_role("dialog")).to_contain_text("forfeit")
    await page.get_by_role("dialog").get_by_role("button", name="Forfeit").click()
    await eventually(
        lambda: site.sql("SELECT 1 FROM game.games WHERE game_id = $1 AND end_ms > 0", first_game)
    )
    await page.goto("/leaders")  # Any screen will do, after a reload too.
    await page.wait_for_url("**/game/*")
    assert host.game_id != first_game
    await host.play_out()
    await page.get_by_role("link", name="Back to the tournament").click()
    await expect(page.locator(".situation")).to_contain_text("Finished")
    await expect(page.get_by_role("table", name="Standings").locator("tbody tr")).to_have_count(2)
    await page.get_by_label("Round", exact=True).select_option("1")
    await expect(page.get_by_role("table", name="Pairings")).to_contain_text("forfeit")
    await host.require_accessible()
    await rival
    await page.get_by_role("link", name="forfeit").click()
    await expect(host.headline).to_have_text("You forfeited")
    await page.get_by_role("link", name="Events").click()
    await expect(page.get_by_role("list", name="Finished")).to_contain_text(name)
    await host.require_accessible()


async def test_a_player_who_is_in_another_game_is_called_and_not_pulled_away(site, visit, guests):
    [rival], player = await guests(site, 1), await visit()
    made = await event(rival, [rival], start=False)
    await player.page.goto(f"/tournament/{made.id}")
    await player.button("Join").click()
    await expect(player.page.locator(".situation")).to_contain_text("You are in")
    await player.start("Zen Calm")
    await player.button("Resign").wait_for()
    against_zen = player.game_id
    await rival.start_tournament(made.id)
    call = player.page.get_by_role("link", name="round 1 has begun")
    await call.wait_for()
    assert player.game_id == against_zen
    await call.click()
    await expect(call).to_be_hidden()
    assert player.game_id == (await made.boards(1))[0].game_id
