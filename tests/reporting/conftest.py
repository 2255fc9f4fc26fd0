"""Chromium and Firefox, each launched once, and the pages that they visit."""

import shutil

import duckdb
import pytest

from tests.reporting import pages
from tests.support import missing

# Playwright turns off telemetry, updates and background requests in both. Firefox has a few more.
_QUIET = {
    "browser.download.alwaysOpenPanel": False,  # It would take the focus.
    "browser.region.update.enabled": False,
    "browser.region.network.url": "",
    "dom.push.connection.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.dns.disabled": True,
    "toolkit.telemetry.unified": False,
}
DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 390, "height": 800}


@pytest.fixture(scope="module")
def playwright():
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        missing("needs playwright")
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="module", params=["chromium", "firefox-esr"])
def tab(request, playwright):
    """One tab, and a list of its requests, dialogs and console messages."""
    program = shutil.which(request.param)
    if not program:
        missing(f"needs a browser: apt-get install {request.param}")
    if request.param == "chromium":
        browser = playwright.chromium.launch(executable_path=program)
    else:  # This channel drives an ordinary Firefox, by WebDriver BiDi.
        browser = playwright.firefox.launch(
            channel="moz-firefox", executable_path=program, firefox_user_prefs=_QUIET
        )
    page, complaints = browser.new_page(has_touch=request.param == "chromium"), []
    page.set_default_timeout(20_000)
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
    local = ("file:", "data:", "blob:")
    page.on("request", lambda asked: asked.url.startswith(local) or complaints.append(asked.url))
    yield page, complaints
    browser.close()


@pytest.fixture(scope="module")
def site(tmp_path_factory, demo_run):
    folder = tmp_path_factory.mktemp("site")
    shutil.copy(demo_run[1] / "demo-report.html", folder / "shop.html")
    with duckdb.connect(shutil.copy(demo_run[1] / "demo.duckdb", folder)) as con:
        yield pages.Site(con, folder)


@pytest.fixture
def visit(tab, site):
    """Opens a page at a selection. Any request, dialog or console message fails the test."""
    page, complaints = tab
    complaints.clear()

    def open_page(name, selection="", size=DESKTOP):
        page.set_viewport_size(size)
        address = site.page(name).as_uri()
        if page.url.partition("#")[0] == address:  # Loading is the slow part.
            page.evaluate("selection => { location.hash = selection; scrollTo(0, 0) }", selection)
        else:
            page.goto(f"{address}#{selection}")
        page.wait_for_selector("nav")
        return pages.settled(page)

    yield open_page
    assert complaints == []
