"""Every export, from a saved layout or home, through Python and through the command line."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from panoplan.benchmark.drawn_home import drawn_home
from panoplan.benchmark.inputs import large_room
from panoplan.benchmark.measuring import LARGE, Bench, Row, warm_seconds
from panoplan.errors import ExportError
from panoplan.exports.exporters import FORMATS, check_installed
from panoplan.inference.predictor import Predictor
from panoplan.layout.home import Home
from panoplan.layout.layout import Layout


def _export(kind: type[Layout | Home], saved: Path, target: Path) -> None:
    kind.load(saved).save(target)


def export_rows(bench: Bench) -> Iterator[Row]:
    predictor = Predictor(bench.models[0])
    large = replace(predictor.predict(bench.photo(LARGE)), room=large_room())
    saved = {
        "small": predictor.predict(bench.photo()).save(bench.out() / "room.json"),
        "large": large.save(bench.out() / "hall.json"),
    }
    yield from _rows(bench, Layout, saved, FORMATS)


def home_export_rows(bench: Bench) -> Iterator[Row]:
    saved = {}
    for count in (10, 100):
        home = drawn_home(sorted(bench.folder(count).glob("*.jpg")))
        saved[f"{count} photos"] = home.save(bench.out() / "home.json")
    yield from _rows(bench, Home, saved, [name for name in FORMATS if FORMATS[name].writer])


def _rows(
    bench: Bench, kind: type[Layout | Home], saved: dict[str, Path], formats: Iterable[str]
) -> Iterator[Row]:
    for format in formats:
        try:
            check_installed([format])
        except ExportError as error:
            yield Row(format, None, note=error.message)
            continue
        for size, path in saved.items():
            seconds = warm_seconds(
                partial(_export, kind, path, bench.out() / f"export.{format}") for _ in range(3)
            )
            yield bench.row(f"{format}, {size}: Python", seconds)
            seconds = bench.cold_seconds("export", path, "--format", format, repeats=1)
            yield bench.row(f"{format}, {size}: command", seconds)
