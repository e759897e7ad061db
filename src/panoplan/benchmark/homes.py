"""Joining whole homes, in CPU seconds, against `predict` and against COLMAP's poses."""

import shutil
import time
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

import psutil

from panoplan.benchmark.measuring import SMALL, Bench, Row, run_command, timed
from panoplan.inference.batch_options import BatchOptions
from panoplan.joining.job import HomeJob
from panoplan.joining.joiner import join
from panoplan.synthetic.homes import HomeSettings
from panoplan.synthetic.writing import write_homes

_SEED = 2027
_CPU = "CPU s"


def _shoot(bench: Bench, photos: int) -> Path:
    """A folder of one rendered home's photos, without their labels."""
    folder = bench.scratch / f"home-of-{photos}"
    if not folder.exists():
        labelled, storeys = bench.out(), 1 if photos <= 50 else None
        write_homes(labelled, 1, _SEED, HomeSettings(SMALL, "dense", storeys, photos))
        folder.mkdir()
        for photo in labelled.glob("*/*.jpg"):
            shutil.copy(photo, folder)
    return folder


def _fresh_copy(bench: Bench, photos: int) -> Path:
    """A folder that no run has seen, so that none of its work is found done."""
    return Path(shutil.copytree(_shoot(bench, photos), bench.out()))


def _cpu_seconds(*arguments: object) -> float:
    """Of a command, with its start. Windows and macOS don't report this, and give 0."""
    before = psutil.Process().cpu_times()
    run_command(*arguments)
    after = psutil.Process().cpu_times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


def _colmap_seconds(photos: Path, scratch: Path) -> float:
    """Poses alone, with the settings that suit it best indoors."""
    import pycolmap

    scratch.mkdir()
    database, started = scratch / "photos.db", time.process_time()
    pycolmap.logging.minloglevel = 2
    extraction = pycolmap.FeatureExtractionOptions()
    extraction.sift.upright, extraction.sift.peak_threshold = True, 0.002
    reader = pycolmap.ImageReaderOptions(camera_model="EQUIRECTANGULAR")
    pycolmap.extract_features(
        database, photos, reader_options=reader, extraction_options=extraction
    )
    pycolmap.match_exhaustive(database)
    pycolmap.global_mapping(database, photos, scratch)
    return time.process_time() - started


def home_rows(bench: Bench) -> Iterator[Row]:
    count, out = 25, bench.out()
    photos = _fresh_copy(bench, count)
    joining = _cpu_seconds("home", photos, "-o", out)
    predicting = _cpu_seconds("predict", _fresh_copy(bench, count), "-o", bench.out())
    if not predicting:
        yield Row("CPU time", None, note="this system does not report a command's CPU time")
        return
    yield Row(f"panoplan home, {count} photos, each", joining / count, _CPU)
    yield Row("panoplan predict on the same, each", predicting / count, _CPU)
    yield Row("home against predict", joining / predicting, "×", 4)
    again = _cpu_seconds("home", photos, "-o", out)
    yield Row("Running home again, against the first time", again / joining, "×")
    if find_spec("pycolmap"):
        colmap = _colmap_seconds(_shoot(bench, count), bench.out())
        yield Row("COLMAP's poses for the same, each", colmap / count, _CPU)
        yield Row("home against COLMAP", joining / colmap, "×", 0.5)
    else:
        yield Row("home against COLMAP", None, note="it needs `pip install pycolmap`")
    seconds = timed(lambda: join(_shoot(bench, count)))
    yield bench.row(f"panoplan.join, {count} photos, each", seconds / count)


def home_output_rows(bench: Bench, counts: Sequence[int] = (10, 100)) -> Iterator[Row]:
    """Joining counts from the photos. Each set of outputs is written to a folder that lacks it."""
    for count in counts:
        photos, started = _fresh_copy(bench, count), time.process_time()
        job = HomeJob(photos, bench.out(), BatchOptions("json,svg"))
        list(job.predict())
        home, joined = job.join(), time.process_time()
        job.save(home)
        saved = time.process_time()
        for format in ("pdf", "html"):
            home.save(job.path.with_suffix(f".{format}"))
        delivered, joining = time.process_time(), joined - started
        yield Row(f"Joining {count} photos", joining, _CPU)
        yield Row("Its default outputs, against that", (saved - joined) / joining, "×", 0.33)
        yield Row("Those, the PDF and the tour", (delivered - joined) / joining, "×")


def large_home_rows(bench: Bench) -> Iterator[Row]:
    each = {}
    for count in (25, 250):
        usage = run_command("home", _fresh_copy(bench, count), "-o", bench.out(), watch_memory=True)
        each[count] = usage.seconds / count
        yield bench.row(f"panoplan home, {count} photos, each", each[count])
        yield Row(f"panoplan home, {count} photos, peak memory", usage.peak_megabytes, "MB", 1500)
    yield Row("Time for each photo, 250 against 25", each[250] / each[25], "×", 1.5)
