"""What a point sees: the nearest solid along each ray of a longitude and latitude grid.

Each solid is tested only inside its angular bounds, in branch-free loops that vectorise.
"""

from math import atan2, ceil, cos, floor, hypot, pi, sin, sqrt
from typing import NamedTuple

import numpy as np

from panoplan.geometry.frame import Array, column_longitudes, row_latitudes
from panoplan.synthetic.render.kernels import ONE, TINY, ZERO, f32, inlined, kernel
from panoplan.synthetic.render.scene import (
    BALL,
    BOX,
    CENTRE,
    CUSHION,
    FORM,
    HALF,
    KIND,
    TILT,
    WEDGE,
    YAW,
    Vector,
)

FAR = f32(2000)
SKY = -1


class View(NamedTuple):
    """Rays from `origin`: evenly spaced longitudes rising, and latitudes falling."""

    origin: Array
    longitudes: Array
    latitudes: Array
    east: Array
    north: Array
    flat: Array
    up: Array

    @classmethod
    def through(cls, origin: Vector | Array, longitudes: Array, latitudes: Array) -> "View":
        waves = np.sin(longitudes), np.cos(longitudes), np.cos(latitudes), np.sin(latitudes)
        return cls(*(np.array(each, f32) for each in (origin, longitudes, latitudes, *waves)))

    @classmethod
    def sphere(cls, origin: Vector, width: int, yaw: float = 0.0) -> "View":
        """A whole panorama, in which the scene appears with `yaw` added to its longitudes."""
        return cls.through(origin, column_longitudes(width) - yaw, row_latitudes(width // 2))


@kernel
def solid_frames(solids: Array, origin: Array) -> Array:
    """(N, 4, 3): each solid's three axes, then the origin along those axes."""
    frames = np.empty((len(solids), 4, 3), f32)
    for index in range(len(solids)):
        solid, frame = solids[index], frames[index]
        cos_yaw, sin_yaw = cos(solid[YAW]), sin(solid[YAW])
        cos_tilt, sin_tilt = cos(solid[TILT]), sin(solid[TILT])
        frame[0, 0], frame[0, 1], frame[0, 2] = cos_yaw, sin_yaw, 0
        frame[1, 0], frame[1, 1], frame[1, 2] = -sin_yaw * cos_tilt, cos_yaw * cos_tilt, sin_tilt
        frame[2, 0], frame[2, 1], frame[2, 2] = sin_yaw * sin_tilt, -cos_yaw * sin_tilt, cos_tilt
        for axis in range(3):
            frame[3, axis] = 0
            for part in range(3):
                frame[3, axis] += frame[axis, part] * (origin[part] - solid[CENTRE + part])
    return frames


@kernel
def _angular_bounds(solid: Array, origin: Array) -> tuple[float, float, float, float]:
    """Least and greatest longitude, then latitude, of the upright box round a solid."""
    cos_yaw, sin_yaw = cos(solid[YAW]), sin(solid[YAW])
    cos_tilt, sin_tilt = abs(cos(solid[TILT])), abs(sin(solid[TILT]))
    half_x = solid[HALF]
    half_y = solid[HALF + 1] * cos_tilt + solid[HALF + 2] * sin_tilt
    half_z = solid[HALF + 1] * sin_tilt + solid[HALF + 2] * cos_tilt
    east, north = solid[CENTRE] - origin[0], solid[CENTRE + 1] - origin[1]
    x, y = east * cos_yaw + north * sin_yaw, north * cos_yaw - east * sin_yaw
    near = hypot(max(abs(x) - half_x, 0.0), max(abs(y) - half_y, 0.0))
    far = hypot(abs(x) + half_x, abs(y) + half_y)
    top, bottom = solid[CENTRE + 2] - origin[2] + half_z, solid[CENTRE + 2] - origin[2] - half_z
    highest = atan2(top, near if top > 0 else far)
    lowest = atan2(bottom, near if bottom < 0 else far)
    if near == 0:
        return -10.0, 10.0, lowest, highest
    left = right = 0.0
    for corner_x in (x - half_x, x + half_x):
        for corner_y in (y - half_y, y + half_y):
            offset = atan2(y * corner_x - x * corner_y, x * corner_x + y * corner_y)
            left, right = min(left, offset), max(right, offset)
    middle = atan2(east, north)
    return middle + left, middle + right, lowest, highest


@inlined
def _cross_box(start: Vector, ray: Vector, half: Vector) -> tuple[float, float]:
    """Where a ray enters a box and leaves it. It misses if they come in the wrong order."""
    over_x, over_y, over_z = ONE / (ray[0] + TINY), ONE / (ray[1] + TINY), ONE / (ray[2] + TINY)
    x, y, z = -start[0] * over_x, -start[1] * over_y, -start[2] * over_z
    span_x, span_y, span_z = half[0] * abs(over_x), half[1] * abs(over_y), half[2] * abs(over_z)
    enter = max(x - span_x, max(y - span_y, z - span_z))
    return enter, min(x + span_x, min(y + span_y, z + span_z))


@inlined
def _hit_box(start: Vector, ray: Vector, half: Vector, form: float) -> float:
    enter, leave = _cross_box(start, ray, half)
    return enter if (enter <= leave) & (enter > ZERO) else FAR


@inlined
def _hit_wedge(start: Vector, ray: Vector, half: Vector, lost: float) -> float:
    """`lost` is the corner that was cut off: add 1 for the +x side, and 2 for the +y side."""
    enter, leave = _cross_box(start, ray, half)
    x = (ONE if int(lost) & 1 else -ONE) / half[0]
    y = (ONE if int(lost) & 2 else -ONE) / half[1]
    outward = x * ray[0] + y * ray[1] + TINY
    cut = -(x * start[0] + y * start[1]) / outward
    enter = max(enter, cut if outward < ZERO else -FAR)
    leave = min(leave, cut if outward > ZERO else FAR)
    return enter if (enter <= leave) & (enter > ZERO) else FAR


@inlined
def _cushion_gap(start: Vector, ray: Vector, half: Vector, radius: float, along: float) -> float:
    x = max(abs(start[0] + along * ray[0]) - half[0] + radius, ZERO)
    y = max(abs(start[1] + along * ray[1]) - half[1] + radius, ZERO)
    z = max(abs(start[2] + along * ray[2]) - half[2] + radius, ZERO)
    return sqrt(x * x + y * y + z * z) - radius


@inlined
def _hit_cushion(start: Vector, ray: Vector, half: Vector, radius: float) -> float:
    """Sphere tracing from the enclosing box, written out so that the caller's loop vectorises."""
    along = _hit_box(start, ray, half, radius)
    along += _cushion_gap(start, ray, half, radius, along)
    along += _cushion_gap(start, ray, half, radius, along)
    along += _cushion_gap(start, ray, half, radius, along)
    gap = _cushion_gap(start, ray, half, radius, along)
    return along + gap if gap < f32(0.12) * radius else FAR


@inlined
def _hit_ball(start: Vector, ray: Vector, half: Vector, form: float) -> float:
    x, y, z = start[0] / half[0], start[1] / half[1], start[2] / half[2]
    dx, dy, dz = ray[0] / half[0], ray[1] / half[1], ray[2] / half[2]
    square = dx * dx + dy * dy + dz * dz
    closest = -(x * dx + y * dy + z * dz) / square
    x, y, z = x + closest * dx, y + closest * dy, z + closest * dz
    inside = ONE - x * x - y * y - z * z
    along = closest - sqrt(max(inside, ZERO) / square)
    return along if (inside > ZERO) & (along > ZERO) else FAR


@inlined
def cone_profile(taper: float) -> tuple[float, float]:
    """A unit cone's radius at mid-height, and its change per half-height."""
    slope = (abs(taper) - ONE) * f32(0.5)
    return ONE + slope, (slope if taper > ZERO else -slope)


@inlined
def _hit_cone(start: Vector, ray: Vector, half: Vector, taper: float) -> float:
    middle, slope = cone_profile(taper)
    # Starting beside the cone keeps a thin, distant leg within float32's precision.
    skip = -(start[0] * ray[0] + start[1] * ray[1] + start[2] * ray[2])
    dx, dy, dz = ray[0] / half[0], ray[1] / half[1], ray[2] / half[2]
    x, y = start[0] / half[0] + skip * dx, start[1] / half[1] + skip * dy
    z = start[2] / half[2] + skip * dz
    radius, growth = middle + slope * z, slope * dz
    a, b = dx * dx + dy * dy - growth * growth, x * dx + y * dy - radius * growth
    discriminant = b * b - a * (x * x + y * y - radius * radius)
    side = (-b - sqrt(max(discriminant, ZERO))) / (a + TINY)
    side = side if (discriminant > ZERO) & (abs(z + side * dz) <= ONE) else FAR
    end = ONE if dz < ZERO else -ONE
    cap = (end - z) / (dz + TINY)
    x, y, radius = x + cap * dx, y + cap * dy, middle + slope * end
    along = skip + min(side, cap if x * x + y * y <= radius * radius else FAR)
    return along if (along > ZERO) & (along < f32(1000)) else FAR


@inlined
def _local_ray(axes: tuple[float, ...], east: float, north: float) -> Vector:
    return (
        axes[0] * east + axes[1] * north,
        axes[2] * east + axes[3] * north + axes[4],
        axes[5] * east + axes[6] * north + axes[7],
    )


@kernel
def _draw(
    solid: Array,
    frame: Array,
    index: int,
    view: View,
    block: tuple[int, int, int, int],
    depth: Array,
    seen: Array,
) -> None:
    start = frame[3, 0], frame[3, 1], frame[3, 2]
    half = solid[HALF], solid[HALF + 1], solid[HALF + 2]
    kind, form, label = int(solid[KIND]), solid[FORM], np.int32(index)
    east, north = view.east, view.north
    # Unsigned indices spare the check for negative ones, which would stop vectorisation.
    left, right = np.uint64(block[2]), np.uint64(block[3])
    for row in range(np.uint64(block[0]), np.uint64(block[1])):
        flat, up = view.flat[row], view.up[row]
        axes = (
            frame[0, 0] * flat, frame[0, 1] * flat,
            frame[1, 0] * flat, frame[1, 1] * flat, frame[1, 2] * up,
            frame[2, 0] * flat, frame[2, 1] * flat, frame[2, 2] * up,
        )  # fmt: skip
        if kind == BOX:
            for column in range(left, right):
                hit = _hit_box(start, _local_ray(axes, east[column], north[column]), half, form)
                if hit < depth[row, column]:
                    depth[row, column], seen[row, column] = hit, label
        elif kind == WEDGE:
            for column in range(left, right):
                hit = _hit_wedge(start, _local_ray(axes, east[column], north[column]), half, form)
                if hit < depth[row, column]:
                    depth[row, column], seen[row, column] = hit, label
        elif kind == CUSHION:
            for column in range(left, right):
                hit = _hit_cushion(start, _local_ray(axes, east[column], north[column]), half, form)
                if hit < depth[row, column]:
                    depth[row, column], seen[row, column] = hit, label
        elif kind == BALL:
            for column in range(left, right):
                hit = _hit_ball(start, _local_ray(axes, east[column], north[column]), half, form)
                if hit < depth[row, column]:
                    depth[row, column], seen[row, column] = hit, label
        else:
            for column in range(left, right):
                hit = _hit_cone(start, _local_ray(axes, east[column], north[column]), half, form)
                if hit < depth[row, column]:
                    depth[row, column], seen[row, column] = hit, label


@kernel
def cast(solids: Array, view: View) -> tuple[Array, Array]:
    """Distance to the nearest solid along each ray, and its index: FAR and SKY where none."""
    longitudes, latitudes = view.longitudes, view.latitudes
    rows, columns = len(latitudes), len(longitudes)
    depth = np.full((rows, columns), FAR, f32)
    seen = np.full((rows, columns), SKY, np.int32)
    column_step = (longitudes[-1] - longitudes[0]) / (columns - 1)
    row_step = (latitudes[0] - latitudes[-1]) / (rows - 1)
    frames = solid_frames(solids, view.origin)
    for index in range(len(solids)):
        west, east, lowest, highest = _angular_bounds(solids[index], view.origin)
        top = max(ceil((latitudes[0] - highest) / row_step - 0.01), 0)
        bottom = min(floor((latitudes[0] - lowest) / row_step + 1.01), rows)
        first = (west - longitudes[0]) % (2 * pi)
        for begin in (first, first - 2 * pi):
            left = max(ceil(begin / column_step - 0.01), 0)
            right = min(floor((begin + east - west) / column_step + 1.01), columns)
            if east - west > 2 * pi:
                left, right = 0, (columns if begin == first else 0)
            if left < right and top < bottom:
                block = top, bottom, left, right
                _draw(solids[index], frames[index], index, view, block, depth, seen)
    return depth, seen


@inlined
def quick_angle(y: float, x: float) -> float:
    """atan2 to within 0.005°, several times faster."""
    ratio = min(abs(x), abs(y)) / (max(abs(x), abs(y)) + TINY)
    square = ratio * ratio
    angle = f32(0.1462766) - f32(0.0389929) * square
    angle = ratio * (f32(0.9992150) + square * (square * angle - f32(0.3211819)))
    angle = f32(pi / 2) - angle if abs(y) > abs(x) else angle
    angle = f32(pi) - angle if x < ZERO else angle
    return -angle if y < ZERO else angle


@inlined
def grid_of(view: View) -> tuple[float, float, float, float]:
    """A view's left edge, columns per radian, top edge and rows per radian."""
    longitudes, latitudes = view.longitudes, view.latitudes
    across = f32(len(longitudes) - 1) / (longitudes[-1] - longitudes[0])
    down = f32(len(latitudes) - 1) / (latitudes[0] - latitudes[-1])
    return longitudes[0] - f32(0.5) / across, across, latitudes[0] + f32(0.5) / down, down


@inlined
def locate(grid: tuple[float, ...], x: float, y: float, z: float) -> tuple[float, float]:
    """The row and column, counted from the grid's edges, in which a direction falls."""
    turns = (quick_angle(x, y) - grid[0]) * f32(0.5 / pi)
    column = (turns - np.floor(turns)) * f32(2 * pi) * grid[1]
    return (grid[2] - quick_angle(z, sqrt(x * x + y * y))) * grid[3], column
