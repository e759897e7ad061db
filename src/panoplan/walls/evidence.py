"""What any network says about a level panorama, column by column."""

from dataclasses import dataclass
from typing import Final, Literal

from panoplan.geometry.frame import Array, column_longitudes

SCENE_KINDS = ("sloped_ceiling", "two_level_ceiling", "stairs", "camera_in_doorway", "not_a_room")
LEAF_KINDS: Final = ("single", "double", "sliding")
SWINGS: tuple[Literal["in", "out"], ...] = ("in", "out")
FIXTURE_BOX = (
    "log_reach",  # How far off, in plan, the point that the patch shows is.
    "ahead",  # From that point to the footprint's centre, along the line of sight,
    "right",  # and across it.
    "log_width",
    "log_depth",
    "facing_ahead",
    "facing_right",
)
"""What a patch says of the fixture that it shows. Lengths are in camera heights."""


@dataclass(frozen=True, eq=False)
class RowDistributions:
    """How likely each row is to hold the ceiling line and the floor line."""

    latitudes: Array
    """(R,) rising distances from the horizon, which serve the ceiling and the floor alike."""
    ceiling: Array
    """(R, N), each column summing to 1."""
    floor: Array


@dataclass(frozen=True, eq=False)
class OpeningEvidence:
    kinds: Array
    """(4, N) probabilities: plain wall, then each of `OPENING_KINDS`."""
    top: Array
    """(N,) latitudes, meaningful where there is an opening."""
    bottom: Array


@dataclass(frozen=True, eq=False)
class LeafEvidence:
    """Meaningful where there is a door."""

    kinds: Array
    """(4, N) probabilities: no leaf, then each of `LEAF_KINDS`."""
    swings: Array
    """(3, N) probabilities: no open leaf in sight, then each of `SWINGS`."""
    hinge: Array
    """(N,) probability that a single leaf hangs on the right, as the camera sees it."""


@dataclass(frozen=True, eq=False)
class FixtureEvidence:
    """What each of the view's R × C patches shows."""

    kinds: Array
    """(7, R, C) probabilities: no fixture, then each of `FIXTURE_KINDS`."""
    boxes: Array
    """(7, R, C), in the order of `FIXTURE_BOX`."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """N evenly spaced columns round a full turn. Networks give only some of the optional parts."""

    ceiling: Array
    """(N,) latitudes of the nearest wall's top: positive."""
    floor: Array
    """(N,) latitudes of its foot: negative."""
    corner: Array | None = None
    """(N,) probability of a boundary between two walls."""
    normal: Array | None = None
    """(N, 2) the wall's inward normal in plan."""
    slanted: Array | None = None
    """(N,) probability that the wall is not square to the room."""
    ratio: float | None = None
    """The ceiling's height above the camera, in camera heights, judged from the whole scene."""
    rows: RowDistributions | None = None
    openings: OpeningEvidence | None = None
    scene: dict[str, float] | None = None
    """The probability of each of `SCENE_KINDS`."""
    direction: float | None = None
    """The walls' main direction, where the image's own lines gave it."""
    leaves: LeafEvidence | None = None
    fixtures: FixtureEvidence | None = None
    types: dict[str, float] | None = None
    """The probability of each type of room."""

    @property
    def longitudes(self) -> Array:
        return column_longitudes(len(self.floor))
