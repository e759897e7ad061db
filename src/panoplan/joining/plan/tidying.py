"""Makes regions of floor into outlines that a draughtsman would draw."""

from collections.abc import Sequence

import numpy as np
import shapely

from panoplan.geometry.frame import Array
from panoplan.geometry.polygon import as_clockwise, cross, edge_vectors, inward_normals
from panoplan.joining.plan.faces import THINNEST, USUAL_THICKNESS, Likeness, aligned, largest_part
from panoplan.joining.plan.sightings import stack_sightings, wall_ends

SMALLEST_ROOM = 0.4
"""Square metres."""
_SMALLEST_PIECE = 1.5
_NARROWEST_NOOK = 0.36
_WIDEST_SLIT = 0.3
_SMALLEST_STEP = 0.2
_IN_LINE = Likeness(errors=np.inf, furthest=0.1, gap=1.5)


def tidy_rooms(regions: Sequence[shapely.Geometry], cameras: Array) -> list[shapely.Polygon]:
    """Simple polygons with a wall between any two, largest first.

    Where a region falls apart, each piece with one of the `cameras` (N, 2) in it is a room.
    """
    regions = [piece for region in regions for piece in _pieces(region, regions, cameras)]
    # Spacing the walls brings others near enough to be put in line, so it is done twice.
    shapes = _in_line(_in_line(regions))
    # The small ones first: a large room is the likelier to have swallowed a neighbour's corner.
    rooms: list[shapely.Polygon] = []
    for shape in sorted(shapes, key=lambda shape: shape.area):
        if (room := clear_of(shape, rooms)).area > SMALLEST_ROOM:
            rooms.append(room)
    return rooms[::-1]


def _pieces(
    region: shapely.Geometry, regions: Sequence[shapely.Geometry], cameras: Array
) -> list[shapely.Geometry]:
    """The region, or its parts if only necks too narrow to walk through tie them together."""
    smaller = shapely.union_all([other for other in regions if other.area < region.area])
    parts = shapely.get_parts(_without_nooks(_closed(region) - _grown(smaller, THINNEST)))
    held = [part for part in parts if shapely.contains_xy(part, *cameras.T).any()]
    held = [part for part in held if part.area > _SMALLEST_PIECE]
    return held if len(held) > 1 else [region]


def _in_line(regions: Sequence[shapely.Geometry]) -> list[shapely.Polygon]:
    smoothed = (_smoothed(region) for region in regions)
    polygons = [corners_of(shape) for shape in smoothed if shape.area > SMALLEST_ROOM]
    if not polygons:
        return []
    middles = [wall_ends(polygon).mean(axis=1) for polygon in polygons]
    errors = [0.06 / np.linalg.norm(edge_vectors(polygon), axis=1) ** 0.5 for polygon in polygons]
    return aligned(polygons, stack_sightings(polygons, middles, errors), _IN_LINE)


def is_tidy(shape: shapely.Polygon) -> bool:
    """Whether it has no part too narrow to stand in."""
    return bool(_without_nooks(shape).area > shape.area - 0.01)


def clear_of(shape: shapely.Polygon, others: Sequence[shapely.Polygon]) -> shapely.Polygon:
    """What is left of a room when the others and their walls keep their place."""
    near = [other for other in others if shapely.dwithin(shape, other, 0.6 * THINNEST)]
    if not near:
        return shape
    left = shape - _grown(shapely.union_all(near), THINNEST)
    return largest_part(_without_nooks(_slit_open(_without_nooks(left))))


def corners_of(shape: shapely.Polygon) -> Array:
    """Clockwise, with no corner in a straight wall."""
    corners = as_clockwise(shapely.get_coordinates(shape.simplify(0.004).exterior)[:-1])
    edges = edge_vectors(corners)
    before = np.roll(edges, 1, axis=0)
    bend = np.abs(cross(before, edges)) / np.linalg.norm(before + edges, axis=1)
    return corners[bend > 0.002] if (bend > 0.002).sum() > 2 else corners


def _grown(shape: shapely.Geometry, distance: float) -> shapely.Geometry:
    return shape.buffer(distance, join_style="mitre", mitre_limit=2.5)


def _without_nooks(shape: shapely.Geometry) -> shapely.Geometry:
    return _grown(_grown(shape, -_NARROWEST_NOOK / 2), _NARROWEST_NOOK / 2)


def _slit_open(shape: shapely.Geometry) -> shapely.Geometry:
    """An outline has no holes, so a room inside it is tied to its edge by the shortest wall."""
    for part in shapely.get_parts(shape):
        for hole in part.interiors:
            tie = shapely.shortest_line(hole, part.exterior)
            shape -= tie.buffer(USUAL_THICKNESS / 2, cap_style="square")
    return shape


def _closed(region: shapely.Geometry) -> shapely.Geometry:
    return _grown(_grown(region, _WIDEST_SLIT / 2), -_WIDEST_SLIT / 2)


def _smoothed(region: shapely.Geometry) -> shapely.Polygon:
    shape = largest_part(_without_nooks(_closed(region)))
    while not shape.is_empty and (plainer := _without_a_step(corners_of(shape))) is not None:
        shape = plainer
    return shape


def _without_a_step(corners: Array) -> shapely.Polygon | None:
    """The outline less its shortest wall, if that is too short to be more than a disagreement."""
    count, edges, normals = len(corners), edge_vectors(corners), inward_normals(corners)
    lengths = np.linalg.norm(edges, axis=1)
    for step in np.argsort(lengths):
        if lengths[step] > _SMALLEST_STEP or count <= 4:
            break
        before, after = step - 1, (step + 1) % count
        if normals[before] @ normals[after] > 0.98:
            # The shorter neighbour moves onto the longer one's line.
            kept, corner = (before, (step + 2) % count)
            if lengths[after] > lengths[before]:
                kept, corner = after, before
            other = corner if kept == before else before - 1
            changed = corners.copy()
            changed[corner] = _crossing(corners, kept, other)
            changed = np.delete(changed, [step, after], axis=0)
        else:
            changed = corners.copy()
            changed[step] = _crossing(corners, before, after)
            changed = np.delete(changed, after, axis=0)
        plainer = shapely.Polygon(changed) if np.isfinite(changed).all() else shapely.Polygon()
        if plainer.is_valid and plainer.hausdorff_distance(shapely.Polygon(corners)) < 0.5:
            return plainer
    return None


def _crossing(corners: Array, first: int, second: int) -> Array:
    """Where two walls' lines cross: not finite if they are parallel."""
    edges = edge_vectors(corners)
    with np.errstate(divide="ignore", invalid="ignore"):
        share = cross(corners[second] - corners[first], edges[second]) / cross(
            edges[first], edges[second]
        )
        return corners[first] + share * edges[first]
