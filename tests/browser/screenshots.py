"""Photographs every screen, on a desktop and a phone, in light and dark. It plays games on the server.

python -m tests.browser.screenshots FOLDER [WEB_URL [SERVER]]
"""

import asyncio
import random
import sys
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from t3hex import Refusal
from t3hex.client import Client
from tests.browser.visitors import DESKTOP, PHONE, Visitor, chromium
from tests.support.calls import paired, play_out, player_id

NAMES = ("Ada", "Piet_Hein", "a_very_long_name_too", "Martin")
PASSWORD = "not a secret"
GAME = ["c3", "e4", "d5", "e2", "d3", "f5", "e5", "b7", "c6", "d1", "b2", "c1", "d7", "e6", "d6"]


async def populate(clients):
    rng = random.Random(1)
    for client, name in zip(clients, NAMES, strict=True):
        with suppress(Refusal):
            await client.register(name, PASSWORD)
        await client.sign_in(name, PASSWORD)
    for seed in range(12):
        match = await paired(clients[0], rng.choice(clients[1:]), size=8 if seed % 4 == 3 else 6)
        await asyncio.gather(
            *(play_out(each, match.game_id, seed + n) for n, each in enumerate((match.first, match.second)))
        )


async def tour(visitor, clients, shoot):
    page = visitor.page
    await page.goto("/account")
    await shoot("account")
    await visitor.fill_in(
        "Register", name=f"Grace{random.randrange(1000)}", password=PASSWORD, again=PASSWORD
    )
    await visitor.button("I have kept it").click()
    await shoot("lobby")
    await visitor.start("Player", "8 × 8", by="Challenge a friend")
    await shoot("challenge")
    await visitor.button("Cancel").click()
    await visitor.button("Find an opponent").click()
    await shoot("seeking")

    opponent = clients[1]
    game = await opponent.seek(size=8)
    for move in GAME:
        if (game := await opponent.game(game.game_id)).my_turn:
            await opponent.move(game, move)
        else:
            await visitor.place(move)
    await page.get_by_label("Ring bridges").check()
    await shoot("playing")
    await page.get_by_label("Ring bridges").uncheck()
    await visitor.button("Resign").click()
    await shoot("resigning")
    await visitor.button("Keep playing").click()
    await opponent.resign(game)
    await shoot("result")

    await visitor.start("Zen Calm", "6 × 6", "T3rminators", "10 min")
    await visitor.await_turn()
    await page.locator(".stage .legal").nth(8).click()
    await shoot("swap")
    await page.get_by_role("button", name="Swap").click()
    await visitor.play_out()
    await shoot("chain")
    await visitor.button("Review with Zen").click()
    await page.locator(".graph").wait_for()
    await shoot("review")

    await visitor.start("Dice Hex")
    for _ in range(3):
        await visitor.await_turn()
        await visitor.place(await page.locator(".stage .legal").nth(15).get_attribute("data-cell"))
    await visitor.await_turn()
    await shoot("dice")
    await (await paired(*clients[2:], size=8)).play(*GAME)
    for path in ("live", "leaders", "rules", f"player/{await player_id(clients[0])}", "games"):
        await page.goto(f"/{path}")
        await shoot(path.partition("/")[0])


async def main(folder, url="http://127.0.0.1:8733", server=None):
    async with AsyncExitStack() as held:
        browser = await held.enter_async_context(chromium())
        clients = [await held.enter_async_context(Client(server)) for _ in NAMES]
        await populate(clients)
        for name, device in (("desktop", DESKTOP), ("phone", PHONE)):
            visitor = await Visitor.arrive(browser, url, **device)

            async def shoot(screen, page=visitor.page, name=name):
                await asyncio.sleep(1)
                await page.evaluate("scrollTo(0, 0)")
                for scheme in ("dark", "light"):
                    await page.emulate_media(color_scheme=scheme)
                    await page.screenshot(path=Path(folder, f"{screen}-{name}-{scheme}.png"))

            await tour(visitor, clients, shoot)
            print(name, "console errors:", visitor.errors)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
