"""Moves outlines' walls onto shared lines, a believable thickness from the rooms behind them."""

from dataclasses import dataclass

import numpy as np
import shapely

from panoplan.geometry.frame import Array
from panoplan.joining.plan.sightings import Sightings

USUAL_THICKNESS = 0.13
THINNEST = 0.08
THICKEST = 0.3
"""Rooms further apart may have a cupboard or a flue between them, and are left there."""
_THICKNESS_ERROR = 0.07
_DEEPEST_OVERLAP = 0.3
_OWN_STEP = 0.07
_BLUNT = np.sin(np.radians(12))


@dataclass(frozen=True)
class Likeness:
    """When two walls that face one way are one face."""

    errors: float
    """How many of their standard errors apart they may be."""
    furthest: float
    """Metres, whatever their errors."""
    gap: float
    """Along their line, from the end of one to the start of the other. Negative is an overlap."""


def agreed_lines(walls: Sightings, likeness: Likeness) -> tuple[Array, Array]:
    """For each row, the unit normal and the offset of the line that it should lie on."""
    faces = _group(walls, likeness)
    weights = walls.error**-2
    summed = np.zeros((faces.max() + 1, 2))
    np.add.at(summed, faces, walls.normal * weights[:, None])
    normals = (summed / np.hypot(*summed.T)[:, None]).round(9)[faces]
    totals = np.bincount(faces, weights)
    offsets = np.bincount(faces, weights * (walls.point * normals).sum(axis=1)) / totals
    return normals, _spaced(walls, faces, normals, offsets, totals)[faces]


def _group(walls: Sightings, likeness: Likeness) -> Array:
    """Each row's face. The best known walls found the faces, and the others join them."""
    first, second, shared = walls.pairs(0, reach=2 * likeness.furthest)
    beside = np.zeros((len(walls.owner),) * 2, bool)
    beside[first, second] = beside[second, first] = shared > -likeness.gap
    normals, weights = walls.normal, walls.error**-2
    faces = np.full(len(walls.owner), -1)
    members: list[list[int]] = []
    for row in np.argsort(walls.error, kind="stable"):
        candidates = []
        for face in set(faces[beside[row]].tolist()) - {-1}:
            rows = np.array(members[face])
            gaps = (walls.point[row] - walls.point[rows]) @ normals[rows[0]]
            if (np.abs(gaps[walls.owner[rows] == walls.owner[row]]) > _OWN_STEP).any():
                continue  # The photo itself saw a step between the two.
            gap = abs(np.average(gaps, weights=weights[rows]))
            error = np.hypot(walls.error[row], walls.error[rows[0]])
            if gap < min(likeness.errors * error, likeness.furthest):
                candidates.append((gap, face))
        faces[row] = min(candidates)[1] if candidates else len(members)
        if not candidates:
            members.append([])
        members[faces[row]].append(int(row))
    return faces


def _spaced(walls: Sightings, faces: Array, normals: Array, offsets: Array, totals: Array) -> Array:
    """The offsets, with faces that stand back to back drawn towards one wall's thickness."""
    first, second, shared = walls.pairs(np.pi, reach=2 * THICKEST)
    # Slanted faces are not quite parallel, so their gap is taken where the second one stands.
    beyond = offsets[faces[second]] - (walls.point[second] * normals[second]).sum(axis=1)
    on_face = walls.point[second] + normals[second] * beyond[:, None]
    gaps = (on_face * normals[first]).sum(axis=1) - offsets[faces[first]]
    one_wall = (shared > 0.3) & (gaps > -_DEEPEST_OVERLAP) & (gaps < THICKEST)
    ends = np.sort([faces[first[one_wall]], faces[second[one_wall]]], axis=0).T
    ends, unique = np.unique(ends, axis=0, return_index=True)
    gaps = gaps[one_wall][unique]
    narrowing = np.zeros((len(ends), len(offsets)))
    narrowing[np.arange(len(ends))[:, None], ends] = 1
    # A stray sighting must not drag a face that many photos agree on.
    strength = np.minimum(_THICKNESS_ERROR**-2, 4 * totals[ends].min(axis=1, initial=np.inf))
    moves = np.zeros(len(offsets))
    for _ in range(5):
        thickness = gaps - narrowing @ moves
        strength = np.where(thickness < THINNEST, 4 * strength, strength)
        weighted = narrowing.T * strength
        system = weighted @ narrowing + np.diag(totals)
        moves = np.linalg.solve(system, weighted @ (gaps - USUAL_THICKNESS))
    return offsets + moves


def on_lines(polygon: Array, normals: Array, offsets: Array) -> shapely.Polygon:
    """The polygon with each wall moved onto its line. It may be empty, or lose a narrow part."""
    corners = []
    for wall, corner in enumerate(polygon):
        pair = [wall - 1, wall]
        if abs(np.linalg.det(normals[pair])) > _BLUNT:
            corners.append(np.linalg.solve(normals[pair], offsets[pair]))
        else:
            corners += [
                corner + normals[row] * (offsets[row] - corner @ normals[row]) for row in pair
            ]
    return largest_part(shapely.Polygon(np.round(corners, 4)).buffer(0))


def largest_part(shape: shapely.Geometry) -> shapely.Polygon:
    """Without its holes."""
    parts = [part for part in shapely.get_parts(shape) if isinstance(part, shapely.Polygon)]
    largest = max(parts, key=lambda part: part.area, default=shapely.Polygon())
    return shapely.Polygon(largest.exterior)


def aligned(polygons: list[Array], walls: Sightings, likeness: Likeness) -> list[shapely.Polygon]:
    """The outlines whose `walls` these are, each on its agreed lines."""
    normals, offsets = agreed_lines(walls, likeness)
    rows = [walls.owner == owner for owner in range(len(polygons))]
    return [
        on_lines(polygon, normals[own], offsets[own])
        for polygon, own in zip(polygons, rows, strict=True)
    ]
