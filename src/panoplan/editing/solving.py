"""The least change to some outlines that gives their walls the lengths that were measured."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from panoplan.geometry.frame import Array
from panoplan.geometry.polygon import edge_vectors, inward_normals

WallAt = tuple[int, int]
"""A polygon's index, and its wall's."""

# Weights, where moving a corner has 1.
_LENGTH = 1e5
_TIE = 1e3
_TURN_STIFFLY, _TURN_FREELY = 300.0, 4.0
_ROUNDS = 30
_EXACT = 1e-5


def with_lengths(
    polygons: Sequence[Array],
    lengths: Mapping[WallAt, float],
    ties: Iterable[tuple[WallAt, WallAt]] = (),
) -> list[Array] | None:
    """The polygons with all these lengths at once, or None if no shape has them.

    Walls keep their directions where they can, and two walls in `ties` keep their distance.
    """
    from scipy import sparse
    from scipy.sparse.linalg import spsolve

    firsts = np.cumsum([0, *map(len, polygons)])
    corners = np.concatenate(polygons)
    starts = np.arange(len(corners))
    ends = np.concatenate([np.roll(run, -1) for run in np.split(starts, firsts[1:-1])])
    edges = np.concatenate([edge_vectors(polygon) for polygon in polygons])
    normals = np.concatenate([inward_normals(polygon) for polygon in polygons])
    taped = np.array([firsts[polygon] + wall for polygon, wall in lengths], dtype=int)
    wanted = np.array(list(lengths.values()))

    def along(directions: Array, at: Array) -> sparse.csr_array:
        """Rows that give each corner's shift along its direction."""
        rows, columns = np.repeat(np.arange(len(at)), 2), (2 * at[:, None] + [0, 1]).ravel()
        return sparse.csr_array((directions.ravel(), (rows, columns)), (len(at), corners.size))

    pairs = [[firsts[polygon] + wall for polygon, wall in tie] for tie in ties]
    near, far = np.array(pairs, dtype=int).reshape(-1, 2).T
    gaps = []
    for corner in (starts[far], ends[far]):
        offsets = corners[corner] - corners[near]
        share = ((offsets * edges[near]).sum(axis=1) / (edges[near] ** 2).sum(axis=1))[:, None]
        facing = along(normals[near] * (1 - share), near) + along(normals[near] * share, ends[near])
        gaps.append(facing - along(normals[near], corner))
    gap = sparse.vstack(gaps) * _TIE
    # A short wall turns further for the same shift, so it resists more.
    levers = normals / np.sqrt(np.hypot(*edges.T))[:, None]
    turn = along(levers, ends) - along(levers, starts)
    needed = np.abs(wanted - np.hypot(*edges[taped].T)).sum()

    found = None
    for stiffness in (_TURN_STIFFLY, _TURN_FREELY):
        cost = sparse.eye_array(corners.size) + stiffness**2 * (turn.T @ turn) + gap.T @ gap
        shift = np.zeros(corners.size)
        for _ in range(_ROUNDS):
            moved = corners + shift.reshape(-1, 2)
            vectors = moved[ends[taped]] - moved[taped]
            now = np.maximum(np.hypot(*vectors.T), 1e-9)
            if np.abs(now - wanted).max(initial=0) < _EXACT:
                found = moved
                break
            directions = vectors / now[:, None]
            stretch = (along(directions, ends[taped]) - along(directions, taped)) * _LENGTH
            goal = (wanted - now) * _LENGTH + stretch @ shift
            shift = spsolve((cost + stretch.T @ stretch).tocsc(), stretch.T @ goal)
        # Walls that are almost parallel would travel metres rather than turn a little.
        if found is not None and np.abs(found - corners).max() <= 2 * needed + _EXACT:
            break
    return None if found is None else np.split(found, firsts[1:-1])
