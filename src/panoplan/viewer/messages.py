"""What the server tells the page. The page's types are generated from these."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from panoplan.editing.edit import Part
from panoplan.exports.web.scene import Point, RoomScene
from panoplan.geometry.fixtures import FixtureKind
from panoplan.geometry.room import OpeningKind
from panoplan.layout.clarity import Level
from panoplan.layout.layout import RoomType, ScaleBasis, ScaleSource
from panoplan.layout.measurements import OpeningSize


class Refusal(TypedDict):
    code: str
    message: str
    changes: NotRequired[list[str]]
    """For `needs_confirmation`, a sentence for each thing that would change."""


class Setup(TypedDict):
    units: str | None
    """None unless the command line chose them."""
    drop_folder: str
    max_upload_bytes: int
    formats: list[tuple[str, str, str | None]]
    """Each a name, a description, and the command that installs its extra if that is missing."""
    command: str
    """What opens these rooms again."""


class RoomRow(TypedDict):
    """A row of the list. Until the room is read or predicted, it has only the first three keys."""

    id: str
    file: str
    revision: str
    home: NotRequired[bool]
    error: NotRequired[Refusal]
    foreign: NotRequired[bool]
    """A JSON file that turned out to be no layout."""
    name: NotRequired[str | None]
    edited: NotRequired[bool]
    checked: NotRequired[bool]
    confidence: NotRequired[float | None]
    clarity: NotRequired[Level | None]
    """The confidence in words, which is how the page shows it."""
    warned: NotRequired[bool]
    left_out: NotRequired[bool]


class Building(TypedDict):
    """How far the joining of a home has got. It is over once it has an `error` or an `id`."""

    stage: str
    done: int
    total: int
    error: Refusal | None
    id: str | None
    """The home's, among the rooms."""


class Listing(TypedDict):
    building: Building | None
    time: int
    rooms: list[RoomRow]
    order: NotRequired[list[str]]
    """The ids of all the rooms, as people count, if any came or went."""


class CornerHandle(TypedDict):
    id: int
    """That of the wall that starts there."""
    at: Point
    visible: bool


class Sightline(TypedDict):
    """A stretch of wall that the camera sees."""

    wall: int
    start: Point
    end: Point


class WallHandle(TypedDict):
    id: int
    start: Point
    end: Point
    length: str
    status: str
    open: bool
    doubtful: bool
    measured: bool
    partly_hidden: bool
    sets_scale: bool
    label_at: Point | None
    """The direction in which the photo shows its length."""


class LeafFacts(TypedDict):
    kind: Literal["single", "double", "sliding"]
    hinge: Literal["start", "end"] | None
    opens: Literal["in", "out"] | None


class OpeningHandle(TypedDict):
    id: int
    kind: OpeningKind
    wall: int
    corners: list[Point]
    width: str
    height: str
    bottom: str
    start: str
    measured: list[OpeningSize]
    leaf: LeafFacts | None
    visible: bool
    """False if a wall hides its middle from the camera."""


class FixtureHandle(TypedDict):
    id: int
    kind: FixtureKind
    corners: list[Point]
    """In the plan, clockwise from the left end of its back."""
    width: str
    depth: str


class MeasuredHeights(TypedDict):
    camera_height: bool
    room_height: bool


class EditorScene(RoomScene):
    """The shared scene, and whatever can be grabbed or typed over."""

    floor_z: float
    ceiling_z: float
    camera_height: str
    room_height: str
    scale_source: ScaleSource
    scale_basis: ScaleBasis | None
    own_measurement: bool
    height_sets_scale: bool
    measured: MeasuredHeights
    type: RoomType | None
    clarity: Level | None
    advice: str | None
    """Which walls to check."""
    corners: list[CornerHandle]
    sightlines: list[Sightline]
    walls: list[WallHandle]
    openings: list[OpeningHandle]
    fixtures: list[FixtureHandle]
    question: NotRequired[str | None]
    """In a preview, what would be asked on letting go."""
    notice: NotRequired[str | None]
    """In a preview, what else to know, such as that a room has snapped to a door."""


class Added(TypedDict):
    part: Part
    id: int


class PhotoFacts(TypedDict):
    digest: str | None
    width: int


class OpenRoom(RoomRow):
    layout: str
    """The file that edits are saved to."""
    saved: bool
    can_undo: bool
    can_redo: bool
    undo_label: str | None
    redo_label: str | None
    folder_size: int
    other_folders_size: int
    scene: EditorScene | None
    photo: NotRequired[PhotoFacts]
    photo_problem: NotRequired[Refusal]
    replaces: NotRequired[str]
    """After a change, the revision that it was made on."""
    notice: NotRequired[str]
    added: NotRequired[Added | None]
    """What an edit made, for the page to select."""


class Points(TypedDict):
    points: list[Point]
    label: NotRequired[str | None]


class Dropped(TypedDict):
    id: str
