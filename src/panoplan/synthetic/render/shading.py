"""The light that leaves each surface for the camera."""

from math import sqrt

import numpy as np

from panoplan.geometry.frame import Array
from panoplan.synthetic.render.kernels import ONE, TINY, ZERO, f32, kernel
from panoplan.synthetic.render.raycast import View
from panoplan.synthetic.render.surfaces import ALBEDO, GLOSS, GLOW, LIT_BY, NORMAL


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
                nx, ny, nz = (
                    here[NORMAL, column],
                    here[NORMAL + 1, column],
                    here[NORMAL + 2, column],
                )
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
