"""The light that leaves each surface for the camera."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from panoplan.geometry.frame import Array
from panoplan.synthetic.render.kernels import ONE, TINY, ZERO, f32, kernel
from panoplan.synthetic.render.raycast import View
from panoplan.synthetic.render.surfaces import ALBEDO, GLOSS, GLOW, LIT_BY, NORMAL


class Lighting(NamedTuple):
    lights: Array
    """Rows of Light, by zone, and within a zone the brightest first."""
    first_lights: Array
    """Where each zone's lights begin, then their number."""
    ambients: Array


@kernel
def illuminate(view: View, depth: Array, surface: Array, lighting: Lighting, reach: Array) -> Array:
    """Radiance (3, rows, columns).

    `reach` holds the openness, then the shadows of each zone's first lights. The other lights cast
    none, and are dimmed by the openness instead.
    """
    rows, columns = depth.shape
    radiance = np.empty((3, rows, columns), f32)
    east, north, origin = view.east, view.north, view.origin
    lights, first_lights, ambients = lighting
    strength, shine = np.empty(columns, f32), np.empty(columns, f32)
    for row in range(np.uint64(rows)):
        flat, up = view.flat[row], view.up[row]
        here, far = surface[row], depth[row]
        begin = 0
        while begin < columns:
            lit_by, end = here[LIT_BY, begin], begin + 1
            while end < columns and here[LIT_BY, end] == lit_by:
                end += 1
            left, right, zone = np.uint64(begin), np.uint64(end), int(max(lit_by, ZERO))
            begin = end
            lean_x, lean_y, lean_z = (
                ambients[zone, 3, 0],
                ambients[zone, 3, 1],
                ambients[zone, 3, 2],
            )
            indoors = ONE if lit_by >= ZERO else ZERO
            for column in range(left, right):
                lean = ONE + lean_x * here[NORMAL, column] + lean_y * here[NORMAL + 1, column]
                lean += lean_z * min(max(far[column] * up, f32(-2)), f32(2))
                strength[column] = lean * reach[0, row, column] * indoors
            for band in range(3):
                sides = ambients[zone, 0, band]
                upward, downward = ambients[zone, 1, band] - sides, ambients[zone, 2, band] - sides
                for column in range(left, right):
                    rise = here[NORMAL + 2, column]
                    light = sides + upward * max(rise, ZERO) - downward * min(rise, ZERO)
                    light = light * strength[column] + here[GLOW, column]
                    radiance[band, row, column] = here[ALBEDO + band, column] * light
            for slot in range(first_lights[zone + 1] - first_lights[zone] if indoors else 0):
                lamp = lights[first_lights[zone] + slot]
                at_x, at_y, at_z = lamp[0] - origin[0], lamp[1] - origin[1], lamp[2] - origin[2]
                soften, all_round, aim = lamp[6] * lamp[6], lamp[7], (lamp[8], lamp[9], lamp[10])
                edge, sharpness, back = lamp[11], lamp[12], lamp[13]
                seen = reach[slot + 1 if slot + 1 < len(reach) else 0, row]
                for column in range(left, right):
                    ray_x, ray_y = flat * east[column], flat * north[column]
                    x, y = at_x - far[column] * ray_x, at_y - far[column] * ray_y
                    z = at_z - far[column] * up
                    square = x * x + y * y + z * z + TINY
                    scale = ONE / sqrt(square)
                    x, y, z = x * scale, y * scale, z * scale
                    nx, ny = here[NORMAL, column], here[NORMAL + 1, column]
                    nz = here[NORMAL + 2, column]
                    facing = max(x * nx + y * ny + z * nz, ZERO)
                    aimed = -(x * aim[0] + y * aim[1] + z * aim[2])
                    beam = all_round + min(max((aimed - edge) * sharpness, ZERO), ONE)
                    beam += back * min(max((-aimed - edge) * sharpness, ZERO), ONE)
                    arriving = facing * beam * seen[column] / (square + soften)
                    x, y, z = x - ray_x, y - ray_y, z - up
                    peak = (x * nx + y * ny + z * nz) ** 2 / (x * x + y * y + z * z + TINY)
                    peak = ONE / (ONE + f32(45) * (ONE - peak))
                    strength[column] = arriving
                    shine[column] = arriving * here[GLOSS, column] * peak * peak
                for band in range(3):
                    colour = lamp[3 + band]
                    for column in range(left, right):
                        leaving = here[ALBEDO + band, column] * strength[column] + shine[column]
                        radiance[band, row, column] += colour * leaving
    return radiance
