"""How much light reaches each point: ambient occlusion and soft shadows."""

from math import cos, pi, sin, sqrt

import numpy as np

from panoplan.geometry.frame import Array
from panoplan.synthetic.render.kernels import ONE, ZERO, f32, kernel
from panoplan.synthetic.render.raycast import View, locate
from panoplan.synthetic.render.surfaces import LIT_BY, NORMAL

_DITHER = np.array([0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5])
"""Neighbouring pixels take different samples, which `smooth` then averages."""
_OCCLUSION_TAPS = 8
_SAMPLES = 16 * _OCCLUSION_TAPS
_SPIRAL = np.array(
    [(cos(2.4 * k), sin(2.4 * k), (k + 0.5) / _SAMPLES) for k in range(_SAMPLES)], f32
)


@kernel
def geometry_planes(view: View, depth: Array, surface: Array) -> Array:
    """(7, rows, columns): each pixel's position from the camera, its normal and its zone."""
    rows, columns = depth.shape
    planes = np.empty((7, rows, columns), f32)
    east, north = view.east, view.north
    for row in range(rows):
        flat, up = view.flat[row], view.up[row]
        for column in range(columns):
            along = depth[row, column]
            planes[0, row, column] = along * flat * east[column]
            planes[1, row, column] = along * flat * north[column]
            planes[2, row, column] = along * up
            planes[6, row, column] = surface[row, LIT_BY, column]
            for axis in range(3):
                planes[3 + axis, row, column] = surface[row, NORMAL + axis, column]
    return planes


@kernel
def openness(planes: Array, flat: Array, strength: float) -> Array:
    """The share of ambient light that reaches each point, judged from its neighbours."""
    _, rows, columns = planes.shape
    result = np.empty((rows, columns), f32)
    for row in range(rows):
        widen = ONE / max(flat[row], f32(0.25))
        for column in range(columns):
            x, y, z = planes[0, row, column], planes[1, row, column], planes[2, row, column]
            reach = f32(rows / pi * 0.7) / max(sqrt(x * x + y * y + z * z), f32(1.2))
            hidden = ZERO
            for tap in range(_OCCLUSION_TAPS):
                k = _DITHER[(row & 3) * 4 + (column & 3)] + 16 * tap
                radius = ONE + reach * _SPIRAL[k, 2]
                j = np.uint64(min(max(row + int(radius * _SPIRAL[k, 1]), 0), rows - 1))
                i = column + int(radius * widen * _SPIRAL[k, 0])
                i = i + columns if i < 0 else (i - columns if i >= columns else i)
                dx, dy, dz = planes[0, j, i] - x, planes[1, j, i] - y, planes[2, j, i] - z
                square = dx * dx + dy * dy + dz * dz + f32(1e-4)
                rise = dx * planes[3, row, column] + dy * planes[4, row, column]
                rise = (rise + dz * planes[5, row, column]) / sqrt(square)
                hidden += max(rise - f32(0.08), ZERO) / (ONE + f32(2) * square * square)
            result[row, column] = ONE - hidden * f32(strength / _OCCLUSION_TAPS)
    return result


@kernel
def shadow(planes: Array, camera: Array, lights: Array, nearest: Array) -> Array:
    """Whether each point is reached by one light of its zone.

    For each zone, `nearest` is what that light sees, and `lights` holds its place, its view's grid,
    and the blur in that view's pixels: 0 where the zone has no such light.
    """
    _, rows, columns = planes.shape
    result = np.ones((rows, columns), f32)
    _, height, width = nearest.shape
    ys, xs, distances = np.empty(columns, f32), np.empty(columns, f32), np.empty(columns, f32)
    for row in range(np.uint64(rows)):
        end = 0
        while end < columns:
            begin, zone = end, int(planes[6, row, end])
            while end < columns and planes[6, row, end] == zone:
                end += 1
            if zone < 0 or lights[zone, 7] == 0:
                continue
            light = lights[zone]
            grid, blur = (light[3], light[4], light[5], light[6]), light[7]
            whole, lift = width > 6 * grid[1], (ONE + blur) / grid[3]
            from_x, from_y, from_z = (
                camera[0] - light[0],
                camera[1] - light[1],
                camera[2] - light[2],
            )
            for column in range(np.uint64(begin), np.uint64(end)):
                x, y = planes[0, row, column] + from_x, planes[1, row, column] + from_y
                z = planes[2, row, column] + from_z
                # Lifted off its surface, a point does not shade itself.
                away = lift * sqrt(x * x + y * y + z * z)
                x, y = x + away * planes[3, row, column], y + away * planes[4, row, column]
                z += away * planes[5, row, column]
                ys[column], xs[column] = locate(grid, x, y, z)
                distances[column] = sqrt(x * x + y * y + z * z)
            for place in range(begin, end):
                k = _OCCLUSION_TAPS * _DITHER[(int(row) & 3) * 4 + (place & 3)] + 1
                radius = blur * sqrt(_SPIRAL[k, 2])
                j = int(ys[place] + radius * _SPIRAL[k, 1])
                i = int(xs[place] + radius * _SPIRAL[k, 0])
                if whole:
                    j, i = min(max(j, 0), height - 1), min(max(i, 0), width - 1)
                if 0 <= j < height and 0 <= i < width and nearest[zone, j, i] <= distances[place]:
                    result[row, place] = ZERO
    return result


@kernel
def smooth(layers: Array, planes: Array) -> Array:
    """Average (layers, rows, columns) over 5 × 5 pixels, but not across creases or edges."""
    count, rows, columns = layers.shape
    size = rows * columns
    flat = planes.reshape(7, size)
    source = layers.reshape(count, size)
    weights = np.empty(size, f32)
    for stride in (1, columns):
        total, result = np.ones(size, f32), source.copy()
        for gap in (1, 2):
            skip, span = np.uint64(gap * stride), np.uint64(size - gap * stride)
            share = ONE / f32(gap)
            for i in range(span):
                j = i + skip
                alike = flat[3, i] * flat[3, j] + flat[4, i] * flat[4, j] + flat[5, i] * flat[5, j]
                apart = (flat[0, j] - flat[0, i]) * flat[3, i]
                apart += (flat[1, j] - flat[1, i]) * flat[4, i]
                apart += (flat[2, j] - flat[2, i]) * flat[5, i]
                weights[i] = share * max(alike - abs(apart) * f32(12), f32(0.08))
            for i in range(span):
                total[i] += weights[i]
            for i in range(span):
                total[i + skip] += weights[i]
            for layer in range(np.uint64(count)):
                for i in range(span):
                    result[layer, i] += weights[i] * source[layer, i + skip]
                for i in range(span):
                    result[layer, i + skip] += weights[i] * source[layer, i]
        for layer in range(np.uint64(count)):
            for i in range(np.uint64(size)):
                result[layer, i] /= total[i]
        source = result
    return source.reshape(count, rows, columns)
