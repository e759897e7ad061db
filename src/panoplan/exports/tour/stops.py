"""A home as its tour shows it: its levels, and the photos that a visitor stops at."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely

from panoplan.drawing.captions import NOT_JOINED, home_name, part_name, room_name
from panoplan.exports.options import ExportOptions
from panoplan.exports.photo_pixels import has_photo
from panoplan.geometry.frame import Array, column_longitudes
from panoplan.layout.home import Home, HomePhoto, HomeRoom, Storey
from panoplan.layout.quantities import printable
from panoplan.layout.solid_walls import solid_stretches
from panoplan.layout.spreading import beside, floor_bounds, squared
from panoplan.meshes.views import storey_views

_SECTORS = 24
_TOO_CLOSE = 1.0  # Metres: a nearer wall fills the screen.
_FAR_ENOUGH = 6.0  # Metres: a longer view is no better.
_VIEW_SHARE = 0.25  # Of a full turn: what a screen shows.
_ROW_GAP = 2.5


@dataclass(frozen=True, eq=False)
class Level:
    """A storey, or all of the loose parts together."""

    name: str
    parts: tuple[Storey, ...]
    is_loose: bool = False

    @property
    def elevation(self) -> float:
        return self.parts[0].elevation

    @property
    def rooms(self) -> list[HomeRoom]:
        return [room for part in self.parts for room in part.rooms]

    @cached_property
    def _walls(self) -> shapely.Geometry:
        stretches = np.concatenate([solid_stretches(part)[0] for part in self.parts])
        walls = shapely.MultiLineString(list(stretches))
        shapely.prepare(walls)
        return walls

    def is_clear(self, start: Array, end: Array) -> bool:
        """Whether no wall stands between two points of its plan."""
        return not self._walls.intersects(shapely.LineString([start[:2], end[:2]]))


@dataclass(frozen=True, eq=False)
class Stop:
    photo: HomePhoto
    level: Level
    part: Storey
    room: HomeRoom | None
    bearing: float
    """Radians clockwise from +Y to its most open view, which a visitor who jumps here faces."""
    blind: tuple[bool, ...]
    """For equal parts of a turn, clockwise from -Y, whether a wall is close."""

    @cached_property
    def foot(self) -> Array:
        return np.array([*self.photo.position, self.part.elevation])

    @property
    def eye(self) -> Array:
        return self.foot + np.array([0, 0, self.photo.camera_height])

    @property
    def name(self) -> str:
        return (room_name(self.room) if self.room else "") or "Room"

    def distance_to(self, point: Array) -> float:
        """On the plan."""
        return math.dist(self.photo.position, point[:2])


@dataclass(frozen=True, eq=False)
class Tour:
    home: Home
    """Square to the page, in one frame, with the loose parts as storeys and no hidden photo."""
    levels: list[Level]
    stops: list[Stop]
    first: Stop | None


def plan_tour(home: Home, options: ExportOptions) -> Tour:
    """A spot that never had a photo is a stop only if none has one."""
    home = squared(home)
    wanted = [photo for photo in home.photos if not photo.hidden]
    names = {photo.name for photo in wanted if has_photo(photo, options)}
    names = names or {photo.name for photo in wanted}

    def shown(part: Storey) -> Storey:
        return replace(part, photos=tuple(photo for photo in part.photos if photo.name in names))

    levels = [Level(part_name(home, part), (shown(part),)) for part in home.storeys if part.rooms]
    if loose := [shown(part) for part in home.loose if part.rooms]:
        levels.append(Level(NOT_JOINED, _in_rows(home, loose), is_loose=True))
    stops = [stop for level in levels for part in level.parts for stop in _stops(level, part)]
    parts = tuple(part for level in levels for part in level.parts)
    return Tour(replace(home, storeys=parts, loose=()), levels, stops, _first(home, stops))


def tour_title(home: Home, options: ExportOptions) -> str:
    return printable(options.sheet.address) or home_name(home) or "Tour"


def main_stop(room: HomeRoom, stops: list[Stop]) -> Stop | None:
    """Of those in a room, the nearest to its middle."""
    middle = np.array(room.room.shape.centroid.coords[0])
    inside = (stop for stop in stops if stop.room is room)
    return min(inside, key=lambda stop: stop.distance_to(middle), default=None)


def _in_rows(home: Home, loose: list[Storey]) -> tuple[Storey, ...]:
    """Beside the storeys, in a block about as wide as it is high."""
    across = math.ceil(math.sqrt(len(loose)))
    placed: list[Storey] = []
    drop = 0.0
    for start in range(0, len(loose), across):
        row = beside(home.storeys, loose[start : start + across])
        placed += (replace(part.moved(0, (0, -drop)), elevation=0.0) for part in row)
        drop += float(np.ptp(floor_bounds(row)[:, 1])) + _ROW_GAP
    return tuple(placed)


def _stops(level: Level, part: Storey) -> list[Stop]:
    rooms = {room.id: room for room in part.rooms}
    stops = []
    for view in storey_views(part):
        room, reach = rooms.get(view.photo.room or 0), view.reach
        stops.append(Stop(view.photo, level, part, room, _most_open(reach), _blind(reach)))
    return stops


def _blind(reach: Array) -> tuple[bool, ...]:
    return tuple(bool(np.median(far) < _TOO_CLOSE) for far in np.array_split(reach, _SECTORS))


def _most_open(reach: Array) -> float:
    window = np.hanning(round(2 * _VIEW_SHARE * len(reach)))
    around = np.tile(reach.clip(max=_FAR_ENOUGH), 3)
    depth = np.convolve(around, window, "same")[len(reach) : 2 * len(reach)]
    return float(column_longitudes(len(reach))[depth.argmax()])


def _first(home: Home, stops: list[Stop]) -> Stop | None:
    """The user's choice, or else the middle of the largest living room, or of the largest room."""
    for stop in stops:
        if stop.photo.name == home.first_photo:
            return stop
    ranked = [
        ((not stop.level.is_loose, room.type == "living", room.is_counted, room.area), room)
        for stop in stops
        if (room := stop.room)
    ]
    if not ranked:
        return next(iter(stops), None)
    return main_stop(max(ranked, key=lambda entry: entry[0])[1], stops)
