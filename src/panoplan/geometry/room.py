"""A room's shape: upright walls between a level floor and a level ceiling, in metres."""

import itertools
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, TypeVar, get_args

import numpy as np
import shapely
from numpy.typing import ArrayLike

from panoplan.errors import LayoutError
from panoplan.geometry.fixtures import Fixture
from panoplan.geometry.frame import (
    Array,
    column_longitudes,
    latitude_at,
    plan_longitude,
    turn_plan,
    wrap_angle,
)
from panoplan.geometry.polygon import (
    cast_rays,
    clockwise_area,
    edge_vectors,
    polygon_direction,
)

OpeningKind = Literal["door", "window", "passage"]
OPENING_KINDS: tuple[OpeningKind, ...] = get_args(OpeningKind)

MAX_CORNERS = 2048
MAX_EXTENT = 10_000.0
SQUARE_TOLERANCE = np.radians(1.0)
_SLACK = 2e-3  # Files round their numbers.
_SIGHT_RAYS = 1024


@dataclass(frozen=True)
class Leaf:
    """How a door opens. What is not known is None, and is not drawn."""

    kind: Literal["single", "double", "sliding"] = "single"
    hinge: Literal["start", "end"] | None = None
    """Which end of the opening's span a single leaf hangs on."""
    opens: Literal["in", "out"] | None = None
    """Into this room, or away from it."""

    def mirrored(self) -> "Leaf":
        """The same leaf on a wall that runs the other way."""
        return replace(self, hinge=self.hinge and ("end" if self.hinge == "start" else "start"))

    def from_behind(self) -> "Leaf":
        """The same leaf, as the room on its other side has it."""
        opens = self.opens and ("out" if self.opens == "in" else "in")
        return replace(self.mirrored(), opens=opens)  # type: ignore[arg-type]


@dataclass(frozen=True)
class Opening:
    """A hole in a wall. The span counts from the wall's first corner, heights from the floor."""

    kind: OpeningKind
    wall: int
    start: float
    end: float
    bottom: float
    top: float
    leaf: Leaf | None = None
    id: int = field(default=0, compare=False)
    """Counts from 1, and no edit changes it. A room numbers the openings that have 0."""

    @property
    def width(self) -> float:
        return self.end - self.start

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def box(self) -> shapely.Polygon:
        """The hole, on its wall's plane."""
        return shapely.box(self.start, self.bottom, self.end, self.top)

    def overlaps(self, other: "Opening") -> bool:
        across = min(self.end, other.end) - max(self.start, other.start)
        up = min(self.top, other.top) - max(self.bottom, other.bottom)
        return self.wall == other.wall and min(across, up) > 1e-3

    def scaled(self, factor: float) -> "Opening":
        start, end, bottom, top = (
            length * factor for length in (self.start, self.end, self.bottom, self.top)
        )
        return replace(self, start=start, end=end, bottom=bottom, top=top)


@dataclass(frozen=True)
class Wall:
    """Wall i runs from corner i to the next, with the room on its right."""

    index: int
    id: int
    """Counts from 1, and no edit changes it."""
    start: tuple[float, float]
    end: tuple[float, float]
    length: float
    square: bool
    """Parallel or perpendicular to the room's main direction."""
    seen: bool
    """Some of it faces the camera unhidden; otherwise it was inferred."""
    open: bool
    """An edge of the floor with no wall on it."""
    doubtful: bool


class LastIds(NamedTuple):
    """The highest ids that a room has ever given, so that none is given twice."""

    wall: int = 0
    opening: int = 0
    fixture: int = 0


Numbered = TypeVar("Numbered", Opening, Fixture)


def _numbered(
    things: tuple[Numbered, ...], last: int, what: str
) -> tuple[tuple[Numbered, ...], int]:
    """The things with an id each, and the highest id given so far."""
    given: list[int] = [thing.id for thing in things if thing.id]
    if len(set(given)) != len(given):
        raise LayoutError("bad_layout", f"each {what} needs an id of its own")
    unused = itertools.count(max([last, *given]) + 1)
    numbered = tuple(thing if thing.id else replace(thing, id=next(unused)) for thing in things)
    return numbered, next(unused) - 1


def _with_id(things: tuple[Numbered, ...], number: int, what: str) -> Numbered:
    for thing in things:
        if thing.id == number:
            return thing
    raise LayoutError(f"no_such_{what}", f"that {what} is not in the room")


