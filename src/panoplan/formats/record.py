"""Everything that a layout file holds: a room, and what is known about where it came from."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from panoplan.errors import LayoutWarning
from panoplan.geometry.frame import PhotoFrame
from panoplan.geometry.room import Room

MAX_NAME_LENGTH = 200
MAX_MESSAGE_LENGTH = 2000
MAX_OPENINGS = 1024

ScaleSource = Literal["assumed", "estimated", "measured"]
ScaleBasis = Literal[
    "usual_camera_height",  # assumed
    "usual_heights",  # estimated, with no door to go by
    "doors",  # estimated
    "pooled",  # estimated, from all the photos of one tripod
    "camera_height",  # measured, like all below
    "room_height",
    "wall_length",
    "tripod",  # another room's measurement, carried over
    "dataset",
    "typed",  # a layout file that someone wrote, and that says nothing of its scale
]


@dataclass(frozen=True)
class Scale:
    """What fixed the scale, which one photo does not have."""

    source: ScaleSource = "assumed"
    basis: ScaleBasis = "usual_camera_height"
    camera_height_interval: tuple[float, float] | None = None
    """For an estimate, the 90% interval in metres. Every length shares its relative width."""
    measured_walls: tuple[int, ...] = ()
    """The walls whose length a person typed, which later edits should keep."""


@dataclass(frozen=True)
class PhotoReference:
    path: Path | None = None
    """Absolute in memory, and relative to the layout file on disk."""
    sha256: str | None = None


@dataclass(frozen=True, eq=False)
class LayoutRecord:
    room: Room
    scale: Scale = Scale()
    frame: PhotoFrame = field(default_factory=PhotoFrame.whole)
    photo: PhotoReference = PhotoReference()
    model: str | None = None
    """The model's name and a digest of its weights, as `fast@1a2b3c4d`."""
    confidence: float | None = None
    warnings: tuple[LayoutWarning, ...] = ()
    name: str | None = None
    edited: bool = False
    checked: bool = False
    tags: tuple[str, ...] = ()
    """Facts about a labelled room, such as `corridor`, `empty` or `secondary`."""
