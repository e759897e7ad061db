"""The solid walls around and between rooms, of which a photo shows only the inside faces."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from panoplan.geometry.frame import Array
from panoplan.geometry.polygon import cross
from panoplan.geometry.room import Opening, Room
from panoplan.layout.home import LISTED_APART, Home, HomeRoom, Storey

WALL_THICKNESS = 0.12
"""Metres, around a room that stands alone. Nominal, like the next."""
OUTER_THICKNESS = 0.26

_THICKEST_WALL = 0.6  # Rooms further apart than this each have a wall of their own.
_THINNEST_WALL = 0.06
_RAIL_THICKNESS = 0.07
_NARROWEST_RECESS = 1.5  # Between inside faces. A narrower slot has no space for a porch.
_NARROWEST_VOID = 0.4  # A narrower space between walls is drawn solid.
_LARGEST_VOID = 12.0  # Square metres. A larger one is a courtyard, outside the outer walls.
_SHALLOWEST_CUPBOARD = 0.45
_LARGEST_JOG = 0.3
_LARGEST_PIER = (1.8, 0.5)  # Wide and deep, as a chimney breast, which is solid.
_HAIR = 0.002


@dataclass(frozen=True, eq=False)
class Gap:
    """An opening through a wall's whole thickness, as the first room that has it sees it."""

    room: HomeRoom
    opening: Opening
    depth: float
    is_inner: bool
    beyond: HomeRoom | None = None
    """The room on its other side, if that has the opening too."""

    @property
    def is_cupboard(self) -> bool:
        """It stands well before another room, which has no opening there."""
        is_blind = self.is_inner and self.beyond is None and self.opening.kind != "window"
        return is_blind and self.depth > _SHALLOWEST_CUPBOARD

    def strip(self, near: float, far: float) -> Array:
        return wall_strip(
            self.room.room, self.opening.wall, self.opening.start, self.opening.end, near, far
        )

    @property
    def corners(self) -> Array:
        """(4, 2): its start and end on the room's face, then its end and start on the other."""
        return self.strip(0, self.depth)

    @property
    def cut(self) -> shapely.Polygon:
        """Between rooms it is a little deeper than the wall, whose faces may not be parallel."""
        beyond = _THINNEST_WALL if self.is_inner else _HAIR
        return shapely.Polygon(self.strip(-_THINNEST_WALL, self.depth + beyond))


@dataclass(frozen=True, eq=False)
class Walls:
    solid: shapely.Geometry
    """With no openings cut, and nothing along open edges."""
    rails: shapely.Geometry
    """Around balconies."""
    envelope: shapely.Geometry
    """All within the walls' outer faces, and the balconies."""
    open_floor: shapely.Geometry
    """The floor between rooms that an open edge joins."""
    voids: shapely.Geometry
    """Spaces within the outer walls that no photo shows, such as cupboards and stairwells."""
    gaps: tuple[Gap, ...]

    @property
    def pierced(self) -> shapely.Geometry:
        return self.solid - shapely.union_all([gap.cut for gap in self.gaps])


def wall_strip(room: Room, wall: int, start: float, end: float, near: float, far: float) -> Array:
    """The corners (4, 2) of a rectangle along a wall, from `near` to `far` outside its face."""
    first, second = room.floor_polygon[[wall, (wall + 1) % len(room.floor_polygon)]]
    along = (second - first) / room.wall_lengths[wall]
    outward = np.array([-along[1], along[0]])
    return (
        first
        + np.outer([start, end, end, start], along)
        + np.outer([near, near, far, far], outward)
    )


def outer_thickness(home: Home, part: Storey) -> float:
    """Nothing says which walls of a room that stands alone are outer ones, so all are light."""
    alone = len(part.rooms) == 1 and (len(home.rooms) == 1 or part in home.loose)
    return WALL_THICKNESS if alone else OUTER_THICKNESS


