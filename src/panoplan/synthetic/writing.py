"""Datasets of rendered rooms and homes: a JPEG and a layout file for each photo."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import cv2

from panoplan.errors import DatasetError, SettingsError
from panoplan.geometry.frame import Array, PhotoFrame
from panoplan.layout.home import Home
from panoplan.layout.home_file import HOME_FILE, home_bytes
from panoplan.layout.layout import Layout, PhotoReference
from panoplan.layout.layout_file import write_layout
from panoplan.synthetic.generate import RENDERER_VERSION, RenderedRoom, SynthSettings, render_room
from panoplan.synthetic.homes import TRUE_SCALE, HomeSettings, Shot, build_home
from panoplan.system.files import StrPath, read_json, write_atomic

MAX_COUNT = 1_000_000
MANIFEST = ".synth.json"
"""Hidden, because every other .json in a dataset is a label."""


Progress = Callable[[int, int], None]

_RENDERED = re.compile(r"room-.*\.(jpg|json)|home--?\d+-\d+")
_JPEG_QUALITY = 90
_CHUNKS = 5000
"""Each is a task that waits in memory, so there are never many more than this."""


def room_name(seed: int, index: int) -> str:
    return f"room-{seed}-{index:06d}"


def home_name(seed: int, index: int) -> str:
    return f"home-{seed}-{index:06d}"


def write_rooms(
    folder: StrPath,
    count: int,
    seed: int,
    settings: SynthSettings,
    workers: int = 1,
    progress: Progress | None = None,
) -> int:
    """Render whichever of the first `count` rooms the folder lacks, and return how many that was.

    No label is ever replaced. `progress` is called with the rooms done and `count`.
    """
    folder = _claim_folder(folder, count, seed, settings, workers)
    present = {path.name for path in folder.iterdir()}
    missing = [
        index
        for index in range(count)
        if not {f"{room_name(seed, index)}.{suffix}" for suffix in ("jpg", "json")} <= present
    ]
    return _run(partial(_write_room, folder, seed, settings), missing, count, workers, progress)


def write_homes(
    folder: StrPath,
    count: int,
    seed: int,
    settings: HomeSettings,
    workers: int = 1,
    progress: Progress | None = None,
) -> int:
    """As `write_rooms`, with a folder for each home: its photos, their labels and its true plan."""
    folder = _claim_folder(folder, count, seed, settings, workers)
    missing = [index for index in range(count) if not _is_whole(folder / home_name(seed, index))]
    return _run(partial(_write_home, folder, seed, settings), missing, count, workers, progress)


def _is_whole(home: Path) -> bool:
    """The plan is written last, and names every photo."""
    if not (home / HOME_FILE).exists():
        return False
    truth, present = Home.load(home / HOME_FILE), {path.name for path in home.iterdir()}
    names = [photo.name for photo in truth.photos] + [photo.name for photo in truth.left_out]
    return {f"{name}.{suffix}" for name in names for suffix in ("jpg", "json")} <= present


def _run(
    job: Callable[[int], None],
    missing: list[int],
    count: int,
    workers: int,
    progress: Progress | None,
) -> int:
    report = progress or (lambda done, total: None)
    kept = count - len(missing)
    report(kept, count)
    for done, _ in enumerate(_in_processes(job, missing, workers), kept + 1):
        report(done, count)
    return len(missing)


def _in_processes(job: Callable[[int], None], indices: list[int], workers: int) -> Iterator[None]:
    # The first room compiles the kernels, which the workers then find in Numba's cache.
    alone = 1 if workers > 1 else len(indices)
    yield from map(job, indices[:alone])
    if rest := indices[alone:]:
        pool = ProcessPoolExecutor(min(workers, len(rest)), get_context("spawn"), _one_thread)
        try:
            yield from pool.map(job, rest, chunksize=1 + len(rest) // _CHUNKS)
        finally:
            pool.shutdown(cancel_futures=True)


def _one_thread() -> None:
    cv2.setNumThreads(1)


def _claim_folder(
    given: StrPath, count: int, seed: int, settings: SynthSettings | HomeSettings, workers: int
) -> Path:
    """Record the settings in the folder, or check those recorded."""
    if not 1 <= count <= MAX_COUNT:
        raise SettingsError("bad_synth_setting", f"the count must be from 1 to {MAX_COUNT:,}")
    if workers < 1:
        raise SettingsError("bad_synth_setting", "there must be at least one worker")
    folder = Path(given).absolute()
    wanted = {"renderer": RENDERER_VERSION, "seed": seed, **asdict(settings)}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        present = {path.name for path in folder.iterdir()}
    except OSError as cause:
        raise DatasetError(
            "bad_folder", f"can't be used as a folder ({cause.strerror})", folder
        ) from cause
    if MANIFEST in present:
        found = read_json(folder / MANIFEST, 10_000, DatasetError)
        found = found if isinstance(found, dict) else {}
        if found.get("renderer") != RENDERER_VERSION or ("shoot" in found) != ("shoot" in wanted):
            held = "homes" if "shoot" in found else "lone rooms"
            message = f"it holds {held} from renderer {found.get('renderer')}; use another folder"
            raise DatasetError("mixed_settings", message, folder)
        if changes := [
            f"{k} {found.get(k)} (not {v})" for k, v in wanted.items() if found.get(k) != v
        ]:
            raise DatasetError(
                "mixed_settings",
                f"its rooms were rendered with {', '.join(changes)}; use those or another folder",
                folder,
            )
    elif any(_RENDERED.fullmatch(name) for name in present):
        raise DatasetError(
            "mixed_settings",
            f"holds rooms but no {MANIFEST} to say how they were made; use another folder",
            folder,
        )
    else:
        write_atomic(folder / MANIFEST, json.dumps(wanted, indent=2).encode())
    return folder


def _write_room(folder: Path, seed: int, settings: SynthSettings, index: int) -> None:
    rendered = render_room(seed, index, settings)
    _write_photo(folder / f"{room_name(seed, index)}.jpg", rendered.image, rendered)


def _write_home(parent: Path, seed: int, settings: HomeSettings, index: int) -> None:
    home, folder = build_home(seed, index, settings), parent / home_name(seed, index)
    folder.mkdir(exist_ok=True)
    files = {
        shot.name: _write_photo(folder / f"{shot.name}.jpg", home.render(shot), shot)
        for shot in home.shots
    }
    if not (folder / HOME_FILE).exists():
        truth = home.truth()
        storeys = tuple(
            replace(
                storey,
                photos=tuple(replace(photo, photo=files[photo.name]) for photo in storey.photos),
            )
            for storey in truth.storeys
        )
        write_atomic(folder / HOME_FILE, home_bytes(replace(truth, storeys=storeys), folder))


def _write_photo(path: Path, image: Array, truth: RenderedRoom | Shot) -> PhotoReference:
    """Write a photo, and beside it its label, unless there is one."""
    bgr = cv2.cvtColor(image, cv2.COLOR_RGB2BGR)
    data = cv2.imencode(".jpg", bgr, (cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY))[1].tobytes()
    write_atomic(path, data)
    photo = PhotoReference(path, hashlib.sha256(data).hexdigest())
    if not (label := path.with_suffix(".json")).exists():
        frame = PhotoFrame.whole(image.shape[1], image.shape[0])
        layout = Layout(truth.room, TRUE_SCALE, frame, photo, tags=truth.tags, type=truth.type)
        write_layout(layout, label)
    return photo
