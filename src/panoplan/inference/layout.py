"""The result that users hold: a room, where it came from, and the ways to save it."""

from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from panoplan.errors import ExportError, LayoutError
from panoplan.files import StrPath, write_atomic
from panoplan.formats import layout_file
from panoplan.formats.exporters import export_bytes, export_files, format_of, refuse_own_photo
from panoplan.formats.options import ExportOptions
from panoplan.formats.record import LayoutRecord, ScaleSource
from panoplan.formats.rescaling import Length, rescale
from panoplan.geometry.frame import Array
from panoplan.geometry.room import Opening, Wall
from panoplan.geometry.units import format_area, format_length

if TYPE_CHECKING:
    from panoplan.panorama.loading import Photo


@dataclass(frozen=True, eq=False, repr=False)
class Layout(LayoutRecord):
    """A room in metres: camera at the origin, +Y at the photo's centre column, X to its right."""

    loaded_photo: "Photo | None" = field(default=None, kw_only=True)
    """Kept from prediction, so that a photo that has no path can still texture the exports."""

    @classmethod
    def from_record(cls, record: LayoutRecord, photo: "Photo | None" = None) -> "Layout":
        values = {each.name: getattr(record, each.name) for each in fields(LayoutRecord)}
        return cls(**values, loaded_photo=photo)

    @classmethod
    def load(cls, path: StrPath) -> "Layout":
        return cls.from_record(layout_file.read_layout(path))

    @property
    def floor_polygon(self) -> Array:
        """(N, 2), clockwise from above, first corner not repeated."""
        return self.room.floor_polygon

    @property
    def camera_height(self) -> float:
        return self.room.camera_height

    @property
    def room_height(self) -> float:
        return self.room.room_height

    @property
    def area(self) -> float:
        return self.room.area

    @property
    def perimeter(self) -> float:
        return self.room.perimeter

    @property
    def volume(self) -> float:
        return self.room.volume

    @property
    def walls(self) -> tuple[Wall, ...]:
        return self.room.walls

    @property
    def openings(self) -> tuple[Opening, ...]:
        return self.room.openings

    @property
    def corner_pixels(self) -> list[dict[str, list[float]]]:
        """Each corner's `ceiling` and `floor` (x, y) in the photo's own pixels."""
        return layout_file.corner_pixels(self)

    @property
    def scale_source(self) -> ScaleSource:
        return self.scale.source

    def rescaled(
        self,
        *,
        camera_height: Length | None = None,
        room_height: Length | None = None,
        wall: int | None = None,
        length: Length | None = None,
    ) -> "Layout":
        """A copy at the scale that a measurement gives: a height, or a `wall`'s `length`."""
        record = rescale(
            self, camera_height=camera_height, room_height=room_height, wall=wall, length=length
        )
        return replace(self, room=record.room, scale=record.scale, edited=True)

    def to_dict(self) -> dict[str, Any]:
        """The layout file's content."""
        return layout_file.to_document(self)

    def to_bytes(
        self,
        format: str,
        *,
        units: str = "metric",
        image: Any = None,
        with_photo: bool = True,
        allow_changed_photo: bool = False,
    ) -> bytes:
        """One output, in memory. `image` is the photo, if it has moved."""
        image = self.loaded_photo if image is None else image
        options = ExportOptions(units, with_photo, image, allow_changed_photo)
        return export_bytes(self, format, options)

    def save(
        self,
        path: StrPath,
        *,
        units: str = "metric",
        image: Any = None,
        with_photo: bool = True,
        allow_changed_photo: bool = False,
        force: bool = False,
    ) -> Path:
        """Write the format that the extension picks.

        An untouched prediction replaces a layout that a person corrected only with `force`.
        """
        path, name = Path(path), format_of(path)
        if name == "json" and not (force or self.edited or self.checked) and _is_corrected(path):
            message = "a person corrected this layout; pass force=True to replace it"
            raise ExportError("would_overwrite_edits", message, path)
        image = self.loaded_photo if image is None else image
        options = ExportOptions(units, with_photo, image, allow_changed_photo)
        refuse_own_photo(path, self, options)
        base = path.parent / path.name[: -len(name) - 1]
        for each, data in export_files(self, base, [name], options).items():
            write_atomic(path if each.name.lower() == path.name.lower() else each, data)
        return path

    def __repr__(self) -> str:
        precise = self.scale_source == "measured"
        facts = [
            *([repr(self.name)] if self.name else []),
            format_area(self.area, precise=precise),
            f"{format_length(self.room_height, precise=precise)} high",
            f"{len(self.floor_polygon)} walls",
            f"{len(self.openings)} opening{'s' * (len(self.openings) != 1)}",
            f"scale {self.scale_source}",
            *([] if self.confidence is None else [f"confidence {self.confidence:.2f}"]),
            *(f"warning {warning.code}" for warning in self.warnings),
        ]
        return f"<Layout: {', '.join(facts)}>"


def _is_corrected(path: Path) -> bool:
    try:
        record = layout_file.read_layout(path)
    except LayoutError:
        return False
    return record.edited or record.checked
