"""`site` is a client without a browser. A test that takes `page` or `new_page` is marked `full` for it."""

from contextlib import ExitStack

import httpx
import pytest

from devtools.programs import program
from tests.support.sessions import session_cookie
from tests.web.browsing import WIDE, watch

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


def pytest_itemcollected(item):
    if "browser" in item.fixturenames:
        item.add_marker(pytest.mark.full)


@pytest.fixture
def site(product):
    headers = {"Authorization": f"Bearer {product.key}", "Accept": "text/html"}
    with httpx.Client(base_url=product.url, headers=headers, follow_redirects=True, timeout=60) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    """For one module, since Playwright's event loop forbids `asyncio.run` while it is open."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=_QUIET)


@pytest.fixture
def new_page(browser, product):
    """Opens a browser of its own, signed in with a key: by default the administrator's."""
    faults = []
    with ExitStack() as cleanup:

        def open_page(key=None, signed_in=True):
            context = browser.new_context(base_url=product.url, viewport=WIDE, reduced_motion="reduce")
            if signed_in:
                [(name, value)] = session_cookie(product.url, key=key or product.key).items()
                flags = {"httpOnly": True, "sameSite": "Lax"}
                context.add_cookies([{"name": name, "value": value, "url": product.url, **flags}])
            page = cleanup.enter_context(context).new_page()
            watch(page, product.url, faults)
            return page

        yield open_page
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()
