"""What a batch is asked to do, checked once before its first photo."""

from collections.abc import Sequence
from dataclasses import dataclass

from panoplan.drawing.sheet_settings import SheetSettings
from panoplan.errors import LengthError
from panoplan.exports.exporters import DEFAULT_FORMATS, FORMATS, check_installed, parse_formats
from panoplan.exports.options import ExportOptions
from panoplan.geometry.units import parse_length
from panoplan.system.files import StrPath


@dataclass(frozen=True)
class BatchOptions:
    formats: str | Sequence[str] | None = None
    """By default `json,png,svg,glb`, less the `png` without `with_photo`."""
    camera_height: str | float | None = None
    room_height: str | float | None = None
    coverage: str | None = None
    units: str = "metric"
    with_photo: bool = True
    same_tripod: bool = False
    """All the photos were shot from one height, so they pool their evidence of the scale."""
    force: bool = False
    """Do every photo again, and replace even the layouts that a person corrected."""
    sheet: SheetSettings | StrPath | None = None
    """The plans' paper and heading, or their settings file."""

    def __post_init__(self) -> None:
        if self.formats is not None:
            object.__setattr__(self, "formats", parse_formats(self.formats))
        check_installed(self.output_formats)
        object.__setattr__(self, "sheet", self.export_options.sheet)  # This checks the units too.
        if self.coverage is not None:
            from panoplan.panorama.coverage import parse_coverage

            parse_coverage(self.coverage)
        camera, room = self.heights
        if camera and room and room <= camera:
            message = f"the room height ({room:g} m) must exceed the camera's ({camera:g} m)"
            raise LengthError("absurd_length", message)

    @property
    def output_formats(self) -> tuple[str, ...]:
        if self.formats is not None:
            return tuple(self.formats)
        return tuple(
            name for name in DEFAULT_FORMATS if self.with_photo or not FORMATS[name].shows_photo
        )

    @property
    def export_options(self) -> ExportOptions:
        return ExportOptions(self.units, self.with_photo, sheet=SheetSettings.of(self.sheet))

    @property
    def heights(self) -> tuple[float | None, float | None]:
        """The camera's and the room's, in metres."""
        camera, room = self.camera_height, self.room_height
        units = self.export_options.units
        return (
            None if camera is None else parse_length(camera, "camera_height", units),
            None if room is None else parse_length(room, "room_height", units),
        )
