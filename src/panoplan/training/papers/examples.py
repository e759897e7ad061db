"""Labelled panoramas as tensors."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Protocol

import numpy as np
import torch

from panoplan.datasets.pixels import level_pixels
from panoplan.datasets.sample import Sample
from panoplan.errors import PhotoError
from panoplan.geometry.frame import Array, distance_at
from panoplan.geometry.room import Room
from panoplan.system.plugins import choose_part
from panoplan.training.papers.augmentations import AUGMENTATIONS, roll_by
from panoplan.training.recipe import Batch, Examples, Reporter
from panoplan.walls.targets import room_evidence

_KEPT_BYTES = 1 << 30
"""Photos stay in memory if together they take no more than this."""


def column_targets(room: Room, columns: int) -> Batch:
    truth = room_evidence(room, columns)
    targets = {
        "ceiling": truth.ceiling,
        "floor": truth.floor,
        "corner": truth.corner,
        "normal": truth.normal,
        "depth": distance_at(truth.floor, -1.0),
        "ratio": np.full(columns, room.ceiling_z / room.camera_height),
    }
    return {name: torch.tensor(values, dtype=torch.float32) for name, values in targets.items()}


class RoomExamples(Examples, Protocol):
    def room(self, index: int) -> Room:
        """The truth for an example, before any augmentation."""


class PanoramaExamples:
    """Each room is first turned to face a wall, so that stretching keeps its corners square."""

    def __init__(
        self,
        samples: Sequence[Sample],
        width: int,
        columns: int,
        augmentations: Sequence[str],
        reporter: Reporter,
    ) -> None:
        self.width, self.columns = width, columns
        # Names, not functions: a plug-in can't be pickled for a loader process.
        self.augmentations = augmentations
        self._keep = len(samples) * width * width * 3 // 2 <= _KEPT_BYTES
        self._photos: list[tuple[Sample, Array | None]] = []
        # Reading every photo now finds a broken one before it can end a run.
        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            results = zip(samples, pool.map(self._try_photo, samples), strict=True)
            for done, (sample, result) in enumerate(results, 1):
                if isinstance(result, PhotoError):
                    reporter.note(f"skipped {sample.name}: {result.message}")
                else:
                    self._photos.append((sample, result))
                reporter.progress(f"reading {len(samples):,} photos", done, len(samples))
        if unread := len(samples) - len(self):
            reporter.note(f"{unread:,} photos skipped")

    def _try_photo(self, sample: Sample) -> Array | PhotoError | None:
        try:
            pixels = level_pixels(sample, self.width)
        except PhotoError as error:
            return error
        return pixels if self._keep else None

    def __len__(self) -> int:
        return len(self._photos)

    def room(self, index: int) -> Room:
        room = self._photos[index][0].room
        return room.turned(2 * np.pi * self._turn(room) / self.width)

    def _turn(self, room: Room) -> int:
        return round(-room.direction / (2 * np.pi) * self.width)

    def example(self, index: int, rng: np.random.Generator) -> Batch:
        sample, kept = self._photos[index]
        pixels = level_pixels(sample, self.width) if kept is None else kept
        pixels, room = roll_by(pixels, replace(sample.room, openings=()), self._turn(sample.room))
        for name in self.augmentations:
            pixels, room = choose_part("augmentation", name, AUGMENTATIONS)(pixels, room, rng)
        image = torch.from_numpy(np.ascontiguousarray(pixels))
        return {"input": image, "index": torch.tensor(index), **column_targets(room, self.columns)}
