"""What kinds of room to render, and how large."""

from dataclasses import dataclass
from math import isfinite

from panoplan.errors import SettingsError

MIN_WIDTH, MAX_RENDERED_WIDTH = 128, 4096
MAX_CORNERS = 12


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

    def __post_init__(self) -> None:
        widest = MAX_RENDERED_WIDTH // max(self.supersample, 1)
        _require(self.supersample >= 1, "supersample must be 1 or more")
        _require(
            MIN_WIDTH <= self.width <= widest and self.width % 8 == 0,
            f"the width must be a multiple of 8 from {MIN_WIDTH} to {widest}, not {self.width}",
        )
        for name in ("empty", "on_table", "outdoors"):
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


def _require(holds: bool, message: str) -> None:
    if not holds:
        raise SettingsError("bad_synth_setting", message)
