"""Hex in another product: the example site, the SDK as npm installs it, the element, and an OpenID issuer."""

import asyncio
import json
import re
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from playwright.async_api import expect

from t3hex_cli.launcher.ports import free_port
from tests.browser.relay import relay_to
from tests.browser.visitors import PHONE
from tests.support.calls import call, refused
from tests.support.games import REPOSITORY, SOLDIERS_WIN
from tests.support.node import output_of, serving, started
from tests.support.sites import as_player, new_site
from tests.support.stacks import eventually, steady_platform

HERE = Path(__file__).parent
MANUAL = (REPOSITORY / "docs/sites.md").read_text()


@pytest.fixture(scope="module")
def ports():
    return {"site": free_port(), "issuer": free_port()}


@pytest.fixture(scope="module")
async def site(servers, ports):
    """A server that is only for people whom a site or an issuer knows."""
    async with steady_platform(
        servers,
        replicas=1,
        guests=False,
        token_seconds=4,
        web_origins=f"http://127.0.0.1:{ports['site']}",
        oidc_issuer=f"http://127.0.0.1:{ports['issuer']}",
        oidc_audience="hex",
        oidc_client_secret="a secret/of+the site",
    ) as running:
        yield running


@pytest.fixture(scope="module")
async def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site") / "example"
    shutil.copytree(
        REPOSITORY / "examples/site", folder, ignore=shutil.ignore_patterns("node_modules", "results.json")
    )
    await output_of(folder, "npm", "pack", REPOSITORY / "clients/typescript")
    await output_of(folder, "npm", "install", "--no-save", "--no-audit", "--no-fund", *folder.glob("*.tgz"))
    return folder


@pytest.fixture
async def backend(site, example, ports):
    """`running()` runs the example site."""
    backend = await new_site(site)
    backend.url = f"http://127.0.0.1:{ports['site']}"
    async with site.operator() as operator:
        secret = await operator.set_webhook(backend.name, f"{backend.url}/hex-results")
    env = {
        "HEX_URL": site.web_url,
        "HEX_SITE_KEY": backend.key,
        "HEX_WEBHOOK_SECRET": secret,
        "PORT": ports["site"],
    }
    backend.running = lambda: serving(example, "server.js", ready="Open", **env)
    yield backend
    async with site.operator() as operator:
        await operator.set_webhook(backend.name, "")


@asynccontextmanager
async def loading_from(site, *visitors):
    yield
    for visitor in visitors:
        visitor.errors[:] = [each for each in visitor.errors if not each.startswith(f"loaded {site.web_url}")]


def status(visitor):
    return visitor.page.locator("t3hex-game").get_by_role("status")


async def webhook_of(site, backend):
    async with site.operator() as operator:
        return next(each for each in await operator.webhooks() if each.site == backend.name)


async def test_the_example_site_records_a_result_once_although_it_was_down_when_the_game_ended(
    site, backend, example, visit
):
    jose, wei = await visit(backend.url), await visit(backend.url, **PHONE)
    async with loading_from(site, jose, wei):
        async with backend.running():
            await jose.page.goto("/be/jose")
            await jose.button("Start a game").click()
            await expect(status(jose)).to_contain_text("Your turn")
            await wei.page.goto("/be/wei")
            await expect(status(wei)).to_have_text("José to move.")
        await expect(jose.page.locator(".seat.top-bottom .body")).to_have_css("fill", "rgb(180, 69, 31)")
        await jose.page.evaluate("addEventListener('t3hex-end', ({ detail }) => (window.ended = detail))")
        for ply, move in enumerate(SOLDIERS_WIN):
            mover = (jose, wei)[ply % 2]
            await mover.page.locator(".your-move").wait_for()
            await mover.cell(move).click(click_count=1 + ply % 2)
            await mover.page.locator(f"[data-piece={move}]").wait_for()
        await expect(status(wei)).to_have_text("José won. José joined top and bottom.")
        await wei.require_accessible()
        ended = await (await jose.page.wait_for_function("window.ended")).json_value()

        async def failed():
            return (await webhook_of(site, backend)).failure

        async def delivered():
            return not (await webhook_of(site, backend)).waiting_count

        await eventually(failed)
        async with backend.running():
            await eventually(delivered)
            await site.sql(
                "UPDATE game.webhooks SET delivered = -1"
            )  # As if the site's answer had been lost.
            await eventually(delivered)
            await jose.page.reload()
            await expect(jose.page.get_by_text("Results recorded: 1.")).to_be_visible()
    [result] = json.loads((example / "results.json").read_text()).values()
    assert result["winner"] == ended["topBottom"]["playerId"]


async def test_the_element_swaps_resigns_and_explains_a_game_that_it_cannot_show(site, backend, visit):
    first, second = await backend.sign_in("other"), await backend.sign_in("jose")
    game_id = (await backend.create(first, second))["gameId"]
    await as_player(site, first, "Game.MakeMove", gameId=game_id, ply=1, move="c2")
    visitor = await visit(backend.url)

    async def show(game_id):
        await visitor.page.locator("t3hex-game").evaluate(
            "(game, id) => game.setAttribute('game-id', id)", game_id
        )

    async with loading_from(site, visitor), backend.running():
        await visitor.page.goto("/be/jose")
        await show("nonsense")
        await expect(status(visitor)).to_contain_text("is not a game id")
        await show(game_id)
        await visitor.button("Play b3 without swapping").wait_for()
        await visitor.cell("b3").click()
        await expect(visitor.cell("c2")).to_have_accessible_name("c2, empty")
        await visitor.page.locator("[data-piece=b3]").wait_for()
        for label in ("Resign", "Play on", "Resign", "Yes, resign"):
            await visitor.button(label).click()
        await expect(status(visitor)).to_contain_text("won. You resigned.")

        await visitor.page.evaluate(
            "document.cookie = 'user=wei'; const game = document.querySelector('t3hex-game');"
            "game.replaceWith(game.cloneNode())"
        )
        await expect(status(visitor)).to_contain_text(re.compile(r"won\. José( #\w+)? resigned\."))


