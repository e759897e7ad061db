"""Finds the rooms among overlapping outlines.

The outlines cut the floor into cells. At the border of two cells, each photo whose outline ends
there votes for a wall, and each whose outline runs across votes against. Cells are merged while
the vote on their whole border is against a wall, so a small leak never makes one room of two.
"""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely

from panoplan.geometry.frame import Array
from panoplan.joining.plan.viewpoint import Viewpoint

GRID = 1e-3
_PIECE = 0.3
_VOTES = {"wall": 1.0, "door": 2.0, "window": 2.0, "passage": 0.3}
"""For a wall where a photo sees one of these."""
_HIDDEN_VOTE = 0.1
_HIDDEN_CROSSING = 0.3
_NARROWEST_ROOM = 0.5
_CLEAR_OF_WALLS = 0.1
_AT_THE_DOOR, _SHOWN, _SMALLEST_HALL = 0.15, 1.5, 1.0


@dataclass(frozen=True, eq=False)
class _Borders:
    """Short pieces of the borders between cells."""

    cells: Array
    """(N, 2)."""
    middles: Array
    lengths: Array


def find_rooms(
    views: Sequence[Viewpoint], outlines: Sequence[shapely.Polygon]
) -> list[shapely.Geometry]:
    """The floor of each room that a camera stands in. They don't overlap."""
    edges = shapely.union_all([outline.boundary for outline in outlines], grid_size=GRID)
    cells = shapely.get_parts(shapely.polygonize(shapely.get_parts(edges)))
    spots = shapely.get_coordinates(shapely.point_on_surface(cells))
    inside = np.array([shapely.contains_xy(outline, *spots.T) for outline in outlines])
    floor = inside.any(axis=0)
    cells, inside = cells[floor], inside[:, floor]
    borders = _borders(cells)
    against, in_favour = np.zeros((2, len(borders.lengths)))
    for view, covered in zip(views, inside, strict=True):
        sides = covered[borders.cells].sum(axis=1)
        near = sides > 0
        crossing, wall = _votes(view, borders.middles[near])
        against[near] += crossing * (sides[near] == 2)
        in_favour[near] += wall * (sides[near] == 1)
    openness = (against - in_favour) / (against + in_favour + 1e-9)
    groups = _merge(len(cells), borders, openness)
    regions = [shapely.union_all(cells[group], grid_size=GRID) for group in groups]
    cameras = shapely.points([view.position for view in views])
    holds = [_holds(region, cameras) for region in regions]
    in_doorways = ~np.any(holds, axis=0)
    kept = []
    for region, held in zip(regions, holds, strict=True):
        # Photos from its doorways may be the only ones that show a small hall.
        at_its_doors = np.flatnonzero(in_doorways & shapely.dwithin(region, cameras, _AT_THE_DOOR))
        shown = [
            region.intersection(outlines[at]).area / region.area for at in at_its_doors.tolist()
        ]
        if held.any() or (sum(shown) > _SHOWN and region.area > _SMALLEST_HALL):
            kept.append(region)
    return kept


def _borders(cells: Array) -> _Borders:
    sides: dict[tuple[tuple[float, ...], ...], list[int]] = defaultdict(list)
    for index, cell in enumerate(cells):
        for ring in shapely.get_rings(cell):
            corners = list(map(tuple, shapely.get_coordinates(ring).tolist()))
            for side in pairwise(corners):
                sides[tuple(sorted(side))].append(index)
    shared = {edge: pair for edge, pair in sides.items() if len(pair) == 2}
    ends = np.array(list(shared)).reshape(-1, 2, 2)
    lengths = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1)
    counts = np.ceil(lengths / _PIECE).astype(int)
    edge = np.repeat(np.arange(len(counts)), counts)
    share = (np.arange(len(edge)) - (counts.cumsum() - counts)[edge] + 0.5) / counts[edge]
    middles = ends[edge, 0] + share[:, None] * (ends[edge, 1] - ends[edge, 0])
    pairs = np.array(list(shared.values()), int).reshape(-1, 2)
    return _Borders(pairs[edge], middles, (lengths / counts)[edge])


def _votes(view: Viewpoint, points: Array) -> tuple[Array, Array]:
    """The weight of a photo's word that there is no wall at each point, and that there is one."""
    beyond, kinds = view.look_at(points)
    hidden, kind = beyond > 1, [_VOTES[kind] for kind in kinds]
    weight = view.weight_at(points)
    return weight * np.where(hidden, _HIDDEN_CROSSING, 1), weight * np.where(
        hidden, _HIDDEN_VOTE, kind
    )


def _merge(count: int, borders: _Borders, openness: Array) -> list[list[int]]:
    """Groups of cells, merged across their most open border until none is open."""
    links: list[dict[int, Array]] = [defaultdict(lambda: np.zeros(2)) for _ in range(count)]
    sums = np.stack([openness * borders.lengths, borders.lengths], axis=1)
    for (first, second), piece in zip(borders.cells.tolist(), sums, strict=True):
        links[first][second] = links[second][first] = links[first][second] + piece

    def entry(first: int, second: int) -> tuple[float, int, int]:
        vote, length = links[first][second]
        return -vote / (length + _PIECE), first, second

    queue = [
        entry(first, second) for first in range(count) for second in links[first] if first < second
    ]
    heapq.heapify(queue)
    groups = {cell: [cell] for cell in range(count)}
    while queue and queue[0][0] < 0:
        _, kept, gone = popped = heapq.heappop(queue)
        if kept not in groups or gone not in groups or popped != entry(kept, gone):
            continue
        groups[kept] += groups.pop(gone)
        del links[kept][gone], links[gone][kept]
        for other, link in links[gone].items():
            del links[other][gone]
            links[kept][other] = links[other][kept] = links[kept][other] + link
            heapq.heappush(queue, entry(kept, other))
    return list(groups.values())


def _holds(region: shapely.Geometry, cameras: Array) -> Array:
    """What lies behind a wall with no camera in it is some photo's overshoot."""
    core = region.buffer(-_NARROWEST_ROOM / 2, join_style="mitre")
    return shapely.dwithin(core, cameras, _NARROWEST_ROOM / 2 - _CLEAR_OF_WALLS)
