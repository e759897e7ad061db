"""A dataset of rendered rooms: a JPEG and a layout file for each."""

import hashlib
import json
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import cv2

from panoplan.errors import DatasetError, SettingsError
from panoplan.geometry.frame import PhotoFrame
from panoplan.layout.layout import Layout, PhotoReference, Scale
from panoplan.layout.layout_file import write_layout
from panoplan.synthetic.generate import RENDERER_VERSION, SynthSettings, render_room
from panoplan.system.files import StrPath, read_json, write_atomic

MAX_COUNT = 1_000_000
MANIFEST = ".synth.json"
"""Hidden, because every other .json in a dataset is a label."""

_JPEG_QUALITY = 90
_CHUNK = 4


def room_name(seed: int, index: int) -> str:
    return f"room-{seed}-{index:06d}"


def write_rooms(
    folder: StrPath,
    count: int,
    seed: int,
    settings: SynthSettings,
    workers: int = 1,
    progress: Callable[[int, int], None] | None = None,
) -> int:
    """Render whichever of the first `count` rooms the folder lacks, and return how many that was.

    No label is ever replaced. `progress` is called with the rooms done and `count`.
    """
    if not 1 <= count <= MAX_COUNT:
        raise SettingsError("bad_synth_setting", f"the count must be from 1 to {MAX_COUNT:,}")
    if workers < 1:
        raise SettingsError("bad_synth_setting", "there must be at least one worker")
    folder = Path(folder).absolute()
    present = _claim_folder(folder, seed, settings)
    missing = [
        index
        for index in range(count)
        if not {f"{room_name(seed, index)}.{suffix}" for suffix in ("jpg", "json")} <= present
    ]
    report = progress or (lambda done, total: None)
    done = count - len(missing)
    report(done, count)
    for _ in _in_processes(partial(_write_room, folder, seed, settings), missing, workers):
        done += 1
        report(done, count)
    return len(missing)


def _in_processes(job: Callable[[int], None], indices: list[int], workers: int) -> Iterator[None]:
    # The first room compiles the kernels, which the workers then find in Numba's cache.
    alone = 1 if workers > 1 else len(indices)
    yield from map(job, indices[:alone])
    if rest := indices[alone:]:
        pool = ProcessPoolExecutor(min(workers, len(rest)), get_context("spawn"), _one_thread)
        try:
            yield from pool.map(job, rest, chunksize=_CHUNK)
        finally:
            pool.shutdown(cancel_futures=True)


def _one_thread() -> None:
    cv2.setNumThreads(1)


def _claim_folder(folder: Path, seed: int, settings: SynthSettings) -> set[str]:
    """Record the settings in the folder, or check those recorded. Returns its files' names."""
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
        if changes := [
            f"{k} {found.get(k)} (not {v})" for k, v in wanted.items() if found.get(k) != v
        ]:
            raise DatasetError(
                "mixed_settings",
                f"its rooms were rendered with {', '.join(changes)}; use those or another folder",
                folder,
            )
    elif any(name.startswith("room-") and name.endswith((".jpg", ".json")) for name in present):
        raise DatasetError(
            "mixed_settings",
            f"holds rooms but no {MANIFEST} to say how they were made; use another folder",
            folder,
        )
    else:
        write_atomic(folder / MANIFEST, json.dumps(wanted, indent=2).encode())
    return present


def _write_room(folder: Path, seed: int, settings: SynthSettings, index: int) -> None:
    rendered = render_room(seed, index, settings)
    photo = folder / f"{room_name(seed, index)}.jpg"
    bgr = cv2.cvtColor(rendered.image, cv2.COLOR_RGB2BGR)
    data = cv2.imencode(".jpg", bgr, (cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY))[1].tobytes()
    write_atomic(photo, data)
    if not (label := photo.with_suffix(".json")).exists():
        record = Layout(
            rendered.room,
            Scale("measured", "dataset"),
            PhotoFrame.whole(settings.width, settings.width // 2),
            PhotoReference(photo, hashlib.sha256(data).hexdigest()),
            tags=rendered.tags,
        )
        write_layout(record, label)
