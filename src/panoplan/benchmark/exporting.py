"""Every export, from a saved layout, through Python and through the command line."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from panoplan.benchmark.inputs import large_room
from panoplan.benchmark.measuring import LARGE, Bench, Row, warm_seconds
from panoplan.errors import ExportError
from panoplan.exports.exporters import FORMATS, check_installed
from panoplan.inference.predictor import Predictor
from panoplan.layout.layout import Layout


def _export(saved: Path, target: Path) -> None:
    Layout.load(saved).save(target)


def export_rows(bench: Bench) -> Iterator[Row]:
    predictor = Predictor(bench.models[0])
    large = replace(predictor.predict(bench.photo(LARGE)), room=large_room())
    saved = {
        "small": predictor.predict(bench.photo()).save(bench.out() / "room.json"),
        "large": large.save(bench.out() / "hall.json"),
    }
    for format in FORMATS:
        try:
            check_installed([format])
        except ExportError as error:
            yield Row(format, None, note=error.message)
            continue
        for size, path in saved.items():
            seconds = warm_seconds([partial(_export, path, bench.out() / f"room.{format}")] * 3)
            yield bench.row(f"{format}, {size}: Python", seconds)
            seconds = bench.cold_seconds("export", path, "--format", format, repeats=1)
            yield bench.row(f"{format}, {size}: command", seconds)
