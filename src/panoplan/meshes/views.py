"""How well each photo of a storey sees a surface."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from panoplan.geometry.frame import Array, PhotoFrame, column_longitudes, plan_points, yaw_rotation
from panoplan.geometry.polygon import cross
from panoplan.layout.home import HomePhoto, HomeRoom, Storey
from panoplan.meshes.mesh import Plane

TRIPOD_REACH = 0.4
"""The radius of floor that a tripod may hide, in camera heights."""

_RAYS = 1024
_RAY_SEGMENT_PAIRS = 2**19
_IN_DOORWAY = 0.5  # Metres from a door's middle. A door with a camera in it is open.
_FROM_NEXT_ROOM = 0.03  # Such a view passes a frame and perhaps a leaf, which we know nothing of.
_MOST_VIEWS = 8


@dataclass(frozen=True, eq=False)
class View:
    photo: HomePhoto
    eye: Array
    """(3,), in the meshes' frame."""
    to_image: Array
    """(3, 3): directions in the meshes' frame, times this, are in the photo's."""
    reach: Array
    """How far it sees at each of `_RAYS` longitudes, erring on the far side."""

    def sees(self, x: Array, y: Array, slack: float) -> Array:
        """Which plan offsets from the eye no wall hides."""
        ray = ((np.arctan2(x, y) + np.pi) * (_RAYS / (2 * np.pi))).astype(int) % _RAYS
        return x * x + y * y <= (self.reach[ray] + slack) ** 2

    def offsets(self, plane: Plane, across: Array, upward: Array) -> tuple[Array, Array]:
        """From the eye to a grid on a plane: (columns, 3) and (rows, 3), whose sums those are."""
        by_column = plane.origin - self.eye + across[:, None] * plane.axes[0]
        return by_column, upward[:, None] * plane.axes[1]

    def quality(self, plane: Plane, across: Array, upward: Array, slack: float) -> Array:
        """(rows, columns): pixels per square metre, up to a factor; 0 where it is not seen."""
        by_column, by_row = (
            part.astype(np.float32) for part in self.offsets(plane, across, upward)
        )
        facing = float((self.eye - plane.origin) @ plane.normal)
        if facing <= 0:
            return np.zeros((len(upward), len(across)), np.float32)
        z = by_row[:, 2:] + by_column[:, 2]
        # A wall's rows all lie over one line of the plan.
        rows = by_row if plane.wall is None else by_row[:1]
        x, y = rows[:, :1] + by_column[:, 0], rows[:, 1:2] + by_column[:, 1]
        flat = x * x + y * y
        squared = flat + z * z
        seen = self.sees(x, y, slack)
        if plane.normal[2] > 0.5:
            seen &= flat > (TRIPOD_REACH * facing) ** 2
        if self.photo.frame.is_cropped:
            rise = (by_row @ self.to_image)[:, 2:] + (by_column @ self.to_image)[:, 2]
            seen = seen & _in_photo(self.photo.frame, rise / np.sqrt(squared))
        return (seen * facing / (squared * np.sqrt(squared))).astype(np.float32)


def storey_views(part: Storey) -> list[View]:
    walls, doors = _blockers(part)
    views = []
    for photo in part.photos:
        position = np.array(photo.position)
        shut = doors - position
        shut = shut[np.hypot(*shut.mean(axis=1).T) > _IN_DOORWAY]
        # Only its far face stops the view, so that its threshold is seen.
        shut = shut[cross(shut[:, 0], shut[:, 1]) > 0]
        reach = _first_hits(np.concatenate([walls - position, shut]))
        reach = np.max([np.roll(reach, step) for step in (-1, 0, 1)], axis=0).astype(np.float32)
        to_level = yaw_rotation(math.radians(photo.heading))
        eye = np.array([*position, part.elevation + photo.camera_height])
        views.append(View(photo, eye, to_level @ photo.frame.levelling, reach))
    return views


def views_of(room: HomeRoom, views: list[View]) -> dict[View, float]:
    """The photos that see most of a room, each with how far it is trusted there."""
    shape = room.room.shape
    middle = shapely.get_coordinates(shape.point_on_surface())
    edge = shapely.get_coordinates(shape.exterior.segmentize(max(0.5, shape.length / 200)))
    points = np.concatenate([middle, edge + 0.05 * (middle - edge)])
    trust, seen = {}, {}
    for view in views:
        is_inside = shapely.contains_xy(shape, *view.photo.position)
        trust[view] = 1.0 if is_inside else _FROM_NEXT_ROOM
        x, y = (points - view.eye[:2]).T
        seen[view] = trust[view] * view.sees(x, y, 0).mean()
    best = sorted(views, key=lambda view: -seen[view])[:_MOST_VIEWS]
    return {view: trust[view] for view in best if seen[view] > 0}


def _blockers(part: Storey) -> tuple[Array, Array]:
    """Segments (N, 2, 2) of solid wall, and of the doors that join two rooms."""
    joining = part.connections
    walls, doors = [], []
    for room in part.rooms:
        for wall in room.walls:
            if wall.open:
                continue
            start, way = np.array(wall.start), np.subtract(wall.end, wall.start) / wall.length
            done = 0.0
            for opening in sorted(room.openings, key=lambda opening: opening.start):
                is_door = opening.kind == "door" and opening.id in joining
                if opening.wall == wall.index and (is_door or opening.kind == "passage"):
                    walls.append(start + np.outer([done, max(done, opening.start)], way))
                    if is_door:
                        doors.append(start + np.outer([opening.start, opening.end], way))
                    done = max(done, opening.end)
            walls.append(start + np.outer([done, wall.length], way))
    return np.reshape(walls, (-1, 2, 2)), np.reshape(doors, (-1, 2, 2))


def _first_hits(segments: Array) -> Array:
    """The distance from the origin to the nearest segment, at each of `_RAYS` longitudes."""
    rays = plan_points(column_longitudes(_RAYS))[:, None]
    nearest = np.full(_RAYS, 1e5)
    for block in np.array_split(segments, 1 + len(segments) * _RAYS // _RAY_SEGMENT_PAIRS):
        starts, edges = block[:, 0], block[:, 1] - block[:, 0]
        with np.errstate(divide="ignore", invalid="ignore"):
            facing = cross(rays, edges)
            distance, along = cross(starts, edges) / facing, cross(starts, rays) / facing
        hits = (distance > 0) & (along >= -1e-9) & (along <= 1 + 1e-9)
        nearest = np.minimum(nearest, np.min(distance, axis=1, where=hits, initial=1e5))
    return nearest


def _in_photo(frame: PhotoFrame, sines: Array) -> Array:
    top, bottom = frame.latitude_range
    margin = 0.01  # The last row is blended with the padding beyond it.
    return (sines <= math.sin(top) - margin * math.cos(top) + 1e-6) & (
        sines >= math.sin(bottom) + margin * math.cos(bottom) - 1e-6
    )
