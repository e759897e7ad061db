"""A whole home: its storeys, their rooms, and where each photo was taken."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from panoplan.errors import LayoutError, LayoutWarning
from panoplan.geometry.frame import ASSUMED_CAMERA_HEIGHT, PhotoFrame, turn_plan
from panoplan.geometry.room import Room
from panoplan.geometry.units import format_area
from panoplan.layout.layout import Layout, PhotoReference, Scale
from panoplan.system.files import StrPath

if TYPE_CHECKING:
    from panoplan.exports.options import Sheet
    from panoplan.panorama.loading import Photo

LISTED_APART = ("balcony", "garage")
"""The types of room whose floor is no living space."""


@dataclass(frozen=True, eq=False, repr=False)
class HomeRoom(Layout):
    """A room in its storey's frame. Its camera height and scale are the home's.

    An opening that joins two rooms is in both, under one id.
    """

    id: int = field(kw_only=True)
    """Unique in the home."""
    may_repeat: bool = field(default=False, kw_only=True)
    """A loose room that is probably another view of one already counted, so adds no area."""

    @property
    def is_counted(self) -> bool:
        """Whether it adds to the totals, as balconies, garages and possible repeats do not."""
        return self.type not in LISTED_APART and not self.may_repeat


@dataclass(frozen=True, eq=False)
class HomePhoto:
    """Where a photo was taken, in its storey's frame."""

    name: str
    position: tuple[float, float]
    heading: float
    """Degrees clockwise from +Y to the photo's centre column, after levelling."""
    camera_height: float
    """Above its storey's floor, also where the tripod stood on a step or a worktop."""
    room: int | None = None
    """The id of the room that it stands in."""
    photo: PhotoReference = field(default_factory=PhotoReference)
    frame: PhotoFrame = field(default_factory=PhotoFrame.whole)
    hidden: bool = False
    """Left out of the tour, while it still serves the plan."""
    loaded_photo: "Photo | None" = field(default=None, kw_only=True, repr=False)

    def sees(self, room: Room) -> Room:
        """A room of its storey, in this photo's own level frame."""
        around = room.moved(np.negative(self.position)).turned(-math.radians(self.heading))
        # On stairs a camera can be above the ceiling of the room that they start in.
        return replace(around, camera_height=min(self.camera_height, 0.98 * room.room_height))

    def places(self, room: Room) -> Room:
        """A room in this photo's own level frame, in its storey's."""
        return room.turned(math.radians(self.heading)).moved(self.position)

    def moved(self, turn_degrees: float, shift: ArrayLike) -> "HomePhoto":
        x, y = (turn_plan(self.position, math.radians(turn_degrees)) + np.asarray(shift)).tolist()
        return replace(self, position=(x, y), heading=(self.heading + turn_degrees) % 360)

    def scaled(self, factor: float) -> "HomePhoto":
        position = self.position[0] * factor, self.position[1] * factor
        return replace(self, position=position, camera_height=self.camera_height * factor)


@dataclass(frozen=True)
class Placement:
    """Where a loose part may belong: its first photo's pose, as seen from another part's photo.

    It names photos, so it holds however either part is moved or renumbered.
    """

    photo: str
    beside: str
    position: tuple[float, float]
    """Of `photo`, in metres in the level frame of `beside`."""
    heading: float
    """Of `photo`, in degrees clockwise from the centre column of `beside`."""
    probability: float


@dataclass(frozen=True, eq=False)
class Storey:
    """Rooms and photos in one frame: X right, Y up the page. A loose part has the same shape."""

    name: str
    rooms: tuple[HomeRoom, ...] = ()
    photos: tuple[HomePhoto, ...] = ()
    elevation: float = 0.0
    """Of its floor, above the lowest storey's."""
    placements: tuple[Placement, ...] = ()
    """For a loose part, the likeliest first."""
    advice: str | None = None
    """For a loose part, the photo that would join it."""

    @property
    def area(self) -> float:
        """Square metres within its rooms, less balconies, garages and possible repeats."""
        return sum(room.area for room in self.rooms if room.is_counted)

    @property
    def connections(self) -> dict[int, tuple[int, int]]:
        """For the id of each opening that joins two rooms, those rooms' ids."""
        sides: dict[int, list[int]] = {}
        for room in self.rooms:
            for opening in room.openings:
                sides.setdefault(opening.id, []).append(room.id)
        return {number: (ids[0], ids[1]) for number, ids in sides.items() if len(ids) == 2}

    def moved(self, turn_degrees: float, shift: ArrayLike) -> "Storey":
        """Turned clockwise about its origin, then shifted."""
        angle = math.radians(turn_degrees)
        rooms = (replace(room, room=room.room.turned(angle).moved(shift)) for room in self.rooms)
        photos = (photo.moved(turn_degrees, shift) for photo in self.photos)
        return replace(self, rooms=tuple(rooms), photos=tuple(photos))

    def scaled(self, factor: float) -> "Storey":
        """Every length times `factor`. What the rooms say of their scale is left as it is."""
        placements = (
            replace(place, position=(place.position[0] * factor, place.position[1] * factor))
            for place in self.placements
        )
        return replace(
            self,
            rooms=tuple(replace(room, room=room.room.scaled(factor)) for room in self.rooms),
            photos=tuple(photo.scaled(factor) for photo in self.photos),
            elevation=self.elevation * factor,
            placements=tuple(placements),
        )


@dataclass(frozen=True)
class LeftOut:
    """A photo that is in no room."""

    name: str
    code: str
    message: str = ""
    picture_sha256: str | None = None
    """Of one that a person left out, so that it stays out under another name."""


