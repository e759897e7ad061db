"""The walls of a storey that stop the view."""

import numpy as np

from panoplan.geometry.frame import Array
from panoplan.layout.home import Storey


def solid_stretches(part: Storey) -> tuple[Array, Array]:
    """The ends (N, 2, 2) of each piece of wall that can't be seen through, and its room's id."""
    through = part.connections
    stretches, owners = [], []
    for room in part.rooms:
        for wall in room.walls:
            if wall.open:
                continue
            gaps = sorted(
                (hole.start, hole.end)
                for hole in room.openings
                if hole.wall == wall.index and hole.id in through
            )
            along = np.array([0, *np.ravel(gaps), wall.length]).reshape(-1, 2, 1) / wall.length
            stretches += list(np.add(wall.start, along * np.subtract(wall.end, wall.start)))
            owners += [room.id] * len(along)
    return np.reshape(stretches, (-1, 2, 2)), np.array(owners)