async def test_the_elements_abort_is_no_resignation_and_its_move_outlives_a_reload(site, backend, visit):
    first, second = await backend.sign_in("other"), await backend.sign_in("jose")
    game_id = (await backend.create(first, second))["gameId"]
    await as_player(site, first, "Game.MakeMove", gameId=game_id, ply=1, move="c2")
    visitor, held, losing = await visit(backend.url), asyncio.Queue(), ["resign"]

    def intercept(browser_end):
        server_end = browser_end.connect_to_server()
        browser_end.on_message(
            lambda text: (
                held.put_nowait((server_end, text))
                if {*losing} & {*json.loads(text)}
                else server_end.send(text)
            )
        )

    async def show():
        await visitor.page.goto("/be/jose")
        await visitor.page.locator("t3hex-game").evaluate(
            "(game, id) => game.setAttribute('game-id', id)", game_id
        )

    await visitor.page.route_web_socket(re.compile("/Play"), intercept)
    async with loading_from(site, visitor), backend.running():
        await show()
        for label in ("Resign", "Yes, abort"):
            await visitor.button(label).click()
        await expect(status(visitor)).to_have_text("Aborting…")
        server_end, abort = await held.get()
        for name, ply, move in (
            ("jose", 2, "swap"),
            ("other", 3, "a1"),
        ):  # The first tokens may have expired.
            await as_player(
                site, await backend.sign_in(name), "Game.MakeMove", gameId=game_id, ply=ply, move=move
            )
        await visitor.page.locator("[data-piece=a1]").wait_for()
        losing[:] = ["move"]
        server_end.send(abort)
        await expect(status(visitor)).to_contain_text("can no longer be aborted")

        await visitor.cell("e5").click()
        await held.get()
        losing.clear()
        await show()
        await visitor.page.locator("[data-piece=e5]").wait_for()


async def test_the_manuals_node_program_plays_through_lost_connections_and_expiring_tokens(
    site, backend, example
):
    [program] = re.findall(r"```js\n(import \{ Client.*?)```", MANUAL, re.DOTALL)
    slowed = program.replace(
        "await client.move(", "await new Promise((done) => setTimeout(done, 500)), await client.move("
    )
    (example / "play.js").write_text(slowed)
    async with (
        relay_to(site.web_url) as relay,
        started(example, "node", "play.js", HEX_URL=relay.url, HEX_SITE_KEY=backend.key) as process,
    ):
        in_play = (
            "SELECT FROM game.events JOIN game.site_games USING (game_id) WHERE number = 4 AND site = $1"
        )
        await eventually(lambda: site.sql(in_play, backend.name))
        relay.cut()
        out = (await asyncio.wait_for(process.communicate(), 120))[0].decode()
    assert (process.returncode, out.count("END_REASON_CHAIN")) == (0, 2), out


async def test_the_installed_package_has_types(example):
    (example / "typed.ts").write_text(
        """import { Client, type Game } from "t3hex";
        import "t3hex/element";
        const client = new Client({ server: "https://hex.example" });
        export const game: Game = await client.seek({ size: 6 });
        document.createElement("t3hex-game").client = client;
        // @ts-expect-error
        await client.call("GameService/GetGame", { gameID: "" });"""
    )
    await output_of(
        example, HERE / "node_modules/.bin/tsc", "--noEmit", "--strict", "--module", "nodenext", "typed.ts"
    )


async def test_the_page_signs_in_at_a_real_issuer_and_registration_is_closed(site, ports, visit):
    with refused("REGISTRATION_DISABLED"):
        await call(site.address, "", "Account.Register", name="Mallory", password="long enough")
    visitor = await visit()
    page, issuer = visitor.page, f"127.0.0.1:{ports['issuer']}"
    async with serving(HERE, "issuer.js", ports["issuer"], f"{site.web_url}/account", ready="ready"):
        await page.goto("/account?state=forged&code=theirs")
        await expect(page.get_by_text("was not begun in this tab")).to_be_visible()
        await page.goto("/games?kind=zen")
        await page.get_by_role("main").get_by_role("link", name="Sign in").click()
        await visitor.button(f"Sign in with {issuer}").wait_for()
        await expect(page.get_by_role("form", name="Register")).to_have_count(0)
        await visitor.button(f"Sign in with {issuer}").click()
        await page.locator("[name=login]").fill("Émilie")
        await page.locator("[name=password]").fill("anything")
        await visitor.button("Sign-in").click()
        await visitor.button("Continue").click()
        await expect(page).to_have_url(f"{site.web_url}/games?kind=zen")
        await page.get_by_role("link", name="Émilie").click()
        await visitor.button("Change name").wait_for()
    assert "code=" not in page.url
    visitor.errors[:] = [each for each in visitor.errors if issuer not in each]
    visitor.forgive("403|404")  # Nobody may be a guest, and the issuer has no icon.
