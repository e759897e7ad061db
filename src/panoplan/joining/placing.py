"""Where the photos of a home stood. Lengths are in units of the camera's usual height.

A photo's room lies in its part at
`layout.room.at_camera_height(pose.camera_height).turned(pose.heading)`, moved to `pose.position`.
Photos are named by their index in the list that was placed.
"""

from dataclasses import dataclass
from typing import Literal

Point = tuple[float, float]


@dataclass(frozen=True)
class Pose:
    position: Point
    heading: float
    """Radians clockwise from +Y to the photo's centre column, after levelling."""
    camera_height: float = 1.0
    """Above the floor that the photo shows: 1 unless the tripod was changed or put on something."""
    floor_level: float = 0.0
    """How far that floor lies above its part's main floor."""
    on_steps: bool = False
    """It stood on stairs or between storeys, so its layout is not to be trusted for an outline."""
    repeat_of: int | None = None
    """A better photo from the same spot."""


@dataclass(frozen=True)
class Part:
    """Photos of one floor in one frame, whose axes follow the walls."""

    poses: dict[int, Pose]
    elevation: float | None = None
    """Of a storey's floor above the lowest one, where photos on the stairs measured it."""


@dataclass(frozen=True)
class Suggestion:
    """Where a loose part may belong: turn it clockwise about its origin, then shift it."""

    storey: int
    turn: float
    shift: Point
    chance: float
    photo: int
    """The loose photo that would then be next to `neighbour`."""
    neighbour: int


Remedy = Literal["photo_between", "open_door", "photo_on_stairs"]


@dataclass(frozen=True)
class LoosePart:
    part: Part
    suggestions: tuple[Suggestion, ...]
    """Likeliest first; there may be none."""
    remedy: Remedy
    """What would settle it. `photo_between` refers to the photos of the first suggestion."""
    seen_elsewhere: frozenset[int] = frozenset()
    """Its photos that likely show a room of another part, which a total must not count twice."""


@dataclass(frozen=True)
class Placing:
    storeys: tuple[Part, ...]
    """Lowest first, all in one frame."""
    loose: tuple[LoosePart, ...] = ()
    """Largest first, each in a frame of its own."""
    outdoors: tuple[int, ...] = ()
    """Photos that show no room and join nothing. Every other photo is in exactly one part."""
