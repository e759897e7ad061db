"""A room on a floor that was cut or united as a shape, with what belongs on each wall."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from panoplan.editing.openings import with_openings_fitted
from panoplan.editing.outline import remove_wall
from panoplan.errors import LayoutError
from panoplan.geometry.frame import Array
from panoplan.geometry.polygon import as_clockwise, inward_normals
from panoplan.geometry.room import Opening, Room
from panoplan.geometry.wall_table import Stretch, WallTable
from panoplan.layout.home import HomeRoom

SMALLEST_ROOM = 0.25
"""Square metres."""
_SMALLEST_STEP = 0.07
_SLIVER = 0.04
_SAME_WALL = 0.15


def grown(shape: shapely.Geometry, distance: float) -> shapely.Geometry:
    return shape.buffer(distance, join_style="mitre")


def pieces(shape: shapely.Geometry) -> list[shapely.Polygon]:
    """The polygons that could be rooms, without slivers, the largest first."""
    # Each part by itself, so that two that are a hair apart stay two.
    parts = shapely.get_parts(
        [grown(grown(part, -_SLIVER), _SLIVER) for part in shapely.get_parts(shape)]
    )
    return sorted(
        (part for part in parts if part.area > SMALLEST_ROOM), key=lambda part: -part.area
    )


def corners_of(shape: shapely.Polygon) -> Array:
    """Clockwise, with no corner in a straight wall and no step too small to be real."""
    polygon = as_clockwise(shapely.get_coordinates(shape.simplify(0.004).exterior)[:-1])
    room = Room(polygon, 1.0, 2.0)
    while len(room.wall_ids) > 4 and room.wall_lengths.min() < _SMALLEST_STEP:
        try:
            plainer = Room(remove_wall(room, int(room.wall_lengths.argmin())).polygon, 1.0, 2.0)
        except LayoutError:
            break
        moved = plainer.shape.hausdorff_distance(room.shape)
        if len(plainer.wall_ids) >= len(room.wall_ids) or moved > 2 * _SMALLEST_STEP:
            break
        room = plainer
    return room.floor_polygon


def on_floor(room: HomeRoom, shape: shapely.Polygon, others: Sequence[HomeRoom] = ()) -> HomeRoom:
    """The room on a new floor, with the openings and fixtures that it and `others` have there.

    A wall that lies where one of the room's own did keeps its id.
    """
    old, donors = room.room, [room.room, *(other.room for other in others)]
    polygon = _with_ends_of_open_edges(corners_of(shape), donors)
    bare = Room(polygon, old.camera_height, old.room_height)
    table = WallTable([bare])
    ids: dict[int, int] = {}
    open_walls, doubtful = set(), set()
    for donor in donors:
        for wall, source in _same_walls(bare, donor):
            if donor is old and wall not in ids and old.wall_ids[source] not in ids.values():
                ids[wall] = old.wall_ids[source]
            open_walls |= {wall} if source in donor.open_walls else set()
            doubtful |= {wall} if source in donor.doubtful_walls else set()
    unused = iter(range(old.last_ids.wall + 1, old.last_ids.wall + 1 + len(polygon)))
    openings: dict[int, Opening] = {}
    for donor in donors:
        for hole in donor.openings:
            if stretch := table.under(donor.opening_ends(hole), _SAME_WALL):
                there = replace(hole, wall=stretch.wall, start=stretch.start, end=stretch.end)
                openings.setdefault(hole.id, there)
    fixtures = tuple(
        fixture if donor is old else replace(fixture, id=0)
        for donor in donors
        for fixture in donor.fixtures
        if shapely.intersects_xy(bare.shape, *fixture.centre)
    )
    new = replace(
        bare,
        open_walls=frozenset(open_walls),
        doubtful_walls=frozenset(doubtful),
        fixtures=fixtures,
        wall_ids=tuple(ids.get(wall) or next(unused) for wall in range(len(polygon))),
        last_ids=old.last_ids._replace(opening=max(donor.last_ids.opening for donor in donors)),
    )
    fitted = with_openings_fitted(new, list(openings.values()))
    return room.changed("outline", room=fitted, confidence=None)


def _same_walls(new: Room, old: Room) -> list[tuple[int, int]]:
    """Pairs of a new wall and an old one that run along each other, the longest runs first."""
    found: list[tuple[float, int, int]] = []
    for walls_of, table, swap in ((new, WallTable([old]), False), (old, WallTable([new]), True)):
        for wall, start in enumerate(walls_of.floor_polygon):
            ends = np.array([start, walls_of.floor_polygon[(wall + 1) % len(walls_of.wall_ids)]])
            if stretch := table.under(ends, _SAME_WALL):
                pair = (stretch.wall, wall) if swap else (wall, stretch.wall)
                found.append((-stretch.width, *pair))
    return [(wall, source) for _, wall, source in sorted(found)]


def _with_ends_of_open_edges(polygon: Array, donors: Sequence[Room]) -> Array:
    """A straight side that is part wall and part open edge needs a corner between them."""
    ring = shapely.LinearRing(polygon)
    edges = (wall for donor in donors for wall in donor.walls if wall.open)
    ends = [
        end
        for edge in edges
        if ring.distance(shapely.LineString([edge.start, edge.end]).centroid) < _SLIVER
        for end in (edge.start, edge.end)
    ]
    places = [ring.project(shapely.Point(corner)) for corner in polygon]
    corners = dict(zip(places, polygon, strict=True))
    for point in shapely.points(np.reshape(ends, (-1, 2))):
        place = ring.project(point)
        apart = np.abs(np.array([*corners, ring.length]) - place).min()
        if ring.distance(point) < _SLIVER and apart > _SMALLEST_STEP:
            corners[place] = np.array(ring.interpolate(place).coords[0])
    return np.array([corners[place] for place in sorted(corners)])


def united(first: HomeRoom, second: HomeRoom, thickest: float) -> shapely.Polygon:
    """Two rooms' floors, and the floor under the wall between them."""
    table = WallTable([first.room, second.room])
    floors = [first.room.shape, second.room.shape]
    for wall, normal in enumerate(inward_normals(first.floor_polygon)):
        for stretch in table.across(0, wall, -thickest, thickest):
            floors.append(_under_wall(table, stretch, normal))
    whole = grown(shapely.union_all([grown(floor, 0.003) for floor in floors]), -0.003)
    if not isinstance(whole, shapely.Polygon):
        raise LayoutError("rooms_apart", "only rooms that share a wall can be merged")
    if any(shapely.Polygon(hole).area > SMALLEST_ROOM for hole in whole.interiors):
        raise LayoutError("rooms_apart", "the merged room would run all round another")
    return shapely.Polygon(whole.exterior)


def _under_wall(table: WallTable, stretch: Stretch, inwards: Array) -> shapely.Geometry:
    ends = table.ends(stretch)
    return shapely.MultiPoint([*ends, *(ends + inwards * (stretch.gap + 0.02))]).convex_hull
