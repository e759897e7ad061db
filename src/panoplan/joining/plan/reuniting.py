"""Makes one room of two that a false wall parts.

Every room has a way in. So where no door leads from one to the other, however far round, and a
photo in one sees the other's camera standing in its own room, the wall between them is an error.
"""

from collections.abc import Sequence
from itertools import combinations

import shapely
from scipy.cluster.hierarchy import DisjointSet

from panoplan.geometry.room import Room
from panoplan.joining.plan.faces import THICKEST, largest_part
from panoplan.joining.plan.viewpoint import Viewpoint

_SMALL = 3.0
"""Square metres. A room this small may be a corner of any other."""


def reunited(
    rooms: Sequence[Room], kinds: Sequence[str | None], views: Sequence[Sequence[Viewpoint]]
) -> list[shapely.Geometry]:
    """The floors. `kinds` and `views` are each room's type and the photos that stand in it."""
    reachable, same = DisjointSet(range(len(rooms))), DisjointSet(range(len(rooms)))
    doors = [{hole.id for hole in room.openings if hole.kind != "window"} for room in rooms]
    suspects = []
    for first, second in combinations(range(len(rooms)), 2):
        if doors[first] & doors[second]:
            reachable.merge(first, second)
        elif shapely.dwithin(rooms[first].shape, rooms[second].shape, THICKEST):
            types = {kinds[first], kinds[second]}
            small = min(rooms[first].area, rooms[second].area) < _SMALL
            if small or len(types) == 1 or types <= {"hall", "stairs"}:
                seen = _seen(views[first], views[second]) + _seen(views[second], views[first])
                suspects += [(seen, first, second)] if seen else []
    for _, first, second in sorted(suspects, reverse=True):
        if reachable.merge(first, second):
            same.merge(first, second)
    groups = (sorted(group) for group in same.subsets())
    return [_across_walls([rooms[index].shape for index in group]) for group in groups]


def _seen(views: Sequence[Viewpoint], others: Sequence[Viewpoint]) -> float:
    """The trust of the photos whose outlines hold the other cameras."""
    return sum(
        view.trust
        for view in views
        for other in others
        if shapely.contains_xy(view.placed.shape, *other.position)
    )


def _across_walls(floors: list[shapely.Polygon]) -> shapely.Geometry:
    if len(floors) == 1:
        return floors[0]
    grown = shapely.union_all(shapely.buffer(floors, THICKEST / 2, join_style="mitre"))
    return largest_part(grown.buffer(-THICKEST / 2, join_style="mitre"))