@dataclass(frozen=True, eq=False)
class Room:
    """A valid room. The polygon is simple and clockwise from above, with the camera at the origin.

    Some datasets place the camera outside the polygon, so that is allowed: see `contains_camera`.
    """

    floor_polygon: Array
    camera_height: float
    room_height: float
    openings: tuple[Opening, ...] = ()
    open_walls: frozenset[int] = frozenset()
    doubtful_walls: frozenset[int] = frozenset()
    fixtures: tuple[Fixture, ...] = ()
    wall_ids: tuple[int, ...] = ()
    """Each wall's id, in the polygon's order. By default 1, 2, 3 and so on."""
    last_ids: LastIds = field(default_factory=LastIds)
    uncut_openings: tuple[Opening, ...] = ()
    """As they were before a short wall or a low ceiling cut, shifted or hid them."""

    def __post_init__(self) -> None:
        polygon = np.array(self.floor_polygon, dtype=float)
        polygon.flags.writeable = False
        object.__setattr__(self, "floor_polygon", polygon)
        object.__setattr__(self, "camera_height", float(self.camera_height))
        object.__setattr__(self, "room_height", float(self.room_height))
        self._check_polygon()
        if not 0 < self.camera_height < self.room_height < MAX_EXTENT:
            raise LayoutError(
                "bad_heights",
                f"the camera ({self.camera_height:g} m) must be above the floor and below the "
                f"ceiling ({self.room_height:g} m)",
            )
        self._check_wall_features()
        self._give_ids()

    def _give_ids(self) -> None:
        count = len(self.floor_polygon)
        object.__setattr__(self, "wall_ids", tuple(self.wall_ids or range(1, count + 1)))
        if len(self.wall_ids) != count or len(set(self.wall_ids)) != count:
            raise LayoutError("bad_layout", "each wall needs an id of its own")
        openings, last_opening = _numbered(self.openings, self.last_ids.opening, "opening")
        fixtures, last_fixture = _numbered(self.fixtures, self.last_ids.fixture, "fixture")
        last_ids = LastIds(int(max(self.last_ids.wall, *self.wall_ids)), last_opening, last_fixture)
        object.__setattr__(self, "openings", openings)
        object.__setattr__(self, "fixtures", fixtures)
        object.__setattr__(self, "last_ids", last_ids)

    def _check_polygon(self) -> None:
        polygon = self.floor_polygon
        if polygon.ndim != 2 or polygon.shape[1] != 2 or not 3 <= len(polygon) <= MAX_CORNERS:
            raise LayoutError("bad_polygon", f"a floor needs 3 to {MAX_CORNERS} (x, y) corners")
        if not (np.abs(polygon) < MAX_EXTENT).all():
            raise LayoutError("bad_polygon", f"corners must lie within {MAX_EXTENT:g} m")
        if self.wall_lengths.min() < 1e-6:
            raise LayoutError("bad_polygon", "two neighbouring corners are at the same place")
        if not self.shape.is_valid:
            raise LayoutError("walls_cross", "the walls cross or touch each other")
        if self.area <= 0:
            raise LayoutError("bad_polygon", "the corners must run clockwise, seen from above")

    def _check_wall_features(self) -> None:
        named = self.open_walls | self.doubtful_walls | {each.wall for each in self.openings}
        if missing := named - set(range(len(self.floor_polygon))):
            raise LayoutError("no_such_wall", f"the room has no wall with index {min(missing)}")
        for each in self.openings:
            fits_length = -_SLACK <= each.start < each.end <= self.wall_lengths[each.wall] + _SLACK
            fits_height = -_SLACK <= each.bottom < each.top <= self.room_height + _SLACK
            if each.kind not in OPENING_KINDS or not (fits_length and fits_height):
                raise LayoutError("bad_opening", f"a {each.kind} does not fit on its wall")

    @cached_property
    def shape(self) -> shapely.Polygon:
        return shapely.Polygon(self.floor_polygon)

    @cached_property
    def edges(self) -> Array:
        """(N, 2): from each wall's first corner to its second."""
        return edge_vectors(self.floor_polygon)

    @cached_property
    def wall_lengths(self) -> Array:
        return np.hypot(*self.edges.T)

    @cached_property
    def area(self) -> float:
        return clockwise_area(self.floor_polygon)

    @property
    def perimeter(self) -> float:
        return float(self.wall_lengths.sum())

    @property
    def volume(self) -> float:
        return self.area * self.room_height

    @property
    def ceiling_z(self) -> float:
        """The ceiling's height above the camera."""
        return self.room_height - self.camera_height

    @property
    def contains_camera(self) -> bool:
        return bool(shapely.contains_xy(self.shape, 0.0, 0.0))

    @cached_property
    def direction(self) -> float:
        """The main direction of the walls; `turned(-direction)` squares the room to the axes."""
        return polygon_direction(self.floor_polygon)

    @cached_property
    def walls(self) -> tuple[Wall, ...]:
        starts, ends = self.floor_polygon, np.roll(self.floor_polygon, -1, axis=0)
        skew = wrap_angle(plan_longitude(ends - starts) - self.direction, np.pi / 2)
        seen = set(cast_rays(starts, column_longitudes(_SIGHT_RAYS))[1].tolist())
        return tuple(
            Wall(
                index=index,
                id=self.wall_ids[index],
                start=tuple(starts[index].tolist()),
                end=tuple(ends[index].tolist()),
                length=float(self.wall_lengths[index]),
                square=bool(abs(skew[index]) <= SQUARE_TOLERANCE),
                seen=index in seen,
                open=index in self.open_walls,
                doubtful=index in self.doubtful_walls,
            )
            for index in range(len(starts))
        )

    def wall_index(self, wall_id: int) -> int:
        """Where the wall with this id, and the corner that it starts at, come in the polygon."""
        if wall_id not in self.wall_ids:
            raise LayoutError("no_such_wall", f"the room has no wall W{wall_id}")
        return self.wall_ids.index(wall_id)

    def opening(self, opening_id: int) -> Opening:
        return _with_id(self.openings, opening_id, "opening")

    def fixture(self, fixture_id: int) -> Fixture:
        return _with_id(self.fixtures, fixture_id, "fixture")

    def corners_3d(self) -> Array:
        """(N, 2, 3): each corner at the ceiling, then at the floor, relative to the camera."""
        corners = np.empty((len(self.floor_polygon), 2, 3))
        corners[..., :2] = self.floor_polygon[:, None]
        corners[..., 2] = self.ceiling_z, -self.camera_height
        return corners

    def point_on_wall(self, wall: int, distance: float) -> Array:
        """The plan position `distance` along a wall from its first corner."""
        return self.floor_polygon[wall] + self.edges[wall] * (distance / self.wall_lengths[wall])

    def opening_ends(self, opening: Opening) -> Array:
        """(2, 2): the plan positions of its start and its end."""
        return np.array(
            [self.point_on_wall(opening.wall, at) for at in (opening.start, opening.end)]
        )

    def distance_along_wall(self, walls: Array, points: Array) -> Array:
        """How far each plan point, which lies on its wall, is from that wall's first corner."""
        return np.hypot(*(points - self.floor_polygon[walls]).T)

    def boundary_latitudes(self, longitudes: Array) -> tuple[Array, Array]:
        """Where the nearest wall meets the ceiling and the floor, at each longitude."""
        distance, _ = cast_rays(self.floor_polygon, longitudes)
        return latitude_at(distance, self.ceiling_z), latitude_at(distance, -self.camera_height)

    def scaled(self, factor: float) -> "Room":
        return replace(
            self,
            floor_polygon=self.floor_polygon * factor,
            camera_height=self.camera_height * factor,
            room_height=self.room_height * factor,
            openings=tuple(each.scaled(factor) for each in self.openings),
            fixtures=tuple(fixture.scaled(factor) for fixture in self.fixtures),
            uncut_openings=tuple(opening.scaled(factor) for opening in self.uncut_openings),
        )

    def at_camera_height(self, camera_height: float) -> "Room":
        return replace(self.scaled(camera_height / self.camera_height), camera_height=camera_height)

    def turned(self, angle: float) -> "Room":
        """The room with `angle` added to every longitude: its panorama rolls to the right."""
        fixtures = tuple(fixture.turned(angle) for fixture in self.fixtures)
        return replace(self, floor_polygon=turn_plan(self.floor_polygon, angle), fixtures=fixtures)

    def moved(self, shift: ArrayLike) -> "Room":
        """The room with `shift` added to every plan position."""
        fixtures = tuple(fixture.moved(shift) for fixture in self.fixtures)
        return replace(
            self, floor_polygon=self.floor_polygon + np.asarray(shift), fixtures=fixtures
        )

    def mirrored(self) -> "Room":
        """The room whose panorama is this one's, flipped left to right."""
        last = len(self.floor_polygon) - 1

        def flip(each: Opening) -> Opening:
            length = float(self.wall_lengths[each.wall])
            return replace(
                each,
                wall=last - each.wall,
                start=length - each.end,
                end=length - each.start,
                leaf=each.leaf and each.leaf.mirrored(),
            )

        return replace(
            self,
            floor_polygon=np.roll(self.floor_polygon[::-1], 1, axis=0) * [-1, 1],
            openings=tuple(map(flip, self.openings)),
            open_walls=frozenset(last - wall for wall in self.open_walls),
            doubtful_walls=frozenset(last - wall for wall in self.doubtful_walls),
            fixtures=tuple(fixture.mirrored() for fixture in self.fixtures),
            wall_ids=self.wall_ids[::-1],
            uncut_openings=(),
        )
