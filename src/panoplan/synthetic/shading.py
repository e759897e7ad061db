"""Light on surfaces: soft shadows, ambient occlusion, lamps, and reflections."""

from math import cos, pi, sin, sqrt

import numpy as np

from panoplan.geometry.frame import Array
from panoplan.synthetic.raycast import (
    ONE,
    SKY,
    TINY,
    ZERO,
    Vector,
    View,
    f32,
    grid_of,
    inlined,
    kernel,
    locate,
)
from panoplan.synthetic.surfaces import ALBEDO, GLOSS, GLOW, LIT_BY, MIRROR, NORMAL

_DITHER = np.array([0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5])
"""Neighbouring pixels take different samples, which `smooth` then averages."""
_OCCLUSION_TAPS = 8
_SAMPLES = 16 * _OCCLUSION_TAPS
_SPIRAL = np.array(
    [(cos(2.4 * k), sin(2.4 * k), (k + 0.5) / _SAMPLES) for k in range(_SAMPLES)], f32
)


@inlined
def _point(view: View, depth: Array, row: int, column: int) -> Vector:
    along = depth[row, column]
    level = along * view.flat[row]
    return level * view.east[column], level * view.north[column], along * view.up[row]


@kernel
def geometry_planes(view: View, depth: Array, surface: Array) -> Array:
    """(6, rows, columns): each pixel's position from the camera, and its normal."""
    rows, columns = depth.shape
    planes = np.empty((6, rows, columns), f32)
    east, north = view.east, view.north
    for row in range(rows):
        flat, up = view.flat[row], view.up[row]
        for column in range(columns):
            along = depth[row, column]
            planes[0, row, column] = along * flat * east[column]
            planes[1, row, column] = along * flat * north[column]
            planes[2, row, column] = along * up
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
def shadow(planes: Array, camera: Array, light: View, nearest: Array, blur: float) -> Array:
    """Whether a light reaches each point, given what the light sees. `blur` is in its pixels."""
    _, rows, columns = planes.shape
    result = np.empty((rows, columns), f32)
    grid = grid_of(light)
    height, width = nearest.shape
    whole = width > 6 * grid[1]
    lift = f32(1.0 + blur) / grid[3]
    from_x, from_y = camera[0] - light.origin[0], camera[1] - light.origin[1]
    from_z = camera[2] - light.origin[2]
    ys, xs, distances = np.empty(columns, f32), np.empty(columns, f32), np.empty(columns, f32)
    for row in range(np.uint64(rows)):
        for column in range(np.uint64(columns)):
            x, y = planes[0, row, column] + from_x, planes[1, row, column] + from_y
            z = planes[2, row, column] + from_z
            # Lifted off its surface, a point does not shade itself.
            away = lift * sqrt(x * x + y * y + z * z)
            x, y = x + away * planes[3, row, column], y + away * planes[4, row, column]
            z += away * planes[5, row, column]
            ys[column], xs[column] = locate(grid, x, y, z)
            distances[column] = sqrt(x * x + y * y + z * z)
        for place in range(columns):
            k = _OCCLUSION_TAPS * _DITHER[(int(row) & 3) * 4 + (place & 3)] + 1
            radius = f32(blur) * sqrt(_SPIRAL[k, 2])
            j, i = int(ys[place] + radius * _SPIRAL[k, 1]), int(xs[place] + radius * _SPIRAL[k, 0])
            if whole:
                j, i = min(max(j, 0), height - 1), min(max(i, 0), width - 1)
            within = 0 <= j < height and 0 <= i < width
            result[row, place] = ONE if within and nearest[j, i] > distances[place] else ZERO
    return result


@kernel
def smooth(layers: Array, planes: Array) -> Array:
    """Average (layers, rows, columns) over 5 × 5 pixels, but not across creases or edges."""
    count, rows, columns = layers.shape
    size = rows * columns
    flat = planes.reshape(6, size)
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


