"""What any network says about a level panorama, column by column."""

from dataclasses import dataclass

from panoplan.geometry.frame import Array, column_longitudes

SCENE_KINDS = ("sloped_ceiling", "two_level_ceiling", "stairs", "camera_in_doorway", "not_a_room")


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

    @property
    def longitudes(self) -> Array:
        return column_longitudes(len(self.floor))
