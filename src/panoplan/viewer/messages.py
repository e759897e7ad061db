"""What the server tells the page. The page's types are generated from these."""

from typing import NotRequired

from typing_extensions import TypedDict

from panoplan.exports.web.scene import Point, RoomScene
from panoplan.geometry.room import OpeningKind
from panoplan.layout.layout import ScaleBasis, ScaleSource


class Refusal(TypedDict):
    code: str
    message: str


class Setup(TypedDict):
    units: str
    drop_folder: str
    max_upload_bytes: int
    formats: list[tuple[str, str]]


class RoomRow(TypedDict):
    """A row of the list. Until the room is read or predicted, it has only the first three keys."""

    id: str
    file: str
    revision: str
    error: NotRequired[Refusal]
    foreign: NotRequired[bool]
    """A JSON file that turned out to be no layout."""
    name: NotRequired[str | None]
    edited: NotRequired[bool]
    checked: NotRequired[bool]
    confidence: NotRequired[float | None]
    warned: NotRequired[bool]


class Listing(TypedDict):
    time: int
    rooms: list[RoomRow]


class CornerHandle(TypedDict):
    id: int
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


class OpeningHandle(TypedDict):
    id: int
    kind: OpeningKind
    wall: int
    corners: list[Point]
    width: str
    height: str
    bottom: str
    start: str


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
    corners: list[CornerHandle]
    sightlines: list[Sightline]
    walls: list[WallHandle]
    openings: list[OpeningHandle]


class PhotoFacts(TypedDict):
    digest: str | None
    width: int


class OpenRoom(RoomRow):
    layout: str
    """The file that edits are saved to."""
    saved: bool
    can_undo: bool
    can_redo: bool
    folder_size: int
    scene: EditorScene | None
    photo: NotRequired[PhotoFacts]
    photo_problem: NotRequired[Refusal]
    replaces: NotRequired[str]
    """After a change, the revision that it was made on."""
    notice: NotRequired[str]


class Points(TypedDict):
    points: list[Point]
    label: NotRequired[str | None]


class Dropped(TypedDict):
    id: str
