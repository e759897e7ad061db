"""Rendered homes as the verifier meets them: signatures, scored pairs, and the true poses."""

import io
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np
from PIL import Image

from panoplan.errors import FitError, PhotoError
from panoplan.geometry.frame import Array
from panoplan.inference.predictor import Predictor
from panoplan.joining.pairs.offsets import Offsets
from panoplan.joining.pairs.scoring import Pair, score_pair
from panoplan.joining.patches import PatchBasis
from panoplan.joining.signature import Signature, signature
from panoplan.synthetic.homes import HomeSettings, RenderedHome, Shot, build_home
from panoplan.system.files import write_atomic
from panoplan.system.in_order import map_in_order
from panoplan.training.verifier.settings import VerifierSettings

_SHOOTS = ("guide", "sparse", "guide", "sparse", "guide", "dense")
"""Photos far apart are the hard ones, so few shoots are dense."""
_BARE_SHARE = 0.45


@dataclass(frozen=True, eq=False)
class Shoot:
    shots: list[Shot]
    photos: list[Signature]
    poses: Offsets
    """True, in metres."""
    pairs: dict[tuple[int, int], Pair]


class Studio:
    """Makes each home's shoot, and keeps every step of it in `folder`, so that a run can resume."""

    def __init__(self, settings: VerifierSettings, folder: Path, threads: int) -> None:
        self._settings, self._folder, self._threads = settings, folder, threads
        self.predictor = Predictor(settings.model, threads)

    def home(self, index: int) -> RenderedHome:
        shoot = _SHOOTS[index % len(_SHOOTS)]
        widths = self._settings.widths
        width = widths[index // len(_SHOOTS) % len(widths)]
        settings = HomeSettings(width, shoot, empty=_BARE_SHARE)  # type: ignore[arg-type]
        return build_home(self._settings.seed, index, settings)

    def render(self, index: int) -> list[tuple[Shot, Path]]:
        home, found = self.home(index), []
        for shot in home.shots[: self._settings.most_photos]:
            path = self._folder / "photos" / f"{index:04d}" / f"{shot.name}.jpg"
            if not path.exists():
                stream = io.BytesIO()
                Image.fromarray(home.render(shot)).save(stream, "JPEG", quality=90)
                write_atomic(path, stream.getvalue())
            found.append((shot, path))
        return found

    def shoot(self, index: int, basis: PatchBasis) -> Shoot:
        folder = self._folder / "work" / f"{index:04d}"
        shots, photos = [], []
        for shot, path in self.render(index):
            if photo := self._signature(path, folder / f"{shot.name}.npz", basis):
                shots.append(shot)
                photos.append(photo)
        rows = [
            [shot.heading + photo.yaw, *shot.position, shot.elevation, shot.room.camera_height]
            for shot, photo in zip(shots, photos, strict=True)
        ]
        pairs = self._pairs(photos, folder / "pairs.npz")
        return Shoot(shots, photos, Offsets.from_rows(np.array(rows)), pairs)

    def _signature(self, photo: Path, path: Path, basis: PatchBasis) -> Signature | None:
        if not path.exists():
            try:
                analysis = self.predictor.analyse(photo)
                layout = self.predictor.predict(analysis)
            except (PhotoError, FitError):
                return None  # Such a photo would not reach the joining either.
            write_atomic(path, signature(analysis, layout, basis).to_bytes())
        return Signature.from_bytes(path.read_bytes())

    def _pairs(self, photos: list[Signature], path: Path) -> dict[tuple[int, int], Pair]:
        ends = list(combinations(range(len(photos)), 2))

        def score(pair: tuple[int, int]) -> Array:
            return np.frombuffer(score_pair(photos[pair[0]], photos[pair[1]]).to_bytes(), np.uint8)

        if not path.exists():
            stream = io.BytesIO()
            np.savez(stream, *map_in_order(score, ends, self._threads))
            write_atomic(path, stream.getvalue())
        with np.load(path) as stored:
            pairs = [Pair.from_bytes(values.tobytes()) for values in stored.values()]
        return dict(zip(ends, pairs, strict=True))
