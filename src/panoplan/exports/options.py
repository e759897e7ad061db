"""What every writer is given besides the layout."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from panoplan.geometry.units import check_units


@dataclass(frozen=True)
class ExportOptions:
    units: str = "metric"
    with_photo: bool = True
    """False leaves the photo out of the GLB, OBJ and HTML."""
    image: Any = None
    """Where the photo is now: anything that `load_photo` takes, or a loaded `Photo`."""
    allow_changed_photo: bool = False
    """Accept a photo whose hash is not the layout's, such as a retouched or resized copy."""
    folder: Path | None = None
    """Where the output will lie, for relative paths."""
    stem: str = "room"
    """The output's name without its extension, for files that refer to each other."""
    decoded: dict[str, Any] | None = field(default=None, repr=False, compare=False)
    """Lets the outputs of one layout share its decoded photo."""

    def __post_init__(self) -> None:
        check_units(self.units)
