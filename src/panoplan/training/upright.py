"""`panoplan train --preset upright`: the probe that tells which way is up in a view."""

import io
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
from pydantic import Field
from sklearn.linear_model import LogisticRegression

from panoplan.datasets.pixels import load_sample_photo
from panoplan.datasets.sample import Sample
from panoplan.geometry.frame import Array, pose_rotation, yaw_rotation
from panoplan.inference.backbone import PATCH, Backbone
from panoplan.inference.upright import PROBE_FILE, PROBE_TAPS, band_means
from panoplan.panorama.view import sample_view
from panoplan.system.files import write_atomic
from panoplan.training.recipe import Reporter
from panoplan.training.rooms import RoomSettings, choose_rooms
from panoplan.training.run_folder import RunFolder
from panoplan.training.settings import RunSettings

ROLLS = (0, 180, 90)
"""In degrees, for each of the probe's classes."""
_GRIDS = ((18, 36, 4), (16, 36, 3), (18, 32, 1))
"""Rows, columns and tiles of patches. Heads differ in these, and the probe serves them all."""


class UprightSettings(RunSettings):
    preset: Literal["upright"] = "upright"
    seed: int = Field(0, ge=0)
    rooms: int = Field(200, gt=1)
    homes: int = Field(75, ge=0)
    render_seed: int = Field(2, ge=0)
    penalty: float = Field(30.0, gt=0)
    """On the square of the standardised weights."""
    threads: int | None = Field(None, gt=0)


def rebuild(
    settings: UprightSettings, folder: Path, dataset: Path | None, reporter: Reporter
) -> Path:
    """Fit the probe to level photos, rendered into `folder` if none are given. Returns its file."""
    with RunFolder(folder).claimed(settings):
        wanted = RoomSettings(**settings.model_dump(exclude={"penalty"}))
        rooms = choose_rooms(dataset, wanted, folder, reporter)
        samples = sorted((*rooms.train, *rooms.validation), key=lambda sample: sample.name)
        features = examples(
            samples, settings.seed, lambda done: reporter.progress("features", done, len(samples))
        )
        stream = io.BytesIO()
        np.save(stream, fit_probe(features, settings.penalty))
        write_atomic(folder / PROBE_FILE, stream.getvalue())
    return folder / PROBE_FILE


def restyled(pixels: Array, rng: np.random.Generator) -> Array:
    """Renders nearly all have a pale ceiling over a darker floor, and cellars and stairs don't."""
    picture = pixels.astype(np.float32)
    height = np.linspace(1, -1, len(picture), dtype=np.float32)[:, None, None]
    if rng.random() < 0.5:  # The floor's pattern overhead, the ceiling's below, or both.
        poles = np.clip((np.abs(height) - rng.uniform(0.3, 0.55)) * 12, 0, 1)
        poles *= (height > 0, height < 0, height != 0)[rng.integers(3)]
        picture += poles * (picture[::-1] - picture)
    if rng.random() < 0.3:  # As scanners leave the poles.
        poles = np.clip((np.abs(height) - rng.uniform(0.55, 0.7)) * 12, 0, 1)
        picture += poles * (cv2.blur(picture, (151, 31)) - picture)
    picture *= np.exp(rng.uniform(-0.7, 0.3) * height + rng.uniform(-0.5, 0.1))
    return picture.clip(0, 255).astype(np.uint8)


def examples(samples: Sequence[Sample], seed: int, progress: Callable[[int], None]) -> Array:
    """The probe's input (photos, classes, features) for each photo at each of `ROLLS`."""
    backbones = [Backbone(PROBE_TAPS, threads=1, tiles=tiles) for *_, tiles in _GRIDS]
    found = []
    for index, sample in enumerate(samples):
        rng = np.random.default_rng([seed, index])
        pixels = restyled(load_sample_photo(sample).pixels, rng)
        facing = yaw_rotation(rng.integers(4) * np.pi / 2 - sample.room.direction)
        (rows, columns, _), backbone = _GRIDS[index % len(_GRIDS)], backbones[index % len(_GRIDS)]
        for roll in ROLLS:
            turn = yaw_rotation(rng.integers(4) * np.pi / 2) @ pose_rotation(0, roll) @ facing
            view = sample_view(pixels, turn, columns * PATCH, rows * PATCH)
            taps = np.split(backbone.features(view), len(PROBE_TAPS), axis=-1)
            found.append(band_means(dict(zip(PROBE_TAPS, taps, strict=True))))
        progress(index + 1)
    return np.reshape(found, (len(samples), len(ROLLS), -1))


def fit_probe(features: Array, penalty: float) -> Array:
    """Weights (classes, features + 1), with each class's bias last."""
    flat = features.reshape(-1, features.shape[-1])
    mean, spread = flat.mean(axis=0), flat.std(axis=0) + 1e-6
    classes = np.tile(np.arange(len(ROLLS)), len(features))
    model = LogisticRegression(C=1 / penalty, max_iter=500).fit((flat - mean) / spread, classes)
    weights = (model.coef_ / spread).astype(np.float16)
    return np.c_[weights, model.intercept_ - weights @ mean].astype(np.float16)