def area_within_outer_walls(part: Storey) -> float:
    """Square metres: `part.area`, with the inner walls and any small space that rooms enclose."""
    counted = [room for room in part.rooms if room.is_counted]
    if len(counted) < 2:
        return part.area
    apart = _floors(room for room in part.rooms if room.type in LISTED_APART)
    return max((_indoors(counted) - apart).area, part.area)


def _indoors(rooms: Iterable[HomeRoom]) -> shapely.Geometry:
    """All within the outer walls' inside faces."""
    return _filled(_closed(_floors(rooms), _NARROWEST_RECESS / 2), _LARGEST_VOID)


def build_walls(rooms: Sequence[HomeRoom], outer: float) -> Walls:
    """Walls fill the space between neighbours, and are `outer` metres thick elsewhere."""
    indoor = [room for room in rooms if room.type != "balcony" or len(rooms) == 1]
    floors = _floors(rooms)
    if len(rooms) == 1:
        body = _grown(floors, outer)
        solid, voids = body - floors, shapely.Polygon()
    else:
        inside = _indoors(indoor)
        voids = _wider_than(inside - _grown(floors, WALL_THICKNESS), _NARROWEST_VOID)
        body = _closed(_grown(_straightened(inside), outer), outer / 2)
        solid = (body - floors - voids) | _partitions(indoor)
    rails = _grown(_floors(room for room in rooms if room not in indoor), _RAIL_THICKNESS)
    envelope = body | rails
    rails -= body | floors
    probe = _Probe(rooms, solid | rails, outer)
    removed, shared = [], []
    for room in rooms:
        for wall in room.room.open_walls:
            strip, is_shared = probe.open_edge(room, wall)
            # A balcony has no wall at its edge, but keeps its rail.
            removed += [strip] * (is_shared or room in indoor)
            shared += [strip] * is_shared
    open_floor = shapely.union_all(shared) & solid
    if removed:
        strips = shapely.union_all(removed)
        solid, rails = _standing(solid - strips, rooms), rails - strips
    gaps = _gaps(rooms, probe)
    if cupboards := [gap for gap in gaps if gap.is_cupboard]:
        insides = (gap.strip(WALL_THICKNESS, gap.depth - WALL_THICKNESS) for gap in cupboards)
        hollow = shapely.union_all(list(map(shapely.Polygon, insides))) & solid
        solid, voids = solid - hollow, voids | hollow
        gaps = tuple(
            replace(gap, depth=WALL_THICKNESS) if gap in cupboards else gap for gap in gaps
        )
    return Walls(solid, rails, envelope, open_floor, voids, gaps)


def wall_pieces(rooms: Sequence[HomeRoom], walls: Walls) -> dict[tuple[int, int], shapely.Geometry]:
    """The solid shared out, by room id and wall index. A shared wall goes to its longest face."""
    probe, left = _Probe(rooms, walls.solid, WALL_THICKNESS), walls.solid
    faces = [(room, wall) for room in rooms for wall in room.walls if not wall.open]
    pieces = {}
    for room, wall in sorted(faces, key=lambda face: -face[1].length):
        depth, is_shared = probe.depth(room, wall.index, 0, wall.length)
        strip = wall_strip(room.room, wall.index, 0, wall.length, -_THINNEST_WALL, depth + _HAIR)
        piece = _without_slivers(left & shapely.Polygon(strip))
        if piece.area > (0.25 * wall.length * max(depth, _THINNEST_WALL) if is_shared else 1e-3):
            pieces[room.id, wall.index] = piece
            left -= shapely.Polygon(strip)
    keys = list(pieces)
    tree = shapely.STRtree(list(pieces.values()))
    for corner in shapely.get_parts(_without_slivers(left)):
        around = _grown(corner, 2 * _HAIR)
        touching = [keys[index] for index in tree.query(around, "intersects")]
        if touching:
            key = max(touching, key=lambda key: (pieces[key] & around).area)
            pieces[key] = _closed(pieces[key] | corner, _HAIR).simplify(_HAIR / 10)
    return dict(sorted(pieces.items()))


