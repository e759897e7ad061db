import pytest
from playwright.sync_api import expect

from panoplan.benchmark.chromium import headless_chromium, wait_until_drawn

# Drawing with no graphics card is most of a visit's cost, and few tests look at the pixels.
NO_WEBGL = "HTMLCanvasElement.prototype.getContext = () => null"
expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def browser():
    with headless_chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens a small window. A script error, or a request to anywhere else, fails the test.

    A test's first visit may give the options of its browser context, which later ones share.
    """
    faults, contexts = [], []

    def visit(url, drawn=True, webgl=False, **options):
        if not contexts:
            size = {"viewport": {"width": 1024, "height": 640}}
            contexts.append(browser.new_context(**size | options))
        page = contexts[0].new_page()
        home = ("blob:", "data:", url.partition("?")[0])
        page.on("pageerror", faults.append)
        page.on("request", lambda asked: asked.url.startswith(home) or faults.append(asked.url))
        if not webgl:
            page.add_init_script(NO_WEBGL)
        page.goto(url)
        if drawn:
            wait_until_drawn(page)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []
