from contextlib import AsyncExitStack

import pytest

from tests.browser.relay import relay_to
from tests.browser.visitors import Visitor, chromium, firefox
from tests.support.stacks import steady_platform


@pytest.fixture(scope="module")
async def site(servers):
    """One replica of each service, so that a restart is an outage, and a move limit that no test reaches."""
    async with steady_platform(servers, replicas=1, analysis_seconds=0.1) as running:
        yield running


@pytest.fixture(scope="module")
async def browsers():
    """Launches each browser when a test first wants it."""
    running = {}
    async with AsyncExitStack() as held:

        async def launched(engine):
            if engine not in running:
                running[engine] = await held.enter_async_context(
                    {"chromium": chromium, "firefox": firefox}[engine]()
                )
            return running[engine]

        yield launched


@pytest.fixture
def engine():
    """A test runs in Firefox too by parametrizing this."""
    return "chromium"


@pytest.fixture
async def browser(browsers, engine):
    return await browsers(engine)


@pytest.fixture
async def relay(site):
    async with relay_to(site.web_url) as running:
        yield running


@pytest.fixture
async def visit(browser, site):
    """Opens a new browser profile. The test fails if any of its tabs logs an error or loads from elsewhere."""
    visitors = []

    async def arrive(url=site.web_url, **device):
        visitors.append(await Visitor.arrive(browser, url, **device))
        return visitors[-1]

    yield arrive
    for visitor in visitors:
        await visitor.page.context.close()
        visitor.forgive("429|503")  # A server on a busy machine sheds calls, and the page sends them again.
    assert [error for visitor in visitors for error in visitor.errors] == []