def along_walls(room: Room, indices: Sequence[int], thickness: float) -> shapely.Geometry:
    """The band on both sides of some walls' faces, with the corners between them filled."""
    faces = shapely.multilinestrings([(room.walls[i].start, room.walls[i].end) for i in indices])
    band = shapely.line_merge(faces).buffer(
        thickness + _HAIR, cap_style="flat", join_style="mitre", mitre_limit=2
    )
    return band - room.shape


class _Probe:
    """Finds how thick the wall is behind a stretch of a room's face."""

    def __init__(self, rooms: Sequence[HomeRoom], solid: shapely.Geometry, outer: float) -> None:
        self._rooms, self._solid, self._outer = rooms, solid, outer

    def depth(self, room: HomeRoom, wall: int, start: float, end: float) -> tuple[float, bool]:
        """Metres, and whether another room lies behind."""
        if len(self._rooms) == 1:
            return self._outer, False
        corners = wall_strip(room.room, wall, start, end, 0, _THICKEST_WALL + 0.1)
        shares = np.array([[0.2], [0.5], [0.8]])
        feet = corners[0] + shares * (corners[1] - corners[0])
        rays = shapely.linestrings(np.stack([feet, feet + corners[3] - corners[0]], axis=1))
        others = [other.room.shape for other in self._rooms if other is not room]
        hits = shapely.intersection(rays[:, None], others)
        reach = np.fmin.reduce(shapely.distance(shapely.points(feet)[:, None], hits), axis=1)
        if np.isfinite(reach).sum() >= 2:
            return float(np.nanmedian(reach)), True
        outside = shapely.difference(rays, self._solid)
        ends = [
            min(
                (far for far in shapely.distance(foot, shapely.get_parts(ray)) if far > 0.03),
                default=0,
            )
            for foot, ray in zip(shapely.points(feet), outside, strict=True)
        ]
        return float(np.median(ends)) or self._outer, False

    def open_edge(self, room: HomeRoom, wall: int) -> tuple[shapely.Polygon, bool]:
        length = float(room.room.wall_lengths[wall])
        depth, is_shared = self.depth(room, wall, 0, length)
        strip = wall_strip(room.room, wall, 0, length, -_THINNEST_WALL, depth + _THINNEST_WALL / 2)
        return shapely.Polygon(strip), is_shared


def _gaps(rooms: Sequence[HomeRoom], probe: _Probe) -> tuple[Gap, ...]:
    gaps: list[Gap] = []
    for room in rooms:
        for opening in room.openings:
            if opening.wall in room.room.open_walls:
                continue
            twin = next((gap for gap in gaps if _is_twin(gap, room, opening)), None)
            if twin is None:
                depth, is_inner = probe.depth(room, opening.wall, opening.start, opening.end)
                gaps.append(Gap(room, opening, depth, is_inner))
                continue
            leaf = twin.opening.leaf or (opening.leaf and opening.leaf.from_behind())
            joined = replace(twin, opening=replace(twin.opening, leaf=leaf), beyond=room)
            gaps[gaps.index(twin)] = joined
    return tuple(gaps)


def _is_twin(gap: Gap, room: HomeRoom, opening: Opening) -> bool:
    if gap.room is room or gap.beyond or gap.opening.id != opening.id:
        return False
    middle = room.room.point_on_wall(opening.wall, (opening.start + opening.end) / 2)
    return bool(np.hypot(*(gap.corners.mean(axis=0) - middle)) < gap.opening.width / 2 + 0.6)


def _floors(rooms: Iterable[HomeRoom]) -> shapely.Geometry:
    return shapely.union_all([room.room.shape for room in rooms])


def _grown(shape: shapely.Geometry, distance: float) -> shapely.Geometry:
    # A full mitre at a sharp corner would be a long spike, and a doubled corner has no direction.
    return shape.simplify(1e-6).buffer(distance, join_style="mitre", mitre_limit=2)


def _closed(shape: shapely.Geometry, radius: float) -> shapely.Geometry:
    """With every slot narrower than twice the radius filled."""
    return _grown(_grown(shape, radius), -radius) | shape


def _without_slivers(shape: shapely.Geometry) -> shapely.Geometry:
    return _wider_than(shape, 4 * _HAIR)


