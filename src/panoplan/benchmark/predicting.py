"""Prediction: one photo, a folder, a cold start and their memory."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from panoplan.benchmark.measuring import (
    HUGE,
    LARGE,
    SMALL,
    Bench,
    Row,
    run_command,
    timed,
    warm_seconds,
)
from panoplan.errors import PanoplanError
from panoplan.exports.exporters import DEFAULT_FORMATS
from panoplan.inference.batch import Batch
from panoplan.inference.batch_options import BatchOptions
from panoplan.inference.predictor import Predictor
from panoplan.inference.ray_session import ray_session
from panoplan.system.cpus import available_cpus

if TYPE_CHECKING:
    from panoplan.inference.ray_batch import RayBatch

LIMITS: dict[str, dict[int | str, float]] = {
    "fast": {SMALL: 3.0, LARGE: 4.0, "folder": 2.25, "cold": 16.0},
    "accurate": {SMALL: 9.0},
}
"""The built-in models' targets, in yardsticks."""
_PHOTOS_PER_CORE = 12
_OUTPUTS = {"layouts only": ("json",), "default outputs": DEFAULT_FORMATS}


def _size(width: int) -> str:
    return f"{width}×{width // 2} JPEG"


def _name(model: str) -> str:
    """A training run goes by its folder's name, since tables are published."""
    return Path(model).resolve().name


def _limit(model: str, measure: int | str) -> float | None:
    return LIMITS.get(model, {}).get(measure)


def photo_rows(bench: Bench) -> Iterator[Row]:
    if bench.horizonnet:
        yield bench.row("HorizonNet's network alone, warm", bench.horizonnet)
    for model in bench.models:
        predictor = Predictor(model)
        for width, variants in {SMALL: [*range(8), 0, 1], LARGE: [0, 1] * 3}.items():
            photos = [bench.photo(width, variant) for variant in variants]
            seconds = warm_seconds(partial(predictor.predict, photo) for photo in photos)
            measure = f"{_name(model)}: {_size(width)} to layout, warm"
            yield bench.row(measure, seconds, _limit(model, width), to_layout=width == SMALL)


def _finish(batch: "Batch | RayBatch") -> None:
    for outcome in batch.run():
        if outcome.status == "failed":
            raise PanoplanError("command_failed", outcome.message or "", outcome.photo.name)


def _cost_row(label: str, seconds_per_photo: float) -> Row:
    core_hours = seconds_per_photo * available_cpus() * 1e6 / 3600
    return Row(f"{label}: a million photos", core_hours, "core-hours")


def folder_rows(bench: Bench) -> Iterator[Row]:
    photos = _PHOTOS_PER_CORE * available_cpus()
    for model in bench.models:
        _finish(Batch(bench.photo(), bench.out(), model=model))  # Loads the exporters.
        for outputs, formats in _OUTPUTS.items():
            batch = Batch(bench.folder(photos), bench.out(), BatchOptions(formats), model=model)
            seconds = timed(partial(_finish, batch)) / photos
            label, to_layout = f"{_name(model)}, {outputs}", formats == ("json",)
            limit = _limit(model, "folder") if to_layout else None
            yield bench.row(f"{label}: per photo in a folder", seconds, limit, to_layout=to_layout)
            yield _cost_row(label, seconds)


def start_rows(bench: Bench) -> Iterator[Row]:
    seconds = median(run_command("--help").seconds for _ in range(5))
    yield bench.row("panoplan --help", seconds, 2.5)
    for model in bench.models:
        for width in (SMALL, LARGE):
            seconds = bench.cold_seconds("predict", bench.photo(width), "--model", model)
            limit = _limit(model, "cold") if width == SMALL else None
            yield bench.row(f"{_name(model)}: panoplan predict, {_size(width)}", seconds, limit)


def memory_rows(bench: Bench) -> Iterator[Row]:
    for model in bench.models:
        for width, limit in {SMALL: 600, HUGE: 1000}.items():
            arguments = "predict", bench.photo(width), "--model", model, "-o", bench.out()
            peak = run_command(*arguments, watch_memory=True).peak_megabytes
            yield Row(f"{_name(model)}: panoplan predict, {_size(width)}", peak, "MB", limit)


def long_rows(bench: Bench) -> Iterator[Row]:
    """Whether memory stays flat and time linear, through the command line."""
    model, usages = bench.models[0], {}
    for photos in (100, 1000):
        arguments = "predict", bench.folder(photos), "--model", model, "-o", bench.out()
        usage = usages[photos] = run_command(*arguments, watch_memory=True)
        label = f"{_name(model)}: panoplan predict, {photos:,} photos"
        yield bench.row(f"{label}, each", usage.seconds / photos)
        yield Row(f"{label}, peak memory", usage.peak_megabytes, "MB")
    few, many = usages.values()
    yield Row(
        "Memory, 1,000 photos against 100", many.peak_megabytes / few.peak_megabytes, "×", 1.2
    )
    yield Row("Time, 1,000 photos against 100", many.seconds / few.seconds, "×", 11)
    yield bench.row(
        "The 1,000 again, all done already, each", run_command(*arguments).seconds / 1000
    )


def ray_rows(bench: Bench) -> Iterator[Row]:
    model, photos = bench.models[0], 100 * available_cpus()
    with ray_session():
        from panoplan.inference.ray_batch import RayBatch

        _finish(RayBatch(bench.folder(4 * available_cpus()), bench.out(), model=model))
        for outputs, formats in _OUTPUTS.items():
            batch = RayBatch(bench.folder(photos), bench.out(), BatchOptions(formats), model=model)
            seconds = timed(partial(_finish, batch)) / photos
            label = f"{_name(model)}, {outputs}, on a local Ray cluster"
            yield bench.row(f"{label}: per photo", seconds, to_layout=formats == ("json",))
            yield _cost_row(label, seconds)
