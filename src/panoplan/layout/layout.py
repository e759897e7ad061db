"""One photo's room, what is known about where it came from, and the ways to save it.

Reading, rescaling and exporting all need this class, so its methods import them when called.
"""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

from panoplan.errors import ExportError, LayoutError, LayoutWarning
from panoplan.geometry.frame import Array, PhotoFrame
from panoplan.geometry.room import Opening, Room, Wall
from panoplan.geometry.units import Length, format_area, format_length
from panoplan.system.files import StrPath, write_atomic

if TYPE_CHECKING:
    from panoplan.panorama.loading import Photo

MAX_NAME_LENGTH = 200
MAX_MESSAGE_LENGTH = 2000
MAX_OPENINGS = 1024
MAX_FIXTURES = 256

RoomType = Literal[
    "living",
    "dining",
    "kitchen",
    "bedroom",
    "bathroom",
    "hall",
    "closet",
    "utility",
    "office",
    "stairs",
    "garage",
    "balcony",
]
ROOM_TYPES: tuple[RoomType, ...] = get_args(RoomType)

ScaleSource = Literal["assumed", "estimated", "measured"]
ScaleBasis = Literal[
    "usual_camera_height",  # assumed
    "usual_heights",  # estimated, with no door to go by
    "doors",  # estimated
    "pooled",  # estimated, from all the photos of one tripod
    "camera_height",  # measured, like all below
    "room_height",
    "wall_length",
    "tripod",  # another room's measurement, carried over
    "dataset",
    "typed",  # a layout file that someone wrote, and that says nothing of its scale
]


@dataclass(frozen=True)
class Scale:
    """What fixed the scale, which one photo does not have."""

    source: ScaleSource = "assumed"
    basis: ScaleBasis = "usual_camera_height"
    camera_height_interval: tuple[float, float] | None = None
    """For an estimate, the 90% interval in metres. Every length shares its relative width."""
    measured_walls: tuple[int, ...] = ()
    """The walls whose length a person typed, which later edits should keep."""


@dataclass(frozen=True)
class PhotoReference:
    path: Path | None = None
    """Absolute in memory, and relative to the layout file on disk."""
    sha256: str | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Layout:
    """A room in metres: camera at the origin, +Y at the photo's centre column, X to its right."""

    room: Room
    scale: Scale = Scale()
    frame: PhotoFrame = field(default_factory=PhotoFrame.whole)
    photo: PhotoReference = PhotoReference()
    model: str | None = None
    """The model's name and a digest of its weights, as `fast@1a2b3c4d`."""
    confidence: float | None = None
    warnings: tuple[LayoutWarning, ...] = ()
    name: str | None = None
    edited: bool = False
    checked: bool = False
    tags: tuple[str, ...] = ()
    """Facts about a labelled room, such as `corridor`, `empty` or `secondary`."""
    type: RoomType | None = None
    """None when unsure."""
    loaded_photo: "Photo | None" = field(default=None, kw_only=True)
    """Kept from prediction, so that a photo that has no path can still texture the exports."""

    @classmethod
    def load(cls, path: StrPath) -> "Layout":
        from panoplan.layout.layout_file import read_layout

        return read_layout(path)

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
        from panoplan.layout.layout_file import corner_pixels

        return corner_pixels(self)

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
        from panoplan.layout.rescaling import rescale

        layout = rescale(
            self, camera_height=camera_height, room_height=room_height, wall=wall, length=length
        )
        return replace(self, room=layout.room, scale=layout.scale, edited=True)

    def to_dict(self) -> dict[str, Any]:
        """The layout file's content."""
        from panoplan.layout.layout_file import to_document

        return to_document(self)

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
        from panoplan.exports.exporters import export_bytes
        from panoplan.exports.options import ExportOptions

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
        from panoplan.exports.exporters import export_files, format_of, refuse_own_photo
        from panoplan.exports.options import ExportOptions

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
        layout = Layout.load(path)
    except LayoutError:
        return False
    return layout.edited or layout.checked