def _wider_than(shape: shapely.Geometry, width: float) -> shapely.Geometry:
    return _grown(_grown(shape, -width / 2), width / 2)


def _filled(shape: shapely.Geometry, largest_hole: float) -> shapely.Geometry:
    def is_kept(ring: shapely.LinearRing) -> bool:
        return shapely.Polygon(ring).area > largest_hole

    parts = [part for part in shapely.get_parts(shape) if part.area > 0]
    return shapely.union_all(
        [shapely.Polygon(part.exterior, list(filter(is_kept, part.interiors))) for part in parts]
    )


def _straightened(inside: shapely.Geometry) -> shapely.Geometry:
    """With small steps in its outline filled: rooms along one façade are never quite in line."""
    body = shapely.union_all([inside, *_pier_fillings(inside)])
    reach = _grown(body, _LARGEST_JOG + _HAIR)
    for _ in range(3):  # Filling one step can make the next.
        patches = [patch for patch in _step_fillings(body) if reach.contains(patch)]
        if not patches:
            break
        body = shapely.union_all([body, *patches])
    return body


def _outlines(body: shapely.Geometry) -> Iterator[tuple[Array, Array, Array]]:
    """Each piece's corners, clockwise, and the direction and length of the edge after each."""
    for part in shapely.get_parts(_closed(body, _HAIR)):
        if part.area > 0:
            ring = part.simplify(0.005).exterior
            corners = shapely.get_coordinates(ring.reverse() if ring.is_ccw else ring)
            edges = np.diff(corners, axis=0)
            lengths = np.hypot(*edges.T)
            yield corners[:-1], edges / lengths[:, None], lengths


def _swept(ends: Array, run: Array) -> shapely.Geometry:
    return shapely.MultiPoint([*ends, *(ends + run)]).convex_hull


def _pier_fillings(body: shapely.Geometry) -> Iterator[shapely.Geometry]:
    for corners, ways, lengths in _outlines(body):
        for index in np.flatnonzero(lengths < _LARGEST_PIER[0]):
            after = (index + 1) % len(corners)
            is_notch = ways[index - 1] @ ways[after] < -0.999 and cross(*ways[[index, after]]) > 0
            if is_notch and max(depths := lengths[[index - 1, after]]) < _LARGEST_PIER[1]:
                yield _swept(corners[[index, after]], ways[after] * min(depths))


def _step_fillings(body: shapely.Geometry) -> Iterator[shapely.Geometry]:
    for corners, ways, lengths in _outlines(body):
        for index in np.flatnonzero(lengths < _LARGEST_JOG):
            after = (index + 1) % len(corners)
            if ways[index - 1] @ ways[after] > 0.999:
                goes_out = cross(*ways[[index, after]]) < 0
                run = -lengths[index - 1] if goes_out else lengths[after]
                yield _swept(corners[[index, after]], ways[after] * run)


def _partitions(rooms: Sequence[HomeRoom]) -> shapely.Geometry:
    """A thin wall wherever two rooms touch, and so leave no space for one."""
    shapes = np.array([room.room.shape for room in rooms], dtype=object)
    pairs = shapely.STRtree(shapes).query(shapes, "dwithin", _THINNEST_WALL).T
    lines = [
        shapes[first].exterior & _grown(shapes[second], _THINNEST_WALL)
        for first, second in pairs
        if first < second
    ]
    joined = shapely.line_merge(shapely.union_all(lines))
    return joined.buffer(_THINNEST_WALL / 2, cap_style="flat", join_style="mitre", mitre_limit=2)


def _standing(solid: shapely.Geometry, rooms: Sequence[HomeRoom]) -> shapely.Geometry:
    """Less the posts that are left where open edges meet."""
    faces = [(wall.start, wall.end) for room in rooms for wall in room.walls if not wall.open]
    built = shapely.MultiLineString(faces)
    parts = shapely.get_parts(_without_slivers(solid))
    return shapely.union_all([part for part in parts if (_grown(part, 0.01) & built).length > 0.05])
