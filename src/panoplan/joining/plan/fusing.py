"""From a storey's placed photos to its rooms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from panoplan.geometry.frame import Array
from panoplan.geometry.polygon import dominant_direction
from panoplan.geometry.room import Room
from panoplan.geometry.wall_table import WallTable
from panoplan.joining.plan.faces import Likeness, aligned
from panoplan.joining.plan.fixtures import with_fixtures
from panoplan.joining.plan.open_plan import opened_up, with_open_edges, with_railings
from panoplan.joining.plan.openings import with_openings
from panoplan.joining.plan.regions import find_rooms
from panoplan.joining.plan.reuniting import reunited
from panoplan.joining.plan.room_types import room_type
from panoplan.joining.plan.sightings import sightings_from, wall_ends
from panoplan.joining.plan.sizing import agree_on_sizes
from panoplan.joining.plan.tidying import is_tidy, tidy_rooms
from panoplan.joining.plan.viewpoint import Viewpoint
from panoplan.layout.layout import RoomType

ONE_FACE = Likeness(errors=2.0, furthest=0.4, gap=-0.25)
_ALONG_THE_AXES = np.radians(1.0)
_SHORTEST_DOUBTFUL = 0.8


@dataclass(frozen=True, eq=False)
class FusedRoom:
    room: Room
    type: RoomType | None
    views: tuple[int, ...]
    """The photos that stand in it, or nearest to it."""


def fuse(views: Sequence[Viewpoint], camera_height: float) -> list[FusedRoom]:
    """Every room once, largest first. `camera_height` is the home's."""
    directions, weights = np.array([(view.room.direction, view.trust) for view in views]).T
    direction = dominant_direction(directions, weights)
    if abs(direction) < _ALONG_THE_AXES:
        return _fuse_squared(views, camera_height)
    rooms = _fuse_squared([view.turned(-direction) for view in views], camera_height)
    return [replace(fused, room=fused.room.turned(direction)) for fused in rooms]


def _fuse_squared(views: Sequence[Viewpoint], camera_height: float) -> list[FusedRoom]:
    floors, cameras = [], np.array([view.position for view in views])
    if len(views) > 1 or not is_tidy(views[0].placed.shape):
        views = agree_on_sizes(views)
        polygons = [view.placed.floor_polygon for view in views]
        outlines = aligned(polygons, sightings_from(views), ONE_FACE)
        floors = tidy_rooms(find_rooms(views, outlines), cameras)
    if not floors:
        room = max(views, key=lambda view: view.trust).placed
        room = replace(
            room, camera_height=camera_height, room_height=_ceiling(views, camera_height)
        )
        return [FusedRoom(room, room_type(room.area, views), tuple(range(len(views))))]
    walled = _fitted_out(floors, views, camera_height)
    standing = [[views[index] for index in fused.views] for fused in walled]
    whole = reunited([fused.room for fused in walled], [fused.type for fused in walled], standing)
    if len(whole) < len(walled):
        walled = _fitted_out(tidy_rooms(whole, cameras), views, camera_height)
    floors = opened_up([fused.room for fused in walled], [fused.type for fused in walled])
    fitted, finished = _fitted_out(floors, views, camera_height), []
    table = WallTable([fused.room for fused in fitted])
    for index, fused in enumerate(fitted):
        if fused.type == "balcony":
            fused = replace(fused, room=with_railings(table, index))
        room = with_fixtures(fused.room, fused.type, [views[index] for index in fused.views])
        finished.append(replace(fused, room=replace(room, doubtful_walls=_unseen(room, views))))
    return sorted(finished, key=lambda fused: -fused.room.area)


def _fitted_out(
    floors: Sequence[shapely.Polygon], views: Sequence[Viewpoint], camera_height: float
) -> list[FusedRoom]:
    """Floors as rooms, with their ceilings, types and openings."""
    cameras = shapely.points([view.position for view in views])
    distances = shapely.distance(np.array(floors)[:, None], cameras)
    rooms, types, members = [], [], []
    for index, (corners, open_walls) in enumerate(with_open_edges(floors)):
        members.append(tuple(np.flatnonzero(distances.argmin(axis=0) == index).tolist()))
        own = [views[view] for view in members[-1] or [distances[index].argmin()]]
        rooms.append(
            Room(corners, camera_height, _ceiling(own, camera_height), open_walls=open_walls)
        )
        types.append(room_type(rooms[-1].area, own))
    outdoors = {index for index, kind in enumerate(types) if kind == "balcony"}
    return list(map(FusedRoom, with_openings(rooms, views, outdoors), types, members))


def _ceiling(views: Sequence[Viewpoint], camera_height: float) -> float:
    heights, weights = zip(*((view.room.room_height, view.trust) for view in views), strict=True)
    middle = np.quantile(heights, 0.5, weights=weights, method="inverted_cdf")
    return max(float(middle), 1.05 * camera_height)


def _unseen(room: Room, views: Sequence[Viewpoint]) -> frozenset[int]:
    """The walls that no photo is sure of, over most of their length."""
    ends = wall_ends(room.floor_polygon)
    shares = np.linspace(0.1, 0.9, 5)[:, None, None]
    points: Array = (ends[:, 0] * shares + ends[:, 1] * (1 - shares)).reshape(-1, 2)
    seen = np.zeros(len(points), bool)
    for view in views:
        if shapely.dwithin(room.shape, shapely.Point(view.position), 1.0):
            seen |= np.abs(view.look_at(points)[0]) < 0.5
    doubtful = (seen.reshape(5, -1).mean(axis=0) < 0.3) & (room.wall_lengths > _SHORTEST_DOUBTFUL)
    return frozenset(np.flatnonzero(doubtful).tolist()) - room.open_walls
