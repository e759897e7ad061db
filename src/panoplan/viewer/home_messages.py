"""What the page is told about a home, besides what it is told about any room."""

from typing_extensions import TypedDict

from panoplan.exports.web.scene import Point
from panoplan.geometry.room import OpeningKind
from panoplan.viewer.messages import EditorScene


class OpeningMark(TypedDict):
    id: int
    kind: OpeningKind
    start: Point
    end: Point
    joins: bool
    """It leads to another room."""


class RoomOutline(TypedDict):
    id: int
    name: str | None
    title: str
    """Its name, or else its type, or else its number."""
    area: str
    checked: bool
    unnamed: bool
    """It has no type, and no name but a number."""
    doubtful: bool
    """It has doubtful walls, and nobody has checked it."""
    corners: list[Point]
    centre: Point
    openings: list[OpeningMark]
    fixtures: list[list[Point]]
    """Each one's corners."""


class PhotoSpot(TypedDict):
    name: str
    room: int | None
    position: Point
    heading: float
    """Radians clockwise from +Y."""
    hidden: bool


class Suggestion(TypedDict):
    """Where a loose part may belong."""

    index: int
    """Among its placements."""
    text: str
    likely: bool
    """Worth showing on the plan unasked."""
    photo: str
    """The photo, in another part, that it would lie beside."""
    degrees: float
    """How far it would turn, clockwise."""


class PartFacts(TypedDict):
    """A storey, or a loose part."""

    name: str
    loose: bool
    area: str
    rooms: list[RoomOutline]
    photos: list[PhotoSpot]
    suggestions: list[Suggestion]
    advice: str | None


class LeftOutPhoto(TypedDict):
    name: str
    message: str


class HomeScene(TypedDict):
    name: str | None
    area: str
    north: float | None
    entrance: int | None
    first_photo: str | None
    cautions: list[str]
    left_out: list[LeftOutPhoto]
    parts: list[PartFacts]
    """The storeys, lowest first, then the loose parts."""
    part: int
    room: int
    photo: str | None
    """These three are what is being looked at: an index into `parts`, an id and a name."""
    neighbours: list[int]
    """The rooms that the current one could be merged with."""
    beyond: list[list[Point]]
    """The ends of each stretch of other rooms' walls that the photo shows through openings."""
    spots_in_sight: list[str]


class HomeEditorScene(EditorScene):
    """The current room's handles, its storey's plan, and the house in 3D."""

    home: HomeScene


class HomePreview(EditorScene):
    """A step of a drag. Its plan is empty, and its model holds only the changed rooms."""

    changed: list[RoomOutline]
    changed_photos: list[PhotoSpot]
    removed: list[int]