@dataclass(frozen=True, eq=False, repr=False)
class Home:
    """A home in metres. Its storeys share one frame, so that they stack."""

    storeys: tuple[Storey, ...]
    """Lowest first."""
    loose: tuple[Storey, ...] = ()
    """Parts that could not be joined with confidence, each in a frame of its own."""
    left_out: tuple[LeftOut, ...] = ()
    camera_height: float = ASSUMED_CAMERA_HEIGHT
    """The tripod's usual height, which every length is in proportion to."""
    scale: Scale = field(default_factory=Scale)
    name: str | None = None
    north: float | None = None
    """Degrees clockwise from +Y, where known."""
    entrance: int | None = None
    """The id of the front door."""
    first_photo: str | None = None
    """Where the tour starts."""
    model: str | None = None
    warnings: tuple[LayoutWarning, ...] = ()
    edited: bool = False
    """A person moved, joined, named or removed something. Rooms note their own edits."""
    other_keys: dict[str, Any] = field(default_factory=dict)
    """What other programs added to the file, which is written back."""
    files_seen: dict[Path, str | None] = field(default_factory=dict, kw_only=True)
    """The SHA-256 of each file that it was loaded from or saved to. Its copies share this."""

    @classmethod
    def of(cls, layout: Layout) -> "Home":
        """A lone room as a home of one, with its camera at the origin."""
        values = {entry.name: getattr(layout, entry.name) for entry in fields(Layout)}
        photo = HomePhoto(
            layout.photo.path.stem if layout.photo.path else "room",
            position=(0.0, 0.0),
            heading=0.0,
            camera_height=layout.camera_height,
            room=1,
            photo=layout.photo,
            frame=layout.frame,
            loaded_photo=layout.loaded_photo,
        )
        storey = Storey(layout.name or "", (HomeRoom(**values, id=1),), (photo,))
        return cls(
            (storey,),
            camera_height=layout.camera_height,
            scale=layout.scale,
            name=layout.name,
            model=layout.model,
        )

    @classmethod
    def load(cls, path: StrPath) -> "Home":
        """Read a home file. Raises a `LayoutError` that names the file and the cause."""
        from panoplan.layout.home_file import read_home

        return read_home(path)

    @property
    def parts(self) -> tuple[Storey, ...]:
        """The storeys, then the loose parts."""
        return self.storeys + self.loose

    @property
    def rooms(self) -> tuple[HomeRoom, ...]:
        return tuple(room for part in self.parts for room in part.rooms)

    @property
    def photos(self) -> tuple[HomePhoto, ...]:
        return tuple(photo for part in self.parts for photo in part.photos)

    @property
    def area(self) -> float:
        """Square metres within the rooms, `loose_area` included. Balconies and garages are not."""
        return sum(part.area for part in self.parts)

    @property
    def loose_area(self) -> float:
        return sum(part.area for part in self.loose)

    def layout_of(self, photo: HomePhoto, room: HomeRoom | None = None) -> Layout:
        """A room as a photo of its storey sees it: by default, the one that it stands in."""
        room = room or next(self._rooms_with(photo.room), None)
        if room is None:
            raise LayoutError("no_such_room", f"the photo {photo.name} stands in no room")
        values = {entry.name: getattr(room, entry.name) for entry in fields(Layout)}
        return replace(
            Layout(**values),
            room=photo.sees(room.room),
            frame=photo.frame,
            photo=photo.photo,
            loaded_photo=photo.loaded_photo,
        )

    def _rooms_with(self, number: int | None) -> Iterator[HomeRoom]:
        return (room for room in self.rooms if room.id == number)

    def to_dict(self) -> dict[str, Any]:
        """The home file's content."""
        from panoplan.layout.home_file import to_document

        return to_document(self)

    def to_bytes(
        self,
        format: str,
        *,
        units: str = "metric",
        image: StrPath | None = None,
        with_photo: bool = True,
        allow_changed_photo: bool = False,
        sheet: "Sheet" = None,
        storey: int | None = None,
    ) -> bytes:
        """One output, in memory. The keywords are as for `save`."""
        from panoplan.exports.exporters import export_bytes
        from panoplan.exports.options import ExportOptions

        options = ExportOptions.of(units, with_photo, image, allow_changed_photo, sheet, storey)
        return export_bytes(self, format, options)

    def save(
        self,
        path: StrPath,
        *,
        units: str = "metric",
        image: StrPath | None = None,
        with_photo: bool = True,
        allow_changed_photo: bool = False,
        sheet: "Sheet" = None,
        storey: int | None = None,
        force: bool = False,
    ) -> Path:
        """As `Layout.save`, with every storey in the file. `image` is the photos' new folder.

        For `svg`, `technical.svg` and `dxf`, `storey` picks one, counting from 1. A `.png` or
        `.jpg` is the listing plan.
        """
        from panoplan.exports.options import ExportOptions
        from panoplan.exports.saving import save

        options = ExportOptions.of(units, with_photo, image, allow_changed_photo, sheet, storey)
        save(self, path, options, force)
        return Path(path)

    def __repr__(self) -> str:
        facts = [
            format_area(self.area, precise=self.scale.source == "measured"),
            f"rooms {len(self.rooms)}",
            f"storeys {len(self.storeys)}",
            f"loose parts {len(self.loose)}",
            f"scale {self.scale.source}",
        ]
        return f"<Home: {', '.join(facts)}>"
