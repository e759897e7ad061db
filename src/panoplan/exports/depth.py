"""For each of the photo's pixels, the distance to the empty room, in 16-bit millimetres."""

import numpy as np
from PIL import Image

from panoplan.drawing.captions import description
from panoplan.errors import ExportError
from panoplan.exports.images import png_bytes
from panoplan.exports.options import ExportOptions
from panoplan.geometry.frame import (
    Array,
    column_longitudes,
    longitude_to_x,
    plan_longitude,
    plan_points,
)
from panoplan.geometry.room import Room
from panoplan.geometry.sight import first_walls
from panoplan.layout.home import Home
from panoplan.layout.layout import Layout

_LARGEST = 65_535
_BLOCK_PIXELS = 2**17
_LEAST_RAYS = 32_768


def write_depth(layout: Layout, options: ExportOptions) -> bytes:
    """Along the ray. Zero where it is unknown: through a passage or open edge, or past 65.535 m."""
    room, frame = layout.room, layout.frame
    # An odd number of rays to a column, so that in a level photo one goes through its centre.
    rays = frame.width * (_LEAST_RAYS // frame.width | 1)
    reach, gap_bottom, gap_top = _walls_around(room, column_longitudes(rays))
    depth = np.zeros((frame.height, frame.width), np.uint16)
    step = max(1, _BLOCK_PIXELS // frame.width)
    for first in range(0, frame.height, step):
        rows = np.arange(first, min(first + step, frame.height))
        directions = frame.to_directions(np.arange(frame.width), rows[:, None])
        ray = longitude_to_x(plan_longitude(directions), rays).round().astype(int) % rays
        rise = directions[..., 2]
        with np.errstate(divide="ignore", invalid="ignore"):
            to_wall = reach[ray] / np.sqrt(np.maximum(1 - rise**2, 0))
            to_level = np.where(rise > 0, room.ceiling_z, room.camera_height) / np.abs(rise)
            height = to_wall * rise + room.camera_height
        millimetres = np.minimum(to_wall, to_level) * 1000
        unknown = (to_wall < to_level) & (gap_bottom[ray] <= height) & (height <= gap_top[ray])
        depth[rows] = np.where(unknown | (millimetres > _LARGEST), 0, millimetres.round())
    note = (
        f"Millimetres along each ray; 0 is unknown. {description(Home.of(layout), options.units)}"
    )
    return png_bytes(Image.fromarray(depth), note)


def _walls_around(room: Room, longitudes: Array) -> tuple[Array, Array, Array]:
    """At each longitude: how far the wall is, and the bottom and top of any gap in it."""
    if not room.contains_camera:
        message = "the camera is outside the room, so the photo's pixels have no depth in it"
        raise ExportError("camera_outside", message)
    reach, wall = first_walls(room, longitudes)
    along = room.distance_along_wall(wall, plan_points(longitudes, reach))
    gaps = np.full((len(longitudes), 2), np.nan)
    for each in room.openings:
        if each.kind == "passage":
            through = (wall == each.wall) & (each.start <= along) & (along <= each.end)
            gaps[through] = each.bottom, each.top
    gaps[np.isin(wall, list(room.open_walls))] = 0, room.room_height
    return reach, gaps[:, 0], gaps[:, 1]
