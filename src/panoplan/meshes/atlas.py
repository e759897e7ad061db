"""The photo projected onto a room's surfaces, packed into one texture."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from panoplan.geometry.frame import Array, PhotoFrame, column_longitudes, plan_points
from panoplan.geometry.room import Room
from panoplan.geometry.sight import first_walls, in_sight
from panoplan.layout.layout import Layout
from panoplan.meshes.mesh import COLOURS, Plane, Surface
from panoplan.panorama.resample import sample_sphere

_PADDING = 4  # Texels round each plane, so that filtering does not reach its neighbour.
_TEXELS_PER_PIXEL = 0.8  # Most of a panorama's pixels are spent near its poles.
_SIGHT_RAYS = 2048


@dataclass(frozen=True, eq=False)
class Atlas:
    pixels: Array
    """RGB."""
    density: float
    """Texels per metre."""
    corners: dict[Plane, tuple[int, int]]
    """The (x, y) of each plane's padded top left texel."""

    def uv(self, surface: Surface) -> Array:
        """Texture coordinates (N, 2), with (0, 0) at the top left as in glTF."""
        from_top = surface.points * [1, -1] + [0, surface.plane.size[1]]
        texels = from_top * self.density + self.corners[surface.plane] + _PADDING
        return texels / self.pixels.shape[1::-1]


def bake_atlas(layout: Layout, surfaces: list[Surface], photo: Array) -> Atlas:
    """What the camera could not see gets a plain colour, never the pixels of what hides it."""
    planes = list(dict.fromkeys(surface.plane for surface in surfaces))
    width = max(photo.shape[1], 256)
    density = min(
        math.sqrt(_TEXELS_PER_PIXEL * width**2 / 2 / sum(math.prod(it.size) for it in planes)),
        (width - 2 * _PADDING - 1) / max(max(plane.size) for plane in planes),
    )
    sizes = {it: [math.ceil(side * density) + 2 * _PADDING for side in it.size] for it in planes}
    corners, height = _pack(sizes, width)
    pixels = np.full((height, width, 3), 128, np.uint8)
    charts = []
    for plane in planes:
        (x, y), (columns, rows) = corners[plane], sizes[plane]
        chart = pixels[y : y + rows, x : x + columns]
        charts.append((plane, chart, _project(layout, plane, density, photo, chart)))
    _fill_hidden(charts)
    return Atlas(pixels, density, corners)


def _pack(sizes: dict[Plane, list[int]], width: int) -> tuple[dict[Plane, tuple[int, int]], int]:
    """Tallest first, each on the first shelf with room for it. Also the height used."""
    corners, height = {}, 0
    shelves: dict[int, int] = {}
    for plane in sorted(sizes, key=lambda plane: -sizes[plane][1]):
        columns, rows = sizes[plane]
        y = next((y for y, used in shelves.items() if used + columns <= width), height)
        corners[plane] = shelves.get(y, 0), y
        shelves[y] = shelves.get(y, 0) + columns
        height = max(height, y + rows)
    return corners, height


def _project(layout: Layout, plane: Plane, density: float, photo: Array, chart: Array) -> Array:
    """Fill a plane's chart from the photo. Returns which of its texels the camera saw."""
    rows, columns = chart.shape[:2]
    across = ((np.arange(columns) + 0.5 - _PADDING) / density).clip(0, plane.size[0])
    upward = (plane.size[1] - (np.arange(rows) + 0.5 - _PADDING) / density).clip(0, plane.size[1])
    foot = plane.origin + across[:, None] * plane.axes[0]
    by_column = (foot @ layout.frame.levelling).astype(np.float32)
    by_row = (upward[:, None] * plane.axes[1] @ layout.frame.levelling).astype(np.float32)
    directions = cv2.merge([by_row[:, None, axis] + by_column[:, axis] for axis in range(3)])
    chart[:] = sample_sphere(photo, directions)
    if not layout.room.contains_camera:
        seen = np.zeros((rows, columns), bool)
    elif plane.wall is None:
        seen = _seen_on_level(layout.room, plane, density, (rows, columns))
    else:
        seen = np.tile(in_sight(layout.room, foot[:, :2]), (rows, 1))
        seen &= plane.origin @ plane.normal < 0
    return seen & _in_photo(layout.frame, directions) if layout.frame.is_cropped else seen


def _seen_on_level(room: Room, plane: Plane, density: float, shape: tuple[int, int]) -> Array:
    def texels(points: Array) -> list[Array]:
        on_plane = (points - plane.origin[:2]) @ plane.axes[:, :2].T
        from_top = (on_plane * [1, -1] + [0, plane.size[1]]) * density + _PADDING - 0.5
        return [from_top.round().astype(np.int32)]

    longitudes = column_longitudes(_SIGHT_RAYS)
    in_view = texels(plan_points(longitudes, first_walls(room, longitudes)[0]))
    mask = np.zeros(shape, np.uint8)
    # A margin beyond the walls, but not into hidden floor, keeps plain colour from bleeding in.
    cv2.polylines(mask, in_view, True, (1,), 2 * _PADDING)
    cv2.fillPoly(mask, texels(room.floor_polygon), (0,))
    cv2.fillPoly(mask, in_view, (1,))
    cv2.polylines(mask, in_view, True, (1,), 2)  # The rays cut corners.
    return mask.view(bool)


def _in_photo(frame: PhotoFrame, directions: Array) -> Array:
    top, bottom = frame.latitude_range
    margin = 0.005  # The last row is blended with the padding beyond it.
    sines = directions[..., 2] / np.linalg.norm(directions, axis=-1)
    return (sines <= math.sin(top) - margin * math.cos(top) + 1e-6) & (
        sines >= math.sin(bottom) + margin * math.cos(bottom) - 1e-6
    )


def _fill_hidden(charts: list[tuple[Plane, Array, Array]]) -> None:
    """Hidden floor and ceiling take their own usual colour, and hidden walls that of all walls."""
    samples = [chart[::8, ::8][seen[::8, ::8]] for _, chart, seen in charts]
    on_walls = [
        each for each, chart in zip(samples, charts, strict=True) if chart[0].wall is not None
    ]
    wall_colour = _usual_colour(np.concatenate([np.empty((0, 3)), *on_walls]))
    for (plane, chart, seen), sample in zip(charts, samples, strict=True):
        if not seen.all():
            colour = _usual_colour(sample) if plane.wall is None else wall_colour
            plain = cv2.repeat(colour.reshape(1, 1, 3), *seen.shape)
            cv2.copyTo(plain, (~seen).view(np.uint8), chart)


def _usual_colour(samples: Array) -> Array:
    return np.array(np.median(samples, axis=0) if len(samples) else COLOURS["wall"], np.uint8)
