"""Someone at a browser, and what they do with the page."""

import asyncio
import json
import re
import shutil
from contextlib import asynccontextmanager
from pathlib import Path
from uuid import uuid4

from playwright.async_api import async_playwright, expect

from tests.support.stacks import eventually

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
PATIENCE_MS = 60_000
CUT_OFF = "ERR_CONNECTION|ERR_EMPTY_RESPONSE|ERR_INCOMPLETE_CHUNKED|ERR_INTERNET_DISCONNECTED|closed before"

_MOST_TABS = 40
_SIGN_IN = "t3hex.sign-in"
_STILL = {"reduced_motion": "reduce"}  # With no GPU, a spinner takes much of a core.
_STILL_PREFERENCES = {"ui.prefersReducedMotion": 1}  # Firefox cannot emulate media features.
# Firefox reports a socket that fails, and a rejection that the page's `unhandledrejection` listener has handled.
_HANDLED = re.compile("Firefox can.t establish|The connection to ws://|AbortError: |Refusal: ")
_AXE = Path(__file__).parent / "node_modules/axe-core/axe.min.js"
_BROWSERS = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
)  # The lightest first.
_OFFLINE_FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
# The tests reach their servers by IP address, so turning DNS off stops only Firefox's own background requests.
_OFFLINE_PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "network.trr.mode": 5}

expect.set_options(timeout=PATIENCE_MS)


@asynccontextmanager
async def chromium():
    program = next(filter(None, map(shutil.which, _BROWSERS)), None)
    assert program, "The browser tests need Chromium on the PATH."
    async with (
        async_playwright() as playwright,
        await playwright.chromium.launch(executable_path=program, args=_OFFLINE_FLAGS) as browser,
    ):
        yield browser


