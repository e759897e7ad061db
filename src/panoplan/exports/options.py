"""What every writer is given besides the room or home."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from panoplan.drawing.sheet_settings import SheetSettings
from panoplan.errors import SettingsError
from panoplan.geometry.units import UNITS
from panoplan.system.files import StrPath

Result = TypeVar("Result")
Sheet = SheetSettings | StrPath | None
"""Settings, their file, or None for the usual ones."""


@dataclass(frozen=True)
class ExportOptions:
    units: str = "metric"
    """`metric` or `imperial`. Given `both`, it is metric, and `both_units` is set."""
    with_photo: bool = True
    """False leaves the photo out of the GLB, OBJ and HTML."""
    image: Any = None
    """Where the photo is now: anything that `load_photo` takes, or a loaded `Photo`.

    For a home, the folder that its photos are in now.
    """
    allow_changed_photo: bool = False
    """Accept a photo whose hash is not the layout's, such as a retouched or resized copy."""
    folder: Path | None = None
    """Where the output will lie, for relative paths."""
    stem: str = "room"
    """The output's name without its extension, for files that refer to each other."""
    sheet: SheetSettings = field(default_factory=SheetSettings)
    both_units: bool = False
    """Plans give feet beside metres."""
    storey: int | None = None
    """For a format that can hold one storey, which, counting from 1. None for all."""
    decoded: dict[str, Any] | None = field(default=None, repr=False, compare=False)
    """Lets the outputs of one room or home share slow work, such as decoding its photo."""

    def __post_init__(self) -> None:
        if self.units == "both":
            object.__setattr__(self, "units", "metric")
            object.__setattr__(self, "both_units", True)
        if self.units not in UNITS:
            message = f"units are 'metric', 'imperial' or 'both', not {self.units!r}"
            raise SettingsError("unknown_units", message)

    @classmethod
    def of(
        cls,
        units: str,
        with_photo: bool,
        image: Any,
        allow_changed_photo: bool,
        sheet: Sheet,
        storey: int | None = None,
    ) -> "ExportOptions":
        """From the keywords of `save` and `to_bytes`."""
        settings = SheetSettings.of(sheet)
        return cls(units, with_photo, image, allow_changed_photo, sheet=settings, storey=storey)

    def shared(self, key: str, make: Callable[[], Result]) -> Result:
        """What `make` returns, made once for all the outputs."""
        kept = {} if self.decoded is None else self.decoded
        if key not in kept:
            kept[key] = make()
        return kept[key]
