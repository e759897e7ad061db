"""Glossy floors and mirrors."""

from math import sqrt

from panoplan.geometry.frame import Array
from panoplan.synthetic.render.kernels import ONE, f32, inlined, kernel
from panoplan.synthetic.render.raycast import SKY, View, grid_of, locate
from panoplan.synthetic.render.scene import Vector
from panoplan.synthetic.render.surfaces import MIRROR, NORMAL


@inlined
def _point(view: View, depth: Array, row: int, column: int) -> Vector:
    along = depth[row, column]
    level = along * view.flat[row]
    return level * view.east[column], level * view.north[column], along * view.up[row]


@kernel
def reflect_floor(
    radiance: Array, reflection: Array, seen: Array, gloss: Array, view: View
) -> None:
    """Add the lower half's `reflection` (rows / 2, columns, 3), strongest at grazing angles.

    `gloss` is each solid's.
    """
    rows, columns = seen.shape
    first = rows - len(reflection)
    for row in range(first, rows):
        grazing = f32(0.1) + f32(0.9) * (ONE + view.up[row]) ** 3
        for column in range(columns):
            if seen[row, column] != SKY and gloss[seen[row, column]] > 0:
                share = grazing * gloss[seen[row, column]]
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
