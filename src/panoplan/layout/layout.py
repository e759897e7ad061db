"""One photo's room, what is known about where it came from, and the ways to save it.

Reading, rescaling and exporting all need this class, so its methods import them when called.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, get_args

from panoplan.errors import LayoutError, LayoutWarning
from panoplan.geometry.frame import Array, PhotoFrame
from panoplan.geometry.room import Opening, Room, Wall
from panoplan.geometry.units import Length, format_area, format_length
from panoplan.layout.measurements import Measurement
from panoplan.system.files import StrPath

if TYPE_CHECKING:
    from panoplan.exports.options import Sheet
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


Change = Literal["outline", "details", "scale", "notes"]
"""What a person changed: the walls or the ceiling; openings, open edges or fixtures; only the
size; or the name, type or tags."""

OPEN_DOOR = "open_door_"
"""With an opening's id, a label's tag for a door that stands open."""
LEFT_OUT = "left_out"
"""The tag of a room that a person left out of its folder."""


@dataclass(frozen=True)
class SettledDoubts:
    """What checking a room took away, and unchecking it brings back."""

    walls: tuple[int, ...] = ()
    """The ids of the doubtful walls."""
    warnings: tuple[LayoutWarning, ...] = ()


@dataclass(frozen=True)
class PhotoReference:
    path: Path | None = None
    """Absolute in memory, and relative to the layout file on disk."""
    sha256: str | None = None
    picture_sha256: str | None = None
    """Of the picture alone, so that the photo is known again after its tags were changed."""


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
    measurements: tuple[Measurement, ...] = ()
    """The lengths that a person gave, oldest first."""
    changes: frozenset[Change] = frozenset()
    """What was `edited`, as far as that is known."""
    settled: SettledDoubts = SettledDoubts()
    other_keys: Mapping[str, Any] = field(default_factory=dict)
    """What other programs added to the file, such as a `listing_id`. It is written back."""
    other_part_keys: Mapping[tuple[str, int | None], Mapping[str, Any]] = field(
        default_factory=dict
    )
    """The same within `("photo", None)`, and by id within `walls`, `openings` and `fixtures`."""
    loaded_photo: "Photo | None" = field(default=None, kw_only=True)
    """Kept from prediction, so that a photo that has no path can still texture the exports."""
    files_seen: dict[Path, str | None] = field(default_factory=dict, kw_only=True)
    """The SHA-256 of each file that it was loaded from or saved to. Its copies share this."""

    @classmethod
    def load(cls, source: StrPath | bytes | Mapping[str, Any]) -> "Layout":
        """Read a layout file.

        Args:
            source: The file's path, its bytes or text, or its content as `to_dict` gives it.
                Without a path, the photo's path counts from the current folder.

        Raises:
            LayoutError: It can't be read, or is no valid layout. The message gives the cause.
        """
        from panoplan.layout import layout_file

        if isinstance(source, str) and source.strip()[:1] + source.strip()[-1:] == "{}":
            source = source.encode()
        if isinstance(source, bytes | bytearray | memoryview):
            return layout_file.from_bytes(bytes(source))
        if isinstance(source, Mapping):
            return layout_file.from_mapping(source)
        return layout_file.read_layout(source)

    @property
    def floor_polygon(self) -> Array:
        """(N, 2) in metres, clockwise from above, first corner not repeated."""
        return self.room.floor_polygon

    @property
    def camera_height(self) -> float:
        """Metres above the floor."""
        return self.room.camera_height

    @property
    def room_height(self) -> float:
        """Metres from the floor to the ceiling."""
        return self.room.room_height

    @property
    def area(self) -> float:
        """Square metres of floor."""
        return self.room.area

    @property
    def perimeter(self) -> float:
        """Metres round the floor, doorways and open edges included."""
        return self.room.perimeter

    @property
    def volume(self) -> float:
        """Cubic metres, under a level ceiling."""
        return self.room.volume

    @property
    def net_wall_area(self) -> float:
        """Square metres of wall, less doors, windows, passages and open edges."""
        from panoplan.layout.quantities import wall_quantities

        return sum(wall.net_area for wall in wall_quantities(self.room))

    @property
    def skirting_length(self) -> float:
        """Metres round the floor, less open edges and the openings that reach the floor."""
        from panoplan.layout.quantities import wall_quantities

        return sum(wall.skirting_length for wall in wall_quantities(self.room))

    @property
    def walls(self) -> tuple[Wall, ...]:
        """In the polygon's order, each with its `id` and its `length` in metres."""
        return self.room.walls

    @property
    def openings(self) -> tuple[Opening, ...]:
        """Doors, windows and passages, each with its `id`, and `width` and `height` in metres."""
        return self.room.openings

    @property
    def corner_pixels(self) -> list[dict[str, list[float]]]:
        """Each corner's `ceiling` and `floor` (x, y) in the photo's own pixels."""
        from panoplan.layout.layout_file import corner_pixels

        return corner_pixels(self)

    @property
    def scale_source(self) -> ScaleSource:
        """Whether the lengths are `assumed`, `estimated` or `measured`."""
        return self.scale.source

    @property
    def taped_walls(self) -> frozenset[int]:
        """The indices of the walls that have the length that a person typed."""
        taped = (known for known in self.measurements if known.of == "wall")
        return frozenset(
            self.room.wall_index(known.id or 0) for known in taped if known.holds(self.room)
        )

    @property
    def has_own_scale(self) -> bool:
        """The scale is measured, and no copy of another room's."""
        return self.scale.source == "measured" and self.scale.basis != "tripod"

    @property
    def has_typed_scale(self) -> bool:
        """A person typed a wall or a height for this very room, which outranks any option."""
        typed = any(known.fixes_scale and known.source == "typed" for known in self.measurements)
        return typed or self.scale.basis in ("typed", "dataset", "wall_length")

    @property
    def reshaped(self) -> bool:
        """A person corrected the walls or the ceiling."""
        return "outline" in self._known_changes

    @property
    def only_notes_changed(self) -> bool:
        """Predicting again would lose nothing that `with_notes_of` does not bring along."""
        typed = any(known.source == "typed" for known in self.measurements)
        return self._known_changes <= {"notes", "scale"} and not (typed or self.checked)

    @property
    def _known_changes(self) -> frozenset[Change]:
        if self.changes or not self.edited:
            return self.changes
        # A file that does not say what was edited. A change of shape clears the confidence.
        return frozenset({"details", "outline"} if self.confidence is None else {"details"})

    def changed(self, *changes: Change, **values: Any) -> Self:
        """A copy with new `values` for some fields, marked as a person's `changes`."""
        return replace(self, **values, edited=True, changes=self._known_changes.union(changes))

    def renamed(self, name: str | None) -> Self:
        """A copy with another name.

        Args:
            name: Up to 200 characters, or None for no name. Runs of spaces become one.

        Raises:
            LayoutError: The name is too long.
        """
        name = " ".join((name or "").split()) or None
        if len(name or "") > MAX_NAME_LENGTH:
            raise LayoutError("bad_layout", f"a name has at most {MAX_NAME_LENGTH} characters")
        return self if name == self.name else self.changed("notes", name=name)

    def with_notes_of(self, other: "Layout") -> Self:
        """A copy with the name, type, tags and unknown keys that `other` has."""
        photo_keys = {part: keys for part, keys in other.other_part_keys.items() if not part[1]}
        noted = replace(
            self,
            name=other.name or self.name,
            type=other.type or self.type,
            tags=other.tags,
            other_keys=other.other_keys,
            other_part_keys=photo_keys,
        )
        return noted.changed("notes") if "notes" in other.changes else noted

    def rescaled(
        self,
        *,
        camera_height: Length | None = None,
        room_height: Length | None = None,
        wall: int | None = None,
        length: Length | None = None,
    ) -> "Layout":
        """A copy at the scale that a measurement gives, in place of those given before.

        Lengths are metres, or text such as `"4 ft 9 in"`. Openings keep their typed sizes.

        Args:
            camera_height: From the floor to the lens.
            room_height: From the floor to the ceiling. With `camera_height` too, that fixes the
                scale and the ceiling moves to this.
            wall: An index into `walls`, given with `length` and with no height.
            length: That wall's.

        Raises:
            LengthError: A length is unreadable or absurd, or these fix no single scale.
            LayoutError: There is no such wall.
        """
        from panoplan.layout.rescaling import rescale
        from panoplan.layout.scale_check import with_scale_checked

        layout = rescale(
            self,
            camera_height=camera_height,
            room_height=room_height,
            wall=wall,
            length=length,
            source="typed",
        )
        return with_scale_checked(layout.changed("scale"))

    def to_dict(self) -> dict[str, Any]:
        """The layout file's content, in metres. The photo's path is its bare name."""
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
        sheet: "Sheet" = None,
    ) -> bytes:
        """One output, in memory.

        Args:
            format: A format's name, such as `"json"`, `"pdf"` or `"depth.png"`. The other
                arguments are as for `save`.

        Raises:
            ExportError: The format is unknown, or the photo is needed and missing.
        """
        from panoplan.exports.exporters import export_bytes
        from panoplan.exports.options import ExportOptions

        image = self.loaded_photo if image is None else image
        options = ExportOptions.of(units, with_photo, image, allow_changed_photo, sheet)
        return export_bytes(self, format, options)

    def save(
        self,
        path: StrPath,
        *,
        units: str = "metric",
        image: Any = None,
        with_photo: bool = True,
        allow_changed_photo: bool = False,
        sheet: "Sheet" = None,
        force: bool = False,
    ) -> Path:
        """Write the format that the extension picks, and return `path`.

        It replaces only a file that panoplan wrote and nobody has changed since, or the one that
        this layout was loaded from, if that is still as it was.

        Args:
            path: Its extension is one of the formats, such as `.json`, `.pdf` or `.depth.png`.
            units: `"metric"`, `"imperial"`, or `"both"` for plans with feet beside metres.
            image: The photo, if it has moved.
            with_photo: False leaves out the photo, and the folders in its path.
            allow_changed_photo: Accept a retouched or resized copy of the photo.
            sheet: The plans' paper and heading: a `SheetSettings`, or its TOML file.
            force: Replace any file but the layout's own photo.

        Raises:
            ExportError: The format is unknown, the photo is needed and missing, or the file
                can't be written or is someone else's.
        """
        from panoplan.exports.options import ExportOptions
        from panoplan.exports.saving import save

        image = self.loaded_photo if image is None else image
        options = ExportOptions.of(units, with_photo, image, allow_changed_photo, sheet)
        save(self, path, options, force)
        return Path(path)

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
