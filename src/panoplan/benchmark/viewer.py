"""The editor's figures, taken in a real browser against a real `panoplan view`."""

import math
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np
import psutil

from panoplan.benchmark.chromium import drop_files, headless_chromium, wait_until_drawn
from panoplan.benchmark.drawn_home import drawn_home
from panoplan.benchmark.measuring import LARGE, Bench, Row
from panoplan.errors import PanoplanError
from panoplan.geometry.frame import Array

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Page

REPEATS = 3
DRAG_EVENTS = 60
_FRAME_MILLISECONDS = 34

_DROP = "Dropped 6720×3360 photo to drawn room, against a cold predict"
_DRAG = "Script per drag event"
_DRAG_IN_ALL = "The same with the request, layout and painting"
_OPEN = "Opening 1,000 photos, against 10"


def viewer_rows(bench: Bench) -> Iterator[Row]:
    model, photo = bench.models[0], bench.photo(LARGE)
    with ExitStack() as stack:
        try:
            browser = stack.enter_context(headless_chromium())
        except PanoplanError as error:
            yield from (Row(name, None, "", note=error.message) for name in (_DROP, _DRAG, _OPEN))
            return
        cold = bench.cold_seconds("predict", photo, "--model", model)
        drop = median(drop_seconds(browser, photo, bench.out(), model) for _ in range(REPEATS))
        yield Row(_DROP, drop / cold, "times", 2, drop)
        script, everything, answer = drag_milliseconds(browser, photo, bench.out(), model)
        yield Row(_DRAG, script, "ms", 8)
        yield Row(_DRAG_IN_ALL, everything, "ms")
        few, many = (
            median(open_seconds(browser, folder, bench.out(), model) for _ in range(REPEATS))
            for folder in (bench.folder(10), bench.folder(1000))
        )
        yield Row(_OPEN, many / few, "times", 1.5, many)
        for count in (10, 100):
            yield from _home_rows(bench, browser, count, few, everything + answer)


def _home_rows(
    bench: Bench, browser: "Browser", count: int, folder_seconds: float, room_drag: float
) -> Iterator[Row]:
    model, home = bench.models[0], bench.out() / "home.json"
    drawn_home(sorted(bench.folder(count).iterdir())).save(home)
    opening = median(open_seconds(browser, home, bench.out(), model) for _ in range(REPEATS))
    name = f"Opening a home of {count} photos, against a folder of 10"
    yield Row(name, opening / folder_seconds, "times", 1.5, opening)
    _, everything, answer = drag_milliseconds(browser, home, bench.out(), model)
    name = f"A step of a drag in a home of {count} photos, against one in a lone room"
    yield Row(name, (everything + answer) / room_drag, "times", 1, (everything + answer) / 1000)


def drop_seconds(browser: "Browser", photo: Path, out: Path, model: str) -> float:
    """From a drop on the empty page of a server that has just started, to all three views."""
    with _editor(browser, out, model) as page:
        page.wait_for_selector("#welcome")
        started = perf_counter()
        drop_files(page, photo)
        wait_until_drawn(page)
        return perf_counter() - started


def open_seconds(browser: "Browser", path: Path, out: Path, model: str) -> float:
    """From the start of the process to the first room of a folder or a home."""
    started = perf_counter()
    with _editor(browser, out, model, path) as page:
        wait_until_drawn(page)
        return perf_counter() - started


def drag_milliseconds(
    browser: "Browser", path: Path, out: Path, model: str, events: int = DRAG_EVENTS
) -> tuple[float, float, float]:
    """For each move of a corner: CPU time in script, and in Chromium's whole main thread; and
    the wait for Python's answer.

    Every move is answered and drawn before the next, so that none is skipped.
    """
    with _editor(browser, out, model, path) as page:
        wait_until_drawn(page)
        page.wait_for_selector("body:not(.texturing)")
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def spent() -> Array:
            metrics = session.send("Performance.getMetrics")["metrics"]
            seconds = {each["name"]: each["value"] for each in metrics}
            return np.array([seconds["ScriptDuration"], seconds["TaskDuration"]])

        knobs = page.locator('#photo [data-part="corner"][data-side="floor"]:not(.behind)')
        box = knobs.last.bounding_box()
        assert box is not None
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.move(x, y)
        page.mouse.down()
        before, waits = spent(), []
        for step in range(events):
            with page.expect_response("**/preview?*") as answered:
                page.mouse.move(x + 5 * math.cos(step / 3), y + 5 * math.sin(step / 3))
            page.wait_for_timeout(_FRAME_MILLISECONDS)
            waits.append(answered.value.request.timing["responseStart"])
        script, everything = ((spent() - before) / events * 1000).tolist()
        return script, everything, median(waits)


@contextmanager
def _editor(browser: "Browser", out: Path, model: str, *paths: Path) -> Iterator["Page"]:
    options = ["--no-browser", "--model", model, "-o", out]
    command = [sys.executable, "-m", "panoplan", "view", *map(str, [*paths, *options])]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            with browser.new_page(viewport={"width": 1280, "height": 720}) as page:
                url = server.stdout.readline().rpartition(" ")[2].strip()
                if not url.startswith("http://"):
                    raise PanoplanError("command_failed", "panoplan view did not start")
                page.goto(url)
                yield page
        finally:
            for process in [*server.children(), server]:  # On Windows, python is a launcher.
                process.kill()
