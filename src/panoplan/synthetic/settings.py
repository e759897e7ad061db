"""What kinds of room and home to render, and how large."""

from dataclasses import dataclass
from math import isfinite
from typing import Literal, get_args

from panoplan.errors import SettingsError

MIN_WIDTH, MAX_RENDERED_WIDTH = 128, 4096
MAX_CORNERS = 12
MAX_STOREYS, MAX_PHOTOS = 3, 600

Shoot = Literal["guide", "sparse", "dense", "mixed", "scattered"]


@dataclass(frozen=True)
class SynthSettings:
    width: int = 1024
    """Pixels; the height is half of it."""
    box: float = 0.40
    """Relative weight of four square corners."""
    square: float = 0.35
    """Relative weight of other square-cornered plans."""
    slanted: float = 0.25
    """Relative weight of plans with a wall more than 10° off square."""
    corners: int | None = None
    """Give every room this many corners, leaving out the shapes that can't have them."""
    empty: float = 0.10
    """Share of unfurnished rooms."""
    on_table: float = 0.0
    """Share of cameras that stand on a table, 0.8–1.1 m above the floor."""
    outdoors: float = 0.0
    """Share of scenes that are no room."""
    supersample: int = 1
    """Render this many times wider, then reduce."""
    flaws: bool = True
    """Add a real camera's colour casts, blur, noise and tripod."""
    balconies: float = 0.0
    """Share of balconies and decks, among the scenes that are not outdoors."""

    def __post_init__(self) -> None:
        _check_width(self.width, self.supersample)
        for name in ("empty", "on_table", "outdoors", "balconies"):
            _require(0 <= getattr(self, name) <= 1, f"{name} is a share, from 0 to 1")
        weights = self.box, self.square, self.slanted
        _require(
            min(weights) >= 0 and sum(weights) > 0 and isfinite(sum(weights)),
            "the weights box, square and slanted must be 0 or more, and not all 0",
        )
        _require(
            self.corners is None or 4 <= self.corners <= MAX_CORNERS,
            f"corners must be from 4 to {MAX_CORNERS}",
        )
        _require(
            any(self.shape_weights().values()),
            f"none of the chosen shapes can have {self.corners} corners: a box has 4, and other "
            "square-cornered plans an even number from 6",
        )

    def shape_weights(self) -> dict[str, float]:
        corners = self.corners
        return {
            "box": self.box if corners in (None, 4) else 0.0,
            "square": self.square if corners is None or (corners > 4 and corners % 2 == 0) else 0.0,
            "slanted": self.slanted,
        }


@dataclass(frozen=True)
class HomeSettings:
    width: int = 1024
    """Pixels; the height is half of it."""
    shoot: Shoot = "mixed"
    """`mixed` takes `guide`, `sparse` or `dense` for each home. `scattered` is for training: each
    of a few photos has a place, a height and a camera of its own."""
    storeys: int | None = None
    photos: int | None = None
    """Exactly this many in each home. A dense walk gets a home that is large enough."""
    empty: float = 0.35
    """Share of unfurnished homes."""
    supersample: int = 1
    """Render this many times wider, then reduce."""
    flaws: bool = True
    """Add a real camera's colour casts, blur, noise and tripod."""

    def __post_init__(self) -> None:
        _check_width(self.width, self.supersample)
        _require(0 <= self.empty <= 1, "empty is a share, from 0 to 1")
        _require(
            self.shoot in get_args(Shoot), f"the shoot must be one of {', '.join(get_args(Shoot))}"
        )
        _require(
            self.storeys is None or 1 <= self.storeys <= MAX_STOREYS,
            f"storeys must be from 1 to {MAX_STOREYS}",
        )
        _require(
            self.photos is None or 1 <= self.photos <= MAX_PHOTOS,
            f"photos must be from 1 to {MAX_PHOTOS}",
        )
        _require(
            self.photos is None or self.shoot not in ("guide", "sparse"),
            f"a {self.shoot} shoot takes the photos that the home needs; choose dense to set them",
        )


def _check_width(width: int, supersample: int) -> None:
    _require(supersample >= 1, "supersample must be 1 or more")
    widest = MAX_RENDERED_WIDTH // supersample
    _require(
        MIN_WIDTH <= width <= widest and width % 8 == 0,
        f"the width must be a multiple of 8 from {MIN_WIDTH} to {widest}, not {width}",
    )


def _require(holds: bool, message: str) -> None:
    if not holds:
        raise SettingsError("bad_synth_setting", message)
