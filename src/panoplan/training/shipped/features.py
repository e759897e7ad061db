"""Runs the frozen backbone once per training view, and keeps the result on disk as int8."""

import hashlib
import io
import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from panoplan.datasets.pixels import load_sample_photo
from panoplan.datasets.sample import Sample
from panoplan.geometry.frame import Array, yaw_rotation
from panoplan.geometry.room import Room
from panoplan.inference.backbone import PATCH, Backbone, BackboneSize
from panoplan.panorama.view import sample_view
from panoplan.system.files import write_atomic
from panoplan.training.rooms import RoomSplit
from panoplan.training.shipped.head import Reducer

CHUNK = 100
LEVELS_PER_DEVIATION = 24
YAW_NOISE = np.radians(0.4)
UNALIGNED_SHARE = 0.06
"""Of views that face no wall, as happens when a photo has too few lines."""
REDUCER_VIEWS = 100


@dataclass(frozen=True, eq=False)
class View:
    """One way of looking at a labelled room."""

    sample: Sample
    yaw: float
    mirrored: bool

    @classmethod
    def of(cls, sample: Sample, number: int = 0) -> "View":
        """The first eight numbers give the four walls, plain and mirrored."""
        random = np.random.default_rng([zlib.crc32(sample.name.encode()), number])
        yaw = number // 2 * np.pi / 2 - sample.room.direction + random.normal(0, YAW_NOISE)
        if random.random() < UNALIGNED_SHARE:
            yaw = random.uniform(-np.pi, np.pi)
        return cls(sample, float(yaw), mirrored=number % 2 == 1)

    @property
    def room(self) -> Room:
        turned = self.sample.room.turned(self.yaw)
        return turned.mirrored() if self.mirrored else turned

    def image(self, rows: int, columns: int) -> Array:
        rotation = yaw_rotation(self.yaw) @ self.sample.layout.frame.levelling
        pixels = load_sample_photo(self.sample).pixels
        image = sample_view(pixels, rotation, columns * PATCH, rows * PATCH)
        return np.ascontiguousarray(image[:, ::-1]) if self.mirrored else image


def training_views(rooms: RoomSplit, count: int) -> list[View]:
    """In the order of their names, so that a run on more rooms finds the features of fewer."""
    last = max(sample.name for sample in (*rooms.train, *rooms.validation))
    scenes = [sample for sample in rooms.non_rooms if sample.name < last]
    samples = sorted((*rooms.train, *rooms.validation, *scenes), key=lambda each: each.name)
    return [View.of(sample, number) for sample in samples for number in range(count)]


class CachedFeatures(Sequence[Array]):
    """int8 (rows, columns, channels) for each view, in `LEVELS_PER_DEVIATION`, read on demand."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._chunks = [np.load(path, mmap_mode="r") for path in files]

    def __len__(self) -> int:
        return sum(map(len, self._chunks))

    def __getitem__(self, index: int) -> Array:  # type: ignore[override]
        return np.array(self._chunks[index // CHUNK][index % CHUNK])


class FeatureMaker:
    def __init__(
        self,
        rows: int,
        columns: int,
        taps: tuple[int, ...],
        workers: int = 1,
        tiles: int = 1,
        size: BackboneSize = "small",
    ) -> None:
        self._tiles = tiles
        self._grid = rows, columns
        self._taps = taps
        self._workers = workers
        self._backbone = Backbone(taps, threads=1, tiles=tiles, size=size)

    def _features(self, view: View) -> torch.Tensor:
        return torch.from_numpy(self._backbone.features(view.image(*self._grid)))

    def fit(self, reducer: Reducer, views: Sequence[View]) -> None:
        with ThreadPoolExecutor(self._workers) as pool:
            reducer.fit(torch.stack(list(pool.map(self._features, views[:REDUCER_VIEWS]))))

    def _filename(self, views: Sequence[View], reducer: Reducer) -> str:
        """Names all that the features depend on, so that a stale file is never taken."""
        digest = hashlib.sha256(repr((self._grid, self._taps, self._tiles)).encode())
        digest.update(reducer.basis.numpy().tobytes())
        for view in views:
            assert view.sample.image
            digest.update(repr((view.yaw, view.mirrored)).encode())
            digest.update(
                view.sample.layout.frame.levelling.tobytes() + view.sample.image.read_bytes()
            )
        return f"{digest.hexdigest()[:20]}.npy"

    def cache(
        self,
        views: Sequence[View],
        reducer: Reducer,
        folder: Path,
        report: Callable[[int], None] = lambda done: None,
    ) -> CachedFeatures:
        """Makes whichever chunks `folder` lacks."""

        def quantised(view: View) -> Array:
            levels = reducer(self._features(view)) * LEVELS_PER_DEVIATION
            return levels.round().clamp(-127, 127).to(torch.int8).numpy()

        files = []
        with ThreadPoolExecutor(self._workers) as pool:
            for start in range(0, len(views), CHUNK):
                chunk = views[start : start + CHUNK]
                files.append(folder / self._filename(chunk, reducer))
                if not files[-1].exists():
                    stream = io.BytesIO()
                    np.save(stream, np.stack(list(pool.map(quantised, chunk))))
                    write_atomic(files[-1], stream.getvalue())
                report(start + len(chunk))
        return CachedFeatures(files)
