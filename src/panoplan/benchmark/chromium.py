"""Drives the editor in Chromium, for the benchmark and the tests."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from panoplan.errors import PanoplanError

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Page

_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--enable-unsafe-swiftshader",  # WebGL where there is no graphics card.
]


@contextmanager
def headless_chromium() -> Iterator["Browser"]:
    """The program that PANOPLAN_CHROMIUM names, or else `chromium` on PATH."""
    program = os.environ.get("PANOPLAN_CHROMIUM") or shutil.which("chromium")
    needs = (
        "this needs Playwright (pip install playwright) and chromium on PATH or PANOPLAN_CHROMIUM"
    )
    try:
        from playwright.sync_api import sync_playwright
    except ModuleNotFoundError as cause:
        raise PanoplanError("no_browser", needs) from cause
    if program is None:
        raise PanoplanError("no_browser", needs)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        try:
            yield browser
        finally:
            browser.close()


def drop_files(page: "Page", *files: Path) -> None:
    """As from a file manager: the browser reads the files from disk itself."""
    # Chromium ignores input until a page has been painted.
    page.evaluate(
        """new Promise((painted) =>
            new PerformanceObserver(painted).observe({ type: "paint", buffered: true }))"""
    )
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(file.resolve()) for file in files], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 400, "y": 300, "data": data})


def wait_until_drawn(page: "Page") -> None:
    """Until the current room and its photo are on the screen."""
    page.wait_for_selector('body[data-drawn]:not([data-drawn=""])')
