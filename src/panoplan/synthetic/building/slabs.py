"""Level slabs of any outline: floors, ceilings and roofs."""

from itertools import pairwise

import shapely

from panoplan.synthetic.render.scene import SHELL, WEDGE, Scene, Spot

_LAP = 2e-4
"""Neighbouring pieces overlap, so that no ray slips between them."""


def lay_slab(
    scene: Scene, zone: int, shape: shapely.Geometry, z: float, thickness: float, material: int,
    role: int = SHELL,
) -> None:  # fmt: skip
    """Cut a shape into strips, and build each from a box and up to two wedges.

    All lie square to the scene, so that their texture runs on from one to the next.
    """
    at = Spot(scene, 0, 0, z, 0, zone)
    rings = shapely.get_rings(shapely.get_parts(shape))
    edges = [e for ring in rings for e in pairwise(shapely.get_coordinates(ring).round(4).tolist())]
    for west, east in pairwise(sorted({start[0] for start, _ in edges})):
        x, width = (west + east) / 2, east - west + _LAP
        crossings = sorted(
            ([ay + (by - ay) * (side - ax) / (bx - ax) for side in (x, west, east)])
            for (ax, ay), (bx, by) in edges
            if min(ax, bx) < x < max(ax, bx)
        )
        for (_, *south), (_, *north) in zip(crossings[::2], crossings[1::2], strict=True):
            low, high = max(south), min(north)
            at.box(x, (low + high) / 2, 0, width, high - low + _LAP, thickness, material, role=role)
            for (left, right), upper in ((south, False), (north, True)):
                if abs(right - left) > _LAP:
                    lost = 2 * upper + ((right < left) == upper)
                    size = width, abs(right - left), thickness
                    at.box(x, (left + right) / 2, 0, *size, material, 0, role, WEDGE, lost)
