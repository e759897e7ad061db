"""The tour's size, and how soon its first picture shows in a real browser."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from panoplan.benchmark.chromium import headless_chromium, wait_until_drawn
from panoplan.benchmark.drawn_home import drawn_home
from panoplan.benchmark.measuring import LARGE, Bench, Row, timed
from panoplan.errors import PanoplanError

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Page

_REPEATS = 3
_PHONE = {"width": 390, "height": 760}


def tour_rows(bench: Bench) -> Iterator[Row]:
    seconds = {}
    try:
        with headless_chromium() as browser:
            for count in (10, 100):
                home = drawn_home(sorted(bench.folder(count).glob("*.jpg")))
                path = home.save(bench.out() / "home.html")
                seconds[count] = median(_first_picture(browser, path) for _ in range(_REPEATS))
                yield bench.row(f"First picture, {count} photos", seconds[count])
        yield Row("First picture, 100 photos against 10", seconds[100] / seconds[10], "times")
    except PanoplanError as error:
        yield Row("First picture", None, "", note=error.message)
    large = drawn_home([bench.photo(LARGE)] * 30)
    yield Row("The file, 30 photos of 6720×3360", len(large.to_bytes("html")) / 1e6, "MB", 25)


def _first_picture(browser: "Browser", path: Path) -> float:
    with browser.new_page(viewport=_PHONE) as page:  # type: ignore[arg-type]
        return timed(partial(_open, page, path))


def _open(page: "Page", path: Path) -> None:
    # The tour starts before the browser has read the whole file.
    page.goto(path.as_uri(), wait_until="commit")
    wait_until_drawn(page)
