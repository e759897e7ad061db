"""What every reader yields: labelled rooms, and the labels that it had to leave out."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from panoplan.errors import PanoplanError
from panoplan.geometry.frame import Array
from panoplan.geometry.room import Room
from panoplan.layout.layout import Layout, Scale

LABEL_LIMIT_BYTES = 1 << 20
"""For a label of one room. A label of 2,048 corners takes a quarter of this."""

SPLITS = ("train", "val", "test")
NOT_A_ROOM = "not_a_room"


@dataclass(frozen=True, eq=False)
class Sample:
    """One panorama's label."""

    name: str
    """Unique in its dataset. It has no extension, and `/` where the dataset has subfolders."""
    layout: Layout
    """Its warnings are the parts of the label that a `Room` can't hold, and reasons to doubt it."""
    openings_labelled: bool = False
    """Whether a room without openings really has none."""
    corner_pixels: Array | None = None
    """(N, 2, 2) ceiling and floor (x, y) at 1024×512, where the label gives pixels, not a plan."""

    @property
    def room(self) -> Room:
        return self.layout.room

    @property
    def image(self) -> Path | None:
        """None when the photo is absent."""
        return self.layout.photo.path

    @property
    def tags(self) -> tuple[str, ...]:
        return self.layout.tags

    @property
    def has_true_scale(self) -> bool:
        return self.layout.scale.source == "measured"


TRUE_SCALE = Scale("measured", "dataset")


@dataclass(frozen=True)
class Skipped:
    """A label that was left out, and why."""

    name: str
    code: str
    message: str
    bad: bool = True
    """The label is at fault; otherwise it was left out on purpose."""

    def __str__(self) -> str:
        return f"{self.name}: {self.message}"


@dataclass(frozen=True)
class Selection:
    """Which labels to read, and how."""

    splits: tuple[str, ...] = ()
    """Some of `SPLITS`; none means every label."""
    layout: str | None = None
    """ZInD's `raw`, `visible` or `complete`; Structured3D's `full`, `simple` or `empty`."""
    subset: str | None = None
    label_width: int | None = None
    """The width of the pixel grid that `label_cor` files are on, where it can't be told."""
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Dataset:
    path: Path
    format: str
    selection: Selection
    samples: tuple[Sample, ...]
    skipped: tuple[Skipped, ...] = ()
    """Bad labels."""
    dropped: tuple[Skipped, ...] = ()
    """What a filter or the dataset's own errata left out, and files that are no labels."""
    non_rooms: tuple[Sample, ...] = ()
    """Scenes tagged `not_a_room`, whose shape means nothing."""

    @property
    def notes(self) -> list[Skipped]:
        """The kept labels' notes, each with its label's name."""
        return [
            dropped(it.name, note.code, note.message)
            for it in self.samples
            for note in it.layout.warnings
        ]


Entry = Sample | Skipped


def attempt(name: str, read: Callable[..., Entry], *arguments: object) -> Entry:
    """One label's entry. A bad label must not cost the rest of the dataset."""
    try:
        # Absurd numbers overflow on their way to being refused by `Room`.
        with np.errstate(all="ignore"):
            return read(*arguments)
    except PanoplanError as error:
        return Skipped(name, error.code, error.message)


def dropped(name: str, code: str, message: str) -> Skipped:
    return Skipped(name, code, message, bad=False)
