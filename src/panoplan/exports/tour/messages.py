"""What a tour's page carries for its script. Stops and levels are named by their index."""

from typing_extensions import TypedDict

from panoplan.exports.tour.links import LinkKind
from panoplan.exports.web.scene import PlanScene, Point, Viewpoint


class TourLink(TypedDict):
    kind: LinkKind
    to: int
    at: Point
    text: str
    door: list[Point] | None


class TourStop(TypedDict):
    viewpoint: Viewpoint
    """Its `photo` is the id of the element that holds the picture, or empty if there is none."""
    level: int
    room: int | None
    name: str
    bearing: float
    blind: list[bool]
    links: list[TourLink]


class TourRoom(TypedDict):
    id: int
    name: str
    size: str
    middle: Point
    stop: int | None
    thumbnail: str | None


class LevelMesh(TypedDict):
    positions: list[float]
    texture_points: list[float]
    """In the house's texture; negative where a surface is plain."""
    paint: list[int]
    triangles: list[int]


class TourLevel(TypedDict):
    name: str
    loose: bool
    bounds: list[Point]
    """Its lowest and highest corner."""
    rooms: list[TourRoom]
    plan: PlanScene
    mesh: LevelMesh


class TourData(TypedDict):
    levels: list[TourLevel]
    stops: list[TourStop]
    first: int | None
    texture: str
    """The id of the element that holds the house's texture, or empty."""
