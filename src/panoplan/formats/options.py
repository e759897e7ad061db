"""What every writer is given besides the layout, and how it gets at the photo."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from panoplan.errors import ExportError
from panoplan.formats.record import LayoutRecord
from panoplan.geometry.units import check_units

if TYPE_CHECKING:
    from panoplan.panorama.loading import Photo


@dataclass(frozen=True)
class ExportOptions:
    units: str = "metric"
    with_photo: bool = True
    """False leaves the photo out of the GLB, OBJ and HTML."""
    image: Any = None
    """Where the photo is now: anything that `load_photo` takes, or a loaded `Photo`."""
    folder: Path | None = None
    """Where the output will lie, for relative paths."""
    stem: str = "room"
    """The output's name without its extension, for files that refer to each other."""
    _loaded: dict[int, "Photo"] = field(default_factory=dict, repr=False, compare=False)

    def __post_init__(self) -> None:
        check_units(self.units)


def find_photo(record: LayoutRecord, options: ExportOptions) -> "Photo":
    """The layout's photo."""
    from panoplan.panorama.loading import Photo, load_photo

    if isinstance(options.image, Photo):
        return options.image
    source = record.photo.path if options.image is None else options.image
    if source is None:
        raise ExportError("photo_missing", "the layout names no photo; give it with --image")
    return load_photo(source)
