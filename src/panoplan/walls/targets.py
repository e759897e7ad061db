"""What a perfect network would say about a room."""

import numpy as np

from panoplan.geometry.frame import (
    Array,
    column_longitudes,
    latitude_at,
    plan_longitude,
    plan_points,
    wrap_angle,
)
from panoplan.geometry.polygon import cast_rays, inward_normals, visible_corners
from panoplan.geometry.room import OPENING_KINDS, Room
from panoplan.walls.evidence import Evidence, OpeningEvidence

CORNER_DECAY = 0.96
"""Per column of a 1024-wide panorama, as in HorizonNet."""
SLANT = np.radians(5.0)


def column_openings(room: Room, longitudes: Array) -> Array:
    """The index of the opening seen at each longitude, or -1."""
    distance, wall = cast_rays(room.floor_polygon, longitudes)
    along = room.distance_along_wall(wall, plan_points(longitudes, distance))
    shown = np.full(len(longitudes), -1)
    for index, opening in enumerate(room.openings):
        shown[(wall == opening.wall) & (opening.start <= along) & (along <= opening.end)] = index
    return shown


def room_evidence(room: Room, columns: int) -> Evidence:
    """The truth at each column's centre, for a room that contains the camera."""
    longitudes = column_longitudes(columns)
    polygon = room.floor_polygon
    distance, wall = cast_rays(polygon, longitudes)
    corners = plan_longitude(polygon[visible_corners(polygon)])
    gap = np.abs(wrap_angle(longitudes[:, None] - corners)).min(axis=1, initial=np.pi)
    normal = inward_normals(polygon)[wall]
    skew = wrap_angle(plan_longitude(normal) - room.direction, np.pi / 2)

    kinds = np.zeros(columns, dtype=int)
    heights = np.zeros((2, columns))
    shown = column_openings(room, longitudes)
    for index, opening in enumerate(room.openings):
        covered = shown == index
        kinds[covered] = 1 + OPENING_KINDS.index(opening.kind)
        heights[:, covered] = [[opening.top], [opening.bottom]]
    top, bottom = latitude_at(distance, heights - room.camera_height)

    ceiling, floor = room.boundary_latitudes(longitudes)
    return Evidence(
        ceiling=ceiling,
        floor=floor,
        corner=CORNER_DECAY ** (gap * 1024 / (2 * np.pi)),
        normal=normal,
        slanted=(np.abs(skew) > SLANT).astype(float),
        ratio=room.ceiling_z / room.camera_height,
        openings=OpeningEvidence(np.eye(1 + len(OPENING_KINDS))[:, kinds], top, bottom),
    )
