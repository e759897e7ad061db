"""The normal, colour and finish of the surface behind each pixel."""

from math import sqrt

import numpy as np

from panoplan.geometry.frame import Array
from panoplan.synthetic.render.kernels import ONE, TINY, ZERO, f32, inlined, kernel
from panoplan.synthetic.render.raycast import SKY, View, cone_profile, solid_frames
from panoplan.synthetic.render.scene import (
    BALL,
    BOX,
    CUSHION,
    FORM,
    HALF,
    KIND,
    MATERIAL,
    WEDGE,
    ZONE,
    Vector,
)

NORMAL, ALBEDO, GLOSS, GLOW, LIT_BY, MIRROR, PLANES = 0, 3, 6, 7, 8, 9, 10
"""Planes of the surface buffer, which is (rows, PLANES, columns)."""

TEXELS = 256
LEVELS = 7
TEXTURE, _SIZE, _TURN, _GLOSS, _GLOW, _MIRROR, _WEAR = 9, 10, 11, 13, 14, 15, 16
_WEAR_TEXTURE, _WEAR_SIZE = 0, 3.7
_HALF = f32(0.5)


@inlined
def _texel(bank: Array, texture: int, level: int, u: float, v: float) -> Vector:
    """A bilinear sample. The three channels are blended at once, 20 bits apart in one integer."""
    side = TEXELS >> level
    offset = (TEXELS * TEXELS - side * side) * 4 // 3
    x, y = int(u * f32(side * 32)) - 16, int(v * f32(side * 32)) - 16
    total = 0
    for down in range(2):
        line = offset + (((y >> 5) + down) & (side - 1)) * side
        weight = (y & 31) if down else 32 - (y & 31)
        first = bank[np.uint64(texture), np.uint64(line + ((x >> 5) & (side - 1)))]
        second = bank[np.uint64(texture), np.uint64(line + (((x >> 5) + 1) & (side - 1)))]
        total += (first * (32 - (x & 31)) + second * (x & 31)) * weight
    scale = f32(1 / (255 * 1024))
    mask = (1 << 20) - 1
    return f32(total & mask) * scale, f32((total >> 20) & mask) * scale, f32(total >> 40) * scale


@inlined
def _level(footprint: float) -> int:
    """The level of detail for a pixel that covers this many texels."""
    level = 0
    while footprint > f32(1.7) and level < LEVELS - 1:
        footprint *= _HALF
        level += 1
    return level


@inlined
def _local_normal(kind: int, point: Vector, half: Vector, form: float) -> Vector:
    x, y, z = point
    if kind in (BOX, WEDGE):
        gap_x, gap_y, gap_z = abs(x) - half[0], abs(y) - half[1], abs(z) - half[2]
        if gap_z >= gap_x and gap_z >= gap_y:
            return ZERO, ZERO, (ONE if z > 0 else -ONE)
        if gap_y >= gap_x:
            return ZERO, (ONE if y > 0 else -ONE), ZERO
        return (ONE if x > 0 else -ONE), ZERO, ZERO
    if kind == CUSHION:
        # The slight bulge keeps upholstery from looking flat.
        bulge = f32(0.15) * form
        x = np.copysign(max(abs(x) - half[0] + form, ZERO), x) + bulge * x / half[0]
        y = np.copysign(max(abs(y) - half[1] + form, ZERO), y) + bulge * y / half[1]
        z = np.copysign(max(abs(z) - half[2] + form, ZERO), z) + bulge * z / half[2]
    elif kind == BALL:
        x, y, z = x / (half[0] * half[0]), y / (half[1] * half[1]), z / (half[2] * half[2])
    elif abs(z) > half[2] - f32(3e-4):
        return ZERO, ZERO, (ONE if z > 0 else -ONE)
    else:
        middle, slope = cone_profile(form)
        x, y = x / (half[0] * half[0]), y / (half[1] * half[1])
        z = -(middle + slope * z / half[2]) * slope / half[2]
    scale = ONE / sqrt(x * x + y * y + z * z + TINY)
    return x * scale, y * scale, z * scale


@inlined
def _face_pair(normal: Vector, values: Vector) -> tuple[float, float]:
    """The two of three values that lie along the face with this normal."""
    if abs(normal[2]) > f32(0.7):
        return values[0], values[1]
    return (values[0] if abs(normal[1]) > abs(normal[0]) else values[1]), values[2]