@kernel
def illuminate(
    view: View, depth: Array, surface: Array, lights: Array, ambients: Array, reach: Array
) -> Array:
    """Radiance (3, rows, columns).

    `reach` holds the openness, then the shadows of the first lights. The other lights cast none,
    and are dimmed by the openness instead.
    """
    rows, columns = depth.shape
    radiance = np.empty((3, rows, columns), f32)
    east, north, origin = view.east, view.north, view.origin
    strength, shine = np.empty(columns, f32), np.empty(columns, f32)
    present = np.empty(len(ambients), np.bool_)
    for row in range(np.uint64(rows)):
        flat, up = view.flat[row], view.up[row]
        here, far = surface[row], depth[row]
        present[:] = False
        for column in range(np.uint64(columns)):
            zone = np.uint64(max(here[LIT_BY, column], ZERO))
            present[zone] = True
            rise = here[NORMAL + 2, column]
            lean = ONE + ambients[zone, 3, 0] * here[NORMAL, column]
            lean += ambients[zone, 3, 1] * here[NORMAL + 1, column]
            lean += ambients[zone, 3, 2] * min(max(far[column] * up, f32(-2)), f32(2))
            lean *= reach[0, row, column] if here[LIT_BY, column] >= ZERO else ZERO
            pole = np.uint64(1 if rise > 0 else 2)
            for band in range(3):
                sides = ambients[zone, 0, band]
                light = (sides + (ambients[zone, pole, band] - sides) * abs(rise)) * lean
                radiance[band, row, column] = here[ALBEDO + band, column] * (
                    light + here[GLOW, column]
                )
        for index in range(len(lights)):
            lamp = lights[index]
            if not present[int(lamp[14])]:
                continue
            at_x, at_y, at_z = lamp[0] - origin[0], lamp[1] - origin[1], lamp[2] - origin[2]
            soften, all_round, aim = lamp[6] * lamp[6], lamp[7], (lamp[8], lamp[9], lamp[10])
            edge, sharpness, back, lit = lamp[11], lamp[12], lamp[13], lamp[14]
            seen = reach[index + 1 if index + 1 < len(reach) else 0, row]
            for column in range(np.uint64(columns)):
                ray_x, ray_y = flat * east[column], flat * north[column]
                x, y = at_x - far[column] * ray_x, at_y - far[column] * ray_y
                z = at_z - far[column] * up
                square = x * x + y * y + z * z + TINY
                scale = ONE / sqrt(square)
                x, y, z = x * scale, y * scale, z * scale
                nx, ny, nz = here[NORMAL, column], here[NORMAL + 1, column], here[2, column]
                facing = max(x * nx + y * ny + z * nz, ZERO)
                aimed = -(x * aim[0] + y * aim[1] + z * aim[2])
                beam = all_round + min(max((aimed - edge) * sharpness, ZERO), ONE)
                beam += back * min(max((-aimed - edge) * sharpness, ZERO), ONE)
                arriving = facing * beam * seen[column] / (square + soften)
                arriving = arriving if here[LIT_BY, column] == lit else ZERO
                x, y, z = x - ray_x, y - ray_y, z - up
                peak = (x * nx + y * ny + z * nz) ** 2 / (x * x + y * y + z * z + TINY)
                peak = ONE / (ONE + f32(45) * (ONE - peak))
                strength[column] = arriving
                shine[column] = arriving * here[GLOSS, column] * peak * peak
            for band in range(3):
                colour = lamp[3 + band]
                for column in range(np.uint64(columns)):
                    lit_by = here[ALBEDO + band, column] * strength[column] + shine[column]
                    radiance[band, row, column] += colour * lit_by
    return radiance


@kernel
def reflect_floor(
    radiance: Array, reflection: Array, seen: Array, floors: Array, view: View, gloss: float
) -> None:
    """Add the lower half's `reflection` (rows / 2, columns, 3), strongest at grazing angles."""
    rows, columns = seen.shape
    first = rows - len(reflection)
    for row in range(first, rows):
        share = f32(gloss) * (f32(0.1) + f32(0.9) * (ONE + view.up[row]) ** 3)
        for column in range(columns):
            if seen[row, column] != SKY and floors[seen[row, column]]:
                for band in range(3):
                    change = reflection[row - first, column, band] - radiance[band, row, column]
                    radiance[band, row, column] += share * change


@kernel
def reflect_mirrors(radiance: Array, view: View, depth: Array, surface: Array) -> None:
    """Show the room in mirrors and glass, by marching each reflected ray through the panorama."""
    rows, columns = depth.shape
    grid = grid_of(view)
    for row in range(rows):
        for column in range(columns):
            share = surface[row, MIRROR, column]
            if share == 0:
                continue
            x, y, z = _point(view, depth, row, column)
            nx, ny = surface[row, NORMAL, column], surface[row, NORMAL + 1, column]
            nz = surface[row, NORMAL + 2, column]
            twice, scale = f32(2) * (x * nx + y * ny + z * nz), ONE / depth[row, column]
            dx, dy, dz = (
                (x - twice * nx) * scale,
                (y - twice * ny) * scale,
                (z - twice * nz) * scale,
            )
            along, step, j, i = f32(1.5), f32(1.0), 0, 0
            for _ in range(6):
                px, py, pz = x + along * dx, y + along * dy, z + along * dz
                down, across = locate(grid, px, py, pz)
                j, i = min(max(int(down), 0), rows - 1), min(int(across), columns - 1)
                gap = depth[j, i] - sqrt(px * px + py * py + pz * pz)
                along = max(along + min(max(gap, -step), f32(2) * step), f32(0.3))
                step *= f32(0.75)
            for band in range(3):
                change = radiance[band, j, i] - radiance[band, row, column]
                radiance[band, row, column] += share * change


@kernel
def soften_edges(image: Array, seen: Array, corners: Array) -> Array:
    """Anti-alias an image (rows, columns, 3), given the solids seen at its pixels' corners.

    A corner on another solid takes the colour of a neighbouring pixel on that solid.
    """
    rows, columns = seen.shape
    result = image.copy()
    for row in range(1, rows - 1):
        for column in range(columns):
            own, after = seen[row, column], (column + 1 if column + 1 < columns else 0)
            above = (corners[row, column] ^ own) | (corners[row, after] ^ own)
            if not (above | (corners[row + 1, column] ^ own) | (corners[row + 1, after] ^ own)):
                continue
            red = green = blue = 0
            for corner in range(4):
                other = corners[row + (corner >> 1), after if corner & 1 else column]
                j, i = row + (corner & 2) - 1, (after if corner & 1 else column - 1)
                if other == own:
                    j, i = row, column
                elif seen[j, column] == other:
                    i = column
                elif seen[row, i] == other:
                    j = row
                red, green, blue = (
                    red + image[j, i, 0],
                    green + image[j, i, 1],
                    blue + image[j, i, 2],
                )
            result[row, column, 0] = (red + 2 * image[row, column, 0] + 3) // 6
            result[row, column, 1] = (green + 2 * image[row, column, 1] + 3) // 6
            result[row, column, 2] = (blue + 2 * image[row, column, 2] + 3) // 6
    return result
