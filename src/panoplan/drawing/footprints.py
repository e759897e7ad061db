"""Walls given a thickness, outside the floor polygon, for the plan and for building models."""

import numpy as np
import shapely

from panoplan.geometry.frame import Array
from panoplan.geometry.polygon import cross, inward_normals
from panoplan.geometry.room import Room

WALL_THICKNESS = 0.12
"""Metres. Nominal: a photo shows only one face of a wall."""


def wall_strip(room: Room, wall: int, start: float, end: float, near: float, far: float) -> Array:
    """The corners (4, 2) of a rectangle along a wall, from `near` to `far` outside its face."""
    first, second = room.point_on_wall(wall, start), room.point_on_wall(wall, end)
    along = (second - first) / (end - start)
    outward = np.array([-along[1], along[0]])
    return np.array([first, second, second, first]) + np.outer([near, near, far, far], outward)


def wall_footprints(room: Room) -> dict[int, shapely.Polygon]:
    """For each wall that is not open, its plan. Neighbours meet on their corner's bisector."""
    polygon, outward = room.floor_polygon, -inward_normals(room.floor_polygon)
    count = len(polygon)

    def outer_end(wall: int, neighbour: int, corner: int) -> Array:
        cosine = outward[wall] @ outward[neighbour]
        # A mitre at a sharp corner would be a long spike.
        if neighbour in room.open_walls or cosine < -0.8:
            return polygon[corner] + outward[wall] * WALL_THICKNESS
        mitre = (outward[wall] + outward[neighbour]) / (1 + cosine)
        return polygon[corner] + mitre * WALL_THICKNESS

    footprints = {}
    for wall in sorted(set(range(count)) - room.open_walls):
        after = (wall + 1) % count
        start, end = polygon[wall], polygon[after]
        outer_start, outer = (
            outer_end(wall, (wall - 1) % count, wall),
            outer_end(wall, after, after),
        )
        corners = [start, end, outer, outer_start]
        if (outer - outer_start) @ (end - start) <= 0:  # A short wall's two mitres meet early.
            share = cross(end - start, outer - end) / cross(outer_start - start, outer - end)
            corners = [start, end, start + (outer_start - start) * share]
        footprint = shapely.Polygon(corners)
        # Across a thin partition, a wall must not stand in the room beyond.
        parts = shapely.get_parts(footprint - room.shape)
        largest = max(parts, key=lambda part: part.area, default=footprint)
        footprints[wall] = largest if largest.area > 0 else footprint
    return footprints