@asynccontextmanager
async def firefox():
    """An ordinary Firefox, driven by WebDriver BiDi. Playwright's default would need its own patched build."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "The browser tests need Firefox on the PATH."
    async with (
        async_playwright() as playwright,
        await playwright.firefox.launch(
            channel="moz-firefox",
            executable_path=program,
            firefox_user_prefs=_OFFLINE_PREFERENCES | _STILL_PREFERENCES,
        ) as browser,
    ):
        yield browser


class SocketLog:
    """What one WebSocket has carried. Its heartbeats are only counted."""

    def __init__(self, socket):
        self.sent, self.answers, self.heartbeats = [], [], 0
        socket.on("framesent", self._on_sent)
        socket.on("framereceived", self._on_received)

    def commands(self, name):
        return [frame[name] for frame in self.sent if name in frame]

    def _on_sent(self, text):
        if "heartbeat" not in (frame := json.loads(text)):
            self.sent.append(frame)

    def _on_received(self, text):
        for answer in json.loads(text)["answers"]:
            if "heartbeat" in answer:
                self.heartbeats += 1
            else:
                self.answers.append(answer)


class Visitor:
    """One tab. `errors` is shared by the tabs of a browser profile."""

    def __init__(self, page, errors):
        self.page, self.errors = page, errors
        self.sockets, self.requests = [], []
        page.on("websocket", lambda socket: self.sockets.append(SocketLog(socket)))
        page.on("request", lambda request: self.requests.append(request.url))

    @classmethod
    async def arrive(cls, browser, url, **device):
        in_firefox, errors = browser.browser_type.name == "firefox", []
        context = await browser.new_context(
            base_url=url, **({} if in_firefox else _STILL), **(device or DESKTOP)
        )

        def note_error(raised):
            text = str(raised.error.stack or raised.error)
            if not (in_firefox and _HANDLED.match(text)):
                errors.append(text)

        context.set_default_timeout(PATIENCE_MS)
        context.on("console", lambda message: message.type == "error" and errors.append(message.text))
        context.on("weberror", note_error)
        context.on(
            "request", lambda request: request.url.startswith(url) or errors.append(f"loaded {request.url}")
        )
        return cls(await context.new_page(), errors)

    async def new_tab(self, path):
        tab = Visitor(await self.page.context.new_page(), self.errors)
        await tab.page.goto(path)
        return tab

    async def adopt(self, tokens):
        """Starts out signed in, so that a test can set a game up without going through the screens."""
        sign_in = json.dumps({"tokens": tokens, "requestId": str(uuid4()), "renewAt": 0, "goodUntil": 0})
        await self.page.context.add_init_script(
            f"if (location.host) localStorage['{_SIGN_IN}'] ??= JSON.stringify({sign_in})"
        )

    async def age_sign_in(self, *times):
        """Puts `renewAt` or `goodUntil` in the past. Returns the access token as it was."""
        return await self.page.evaluate(
            """([key, past]) => {
                const signIn = JSON.parse(localStorage[key]);
                localStorage[key] = JSON.stringify({ ...signIn, ...past });
                return signIn.tokens.accessToken;
            }""",
            [_SIGN_IN, dict.fromkeys(times, 0)],
        )

    async def await_heartbeats(self, count):
        socket = (await eventually(lambda: self.sockets))[-1]
        wanted = socket.heartbeats + count
        await eventually(lambda: socket.heartbeats >= wanted)

    async def set_hidden(self, hidden):
        """A headless browser shows every tab, so the page is only told."""
        await self.page.evaluate(
            """(value) => {
                Object.defineProperty(document, "hidden", { value, configurable: true });
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )

    @asynccontextmanager
    async def asleep(self):
        """No script runs, as on a phone whose screen is off."""
        session = await self.page.context.new_cdp_session(self.page)
        await session.send("Debugger.enable")
        paused = asyncio.Event()
        session.on("Debugger.paused", lambda _: paused.set())
        await session.send("Debugger.pause")
        await paused.wait()
        yield
        await session.detach()

    def forgive(self, pattern):
        """Chromium itself logs each request or socket that fails or is refused."""
        logged = re.compile(f"^(Failed to load resource|WebSocket connection to).*({pattern})")
        self.errors[:] = [text for text in self.errors if not logged.search(text)]

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def cell(self, name):
        return self.page.locator(f".stage [data-cell={name}]")

    @property
    def headline(self):
        return self.page.locator(".status h1")

    @property
    def banner(self):
        return self.page.locator(".connection")

    @property
    def moves(self):
        return self.page.get_by_role("list", name="Moves").get_by_role("button")

    @property
    def pieces(self):
        return self.page.locator(".stage [data-piece]")

    @property
    def swap(self):
        return self.page.get_by_role("button", name="Swap to")

    @property
    def own_seat(self):
        return self.page.get_by_role("region", name="(you)")

    @property
    def toast(self):
        return self.page.locator(".toasts")

    @property
    def spoken(self):
        return self.page.get_by_role("log")

    @property
    def game_id(self):
        return re.search(r"/game/(\w+)", self.page.url)[1]

    async def choose(self, *labels):
        for label in labels:
            await self.page.get_by_role("radio", name=label).check()

    async def start(self, *labels, by="Play"):
        await self.page.goto("/")
        await self.choose(*labels)
        await self.button(by).click()

    async def side(self):
        return (await self.page.get_by_text("(you)").inner_text()).removesuffix(" (you)")

    async def await_turn(self):
        """Returns false if the game ends instead."""
        await self.page.locator(".stage.your-move, .status.over").wait_for()
        return await self.page.locator(".stage.your-move").is_visible()

    async def place(self, cell):
        assert await self.await_turn()
        await self.cell(cell).click(click_count=2)
        await self.page.locator(f".stage [data-piece={cell}]").wait_for()

    async def play_out(self):
        while await self.await_turn():
            await self.place(await self.page.locator(".stage .legal").first.get_attribute("data-cell"))

    async def resign(self, yes="Resign"):
        await self.button("Resign").click()
        await self.page.get_by_role("dialog").get_by_role("button", name=yes).click()

    async def fill_in(self, form, **values):
        form_element = self.page.get_by_role("form", name=form)
        for name, value in values.items():
            await form_element.locator(f"[name={name}]").fill(value)
        await form_element.get_by_role("button").click()

    async def tab_to(self, target):
        await target.wait_for()
        for _ in range(_MOST_TABS):
            if await target.evaluate("(element) => element === document.activeElement"):
                return
            await self.page.keyboard.press("Tab")
        raise AssertionError(f"The Tab key does not reach {target}.")

    async def require_accessible(self):
        """In light and dark, axe-core finds nothing serious, and nothing sticks out sideways. Only in Chromium."""
        if not await self.page.evaluate("'axe' in window"):
            # axe can reach no verdict on the contrast of text in a drawing, and takes seconds to say so.
            rules = [{"id": "color-contrast", "selector": ":not(svg *)"}]
            await self.page.evaluate(
                f"() => {{ {_AXE.read_text()}\naxe.configure({{ rules: {json.dumps(rules)} }}) }}"
            )
        for scheme, options in (("dark", {"runOnly": ["color-contrast"]}), ("light", {})):
            await self.page.emulate_media(color_scheme=scheme)
            results = await self.page.evaluate(
                "(options) => axe.run(options)", {"resultTypes": ["violations"], **options}
            )
            serious = [
                (scheme, violation["id"], node["html"], node["failureSummary"])
                for violation in results["violations"]
                for node in violation["nodes"]
                if violation["impact"] in ("serious", "critical")
            ]
            assert serious == []
        assert (
            await self.page.evaluate("document.documentElement.scrollWidth")
            <= self.page.viewport_size["width"]
        )