@kernel
def describe(
    solids: Array, materials: Array, bank: Array, sky: int, view: View, depth: Array, seen: Array
) -> Array:
    """The surface buffer for what `cast` saw."""
    rows, columns = depth.shape
    surface = np.empty((rows, PLANES, columns), f32)
    frames = solid_frames(solids, view.origin)
    pixel = view.latitudes[0] - view.latitudes[1]
    east, north, origin = view.east, view.north, view.origin
    for row in range(np.uint64(rows)):
        flat, up = view.flat[row], view.up[row]
        begin = 0
        while begin < columns:
            # One run of pixels on the same solid shares all its look-ups.
            index, end = seen[row, begin], begin + 1
            while end < columns and seen[row, end] == index:
                end += 1
            solid = max(index, 0)
            which = sky if index == SKY else int(solids[solid, MATERIAL])
            first = materials[which, 0], materials[which, 1], materials[which, 2]
            second = materials[which, 3], materials[which, 4], materials[which, 5]
            third = materials[which, 6], materials[which, 7], materials[which, 8]
            texture, size = int(materials[which, TEXTURE]), materials[which, _SIZE]
            turn_cos, turn_sin = materials[which, _TURN], materials[which, _TURN + 1]
            kind, form = int(solids[solid, KIND]), solids[solid, FORM]
            half = solids[solid, HALF], solids[solid, HALF + 1], solids[solid, HALF + 2]
            xx, xy = frames[solid, 0, 0], frames[solid, 0, 1]
            yx, yy, yz = frames[solid, 1, 0], frames[solid, 1, 1], frames[solid, 1, 2]
            zx, zy, zz = frames[solid, 2, 0], frames[solid, 2, 1], frames[solid, 2, 2]
            start = frames[solid, 3, 0], frames[solid, 3, 1], frames[solid, 3, 2]
            # Textures count from the scene's origin, so that the pieces of a wall match.
            anchor = (
                xx * origin[0] + xy * origin[1] - start[0],
                yx * origin[0] + yy * origin[1] + yz * origin[2] - start[1],
                zx * origin[0] + zy * origin[1] + zz * origin[2] - start[2],
            )
            gloss, glow = materials[which, _GLOSS], materials[which, _GLOW]
            mirror, wear = materials[which, _MIRROR], materials[which, _WEAR]
            zone = -ONE if index == SKY else solids[solid, ZONE]
            for column in range(np.uint64(begin), np.uint64(end)):
                x, y, along = flat * east[column], flat * north[column], depth[row, column]
                ray = xx * x + xy * y, yx * x + yy * y + yz * up, zx * x + zy * y + zz * up
                point = (
                    start[0] + along * ray[0],
                    start[1] + along * ray[1],
                    start[2] + along * ray[2],
                )
                normal = _local_normal(kind, point, half, form)
                blend, shade, accent = ZERO, ONE, ZERO
                if texture >= 0:
                    facing = abs(normal[0] * ray[0] + normal[1] * ray[1] + normal[2] * ray[2])
                    footprint = along * pixel * f32(TEXELS) / sqrt(facing + f32(0.02))
                    if index == SKY:
                        reach = ONE / (size * (abs(up) + f32(0.15)))
                        u, v, footprint = x * reach, y * reach, ZERO
                    elif size > 0:
                        shifted = point[0] + anchor[0], point[1] + anchor[1], point[2] + anchor[2]
                        u, v = _face_pair(normal, shifted)
                        u, v = u * turn_cos + v * turn_sin, v * turn_cos - u * turn_sin
                        u, v, footprint = u / size, v / size, footprint / size
                    else:
                        u, v = _face_pair(normal, point)
                        half_u, half_v = _face_pair(normal, half)
                        u, v = _HALF + _HALF * u / half_u, _HALF - _HALF * v / half_v
                        footprint /= half_u + half_v
                    blend, shade, accent = _texel(bank, texture, _level(footprint), u, v)
                    shade += shade
                    if wear > 0:
                        # Askew and at an unrelated scale, the two never repeat together.
                        scale = size * f32(1 / _WEAR_SIZE)
                        u, v = f32(0.83) * u + f32(0.56) * v, f32(0.83) * v - f32(0.56) * u
                        level = _level(footprint * scale)
                        stain = _texel(bank, _WEAR_TEXTURE, level, u * scale, v * scale)[0]
                        shade *= ONE + wear * (stain - _HALF)
                    if index == SKY:
                        blend, shade, accent = sqrt(abs(up)), ONE, blend
                red = first[0] + (second[0] - first[0]) * blend
                green = first[1] + (second[1] - first[1]) * blend
                blue = first[2] + (second[2] - first[2]) * blend
                surface[row, ALBEDO, column] = (red + (third[0] - red) * accent) * shade
                surface[row, ALBEDO + 1, column] = (green + (third[1] - green) * accent) * shade
                surface[row, ALBEDO + 2, column] = (blue + (third[2] - blue) * accent) * shade
                surface[row, NORMAL, column] = normal[0] * xx + normal[1] * yx + normal[2] * zx
                surface[row, NORMAL + 1, column] = normal[0] * xy + normal[1] * yy + normal[2] * zy
                surface[row, NORMAL + 2, column] = normal[1] * yz + normal[2] * zz
                surface[row, GLOSS, column], surface[row, GLOW, column] = gloss * shade, glow
                surface[row, LIT_BY, column], surface[row, MIRROR, column] = zone, mirror
            begin = end
    return surface
