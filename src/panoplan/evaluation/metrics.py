"""How alike two rooms are. They share the camera, and the prediction takes the truth's scale."""

from functools import cache

import numpy as np
import shapely

from panoplan.geometry.frame import ASSUMED_CAMERA_HEIGHT, Array, column_longitudes, row_latitudes
from panoplan.geometry.room import Room
from panoplan.geometry.visibility import nearest_walls, visible_polygon

DELTA_1 = 1.25


def _ious(first: tuple[Array, float], second: tuple[Array, float]) -> tuple[float, float]:
    """2D and 3D IoU of two (polygon, height) prisms on one floor."""
    shapes = shapely.make_valid([shapely.Polygon(first[0]), shapely.Polygon(second[0])])
    areas, heights = shapely.area(shapes), np.array([first[1], second[1]])
    # Without a grid, GEOS can find no overlap between polygons that differ only in the last bit.
    shared = min(shapely.intersection(*shapes, grid_size=1e-9).area, areas.min())
    volume = shared * heights.min()
    return float(shared / (areas.sum() - shared)), float(volume / (areas @ heights - volume))


def _prism(room: Room, polygon: Array) -> tuple[Array, float]:
    return polygon / room.camera_height, room.room_height / room.camera_height


def ious(truth: Room, prediction: Room) -> tuple[float, float]:
    """2D and 3D intersection over union, from 0 to 1."""
    return _ious(_prism(truth, truth.floor_polygon), _prism(prediction, prediction.floor_polygon))


def iou_2d(truth: Room, prediction: Room) -> float:
    return ious(truth, prediction)[0]


def iou_3d(truth: Room, prediction: Room) -> float:
    return ious(truth, prediction)[1]


def visible_ious(truth: Room, prediction: Room) -> tuple[float, float]:
    """The IoUs of the parts that the camera sees. Both rooms must hold it."""
    return _ious(*(_prism(it, visible_polygon(it.floor_polygon)) for it in (truth, prediction)))


def wall_distances(room: Room, width: int) -> Array:
    """Each column's horizontal distance to the nearest wall, in metres at a 1.6 m camera."""
    distance, _ = nearest_walls(room.floor_polygon, column_longitudes(width))
    return distance * (ASSUMED_CAMERA_HEIGHT / room.camera_height)


@cache
def _row_sums(width: int) -> tuple[Array, Array]:
    """Tangents of half the rows, from the horizon out, and running sums of sec², csc², sec·csc."""
    latitudes = row_latitudes(width // 2)[: width // 4][::-1]
    sec, csc = 1 / np.cos(latitudes), 1 / np.sin(latitudes)
    sums = np.cumsum([sec * sec, csc * csc, sec * csc], axis=1)
    return np.tan(latitudes), np.pad(sums, ((0, 0), (1, 0)))


def depth_scores(truth: Room, prediction: Room, width: int = 1024) -> tuple[float, float]:
    """RMSE in metres and δ1 over a depth map `width` wide. Both rooms must hold the camera.

    A pixel's depth is d·sec φ on a wall and k·csc φ on the ceiling or the floor. So each half
    column has three runs of rows (both on a wall, one on a wall, neither), each summed in closed
    form: the result is that of the depth maps, without making them.
    """
    tangents, (sec2, csc2, mixed) = _row_sums(width)
    rooms = truth, prediction
    # Room, then ceiling or floor, then column.
    d = np.array([wall_distances(room, width) for room in rooms])[:, None].repeat(2, axis=1)
    planes = [(room.ceiling_z / room.camera_height, 1.0) for room in rooms]
    k = (np.array(planes) * ASSUMED_CAMERA_HEIGHT)[..., None].repeat(width, axis=2)
    wall_rows = np.searchsorted(tangents, k / d)
    low, high = wall_rows.min(axis=0), wall_rows.max(axis=0)
    taller = wall_rows[0] > wall_rows[1]
    wall, plane = np.where(taller, d[0], d[1]), np.where(taller, k[1], k[0])
    squares = (
        (d[0] - d[1]) ** 2 * sec2[low]
        + wall**2 * (sec2[high] - sec2[low])
        + plane**2 * (csc2[high] - csc2[low])
        - 2 * wall * plane * (mixed[high] - mixed[low])
        + (k[0] - k[1]) ** 2 * (csc2[-1] - csc2[high])
    )
    first = np.searchsorted(tangents, plane / wall / DELTA_1, side="right").clip(low, high)
    last = np.searchsorted(tangents, plane / wall * DELTA_1).clip(low, high)
    close = _within(d) * low + (last - first) + _within(k) * (len(tangents) - high)
    pixels = width * width // 2
    return float(np.sqrt(max(squares.sum(), 0) / pixels)), float(close.sum() / pixels)


def _within(pair: Array) -> Array:
    return pair.max(axis=0) < DELTA_1 * pair.min(axis=0)
