"""Answers from saved files: our layouts, and what HorizonNet, LGT-Net and AtlantaNet write."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from pydantic import Field

from panoplan.datasets.corner_list import (
    GRID_HEIGHT,
    GRID_WIDTH,
    as_pairs,
    read_corners,
    room_from_corners,
)
from panoplan.datasets.documents import Document, Number, Pair, parse, without_repeats
from panoplan.datasets.folders import relative_name
from panoplan.datasets.matterport import POINTS_KEY, room_from_matterport
from panoplan.datasets.sample import Sample
from panoplan.errors import DatasetError
from panoplan.evaluation.answers import Answer
from panoplan.evaluation.report import ModelFacts
from panoplan.geometry.frame import PhotoFrame
from panoplan.geometry.room import MAX_CORNERS, Room
from panoplan.layout.layout import Layout
from panoplan.layout.layout_file import MAX_LAYOUT_BYTES, from_document
from panoplan.system.files import read_json
from panoplan.system.folders import files_under

_HORIZONNET_CEILING = 50.0
_ENDINGS = ("_pred", "_label")

Parts = tuple[str, ...]


class _CornerOutput(Document):
    z0: Number | None = None
    z1: Number | None = None
    uv: list[Pair] = Field(max_length=2 * MAX_CORNERS)


def _room_from_uv(document: object) -> Room:
    """HorizonNet's and AtlantaNet's output. `uv` is (x / W, y / H), with no half-pixel term."""
    output = parse(_CornerOutput, document)
    pairs = as_pairs(np.array(output.uv).reshape(-1, 2) * [GRID_WIDTH, GRID_HEIGHT])
    room = room_from_corners(without_repeats(pairs))
    if output.z0 == _HORIZONNET_CEILING and output.z1 is not None and output.z1 < 0:
        return replace(room, room_height=room.camera_height * (1 + output.z0 / -output.z1))
    return room  # AtlantaNet's planes are in other units, and its corners give the same height.


def read_prediction(path: Path, frame: PhotoFrame) -> Layout:
    """Any known output file, recognised from its content.

    `frame` is the label's. Other programs record no levelling, so they are taken to share it.
    """
    with np.errstate(all="ignore"):
        if path.suffix.lower() == ".txt":
            corners = without_repeats(read_corners(path, frame))
            return Layout(room_from_corners(corners), frame=frame)
        document = read_json(path, MAX_LAYOUT_BYTES, DatasetError)
        if isinstance(document, dict) and "uv" in document:
            return Layout(_room_from_uv(document), frame=frame)
        if isinstance(document, dict) and POINTS_KEY in document:
            return Layout(room_from_matterport(document, drop_repeats=True), frame=frame)
        return from_document(document, path.parent)


class FileAnswers:
    """Finds each sample's file by its name, or by its photo's, in any subfolder."""

    needs_photos = False
    other_fitters: tuple[str, ...] = ()

    def __init__(self, folder: Path, samples: Sequence[Sample]) -> None:
        if not folder.exists():
            raise DatasetError("no_predictions", "there is no such folder", folder)
        self.facts = ModelFacts(name=folder.resolve().name)
        self._files: dict[Parts, Path] = {}
        for path in [*files_under(folder, ".txt"), *files_under(folder, ".json")]:
            name = relative_name(path, folder)
            self._files[tuple(name.split("/"))] = path
            for ending in _ENDINGS:
                self._files.setdefault(tuple(name.removesuffix(ending).split("/")), path)
        self._by_ending: dict[Parts, list[Path]] = defaultdict(list)
        for parts, path in self._files.items():
            for ending_parts in _tails(parts):
                self._by_ending[ending_parts].append(path)
        self._claims = Counter(alias for sample in samples for alias in set(_aliases(sample)))

    def _find(self, sample: Sample) -> Path | None:
        """A name that would fit two rooms, or two files, is no match."""
        name = tuple(sample.name.split("/"))
        aliases = [name, *(it for it in _aliases(sample) if self._claims[it] == 1)]
        for alias in aliases:
            if alias in self._files:
                return self._files[alias]
        deeper = self._by_ending.get(name, [])
        return deeper[0] if len(deeper) == 1 and self._claims[name] == 1 else None

    def answer(self, sample: Sample) -> Answer:
        path = self._find(sample)
        if path is None:
            raise DatasetError("no_prediction", "no file is named after this room alone")
        record = read_prediction(path, sample.layout.frame)
        return Answer(record, record.frame.levelling)


def _tails(parts: Parts) -> list[Parts]:
    return [parts[start:] for start in range(len(parts))]


def _aliases(sample: Sample) -> list[Parts]:
    """What a sample's file may be called, as the parts of a path with no extension."""
    name = tuple(sample.name.split("/"))
    photo = _tails(sample.image.with_suffix("").parts) if sample.image else []
    return [name, ("_".join(name),), *photo, *_tails(name)]
