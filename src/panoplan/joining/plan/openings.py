"""One door, window or passage for each that the photos agree on, in both rooms that it joins."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from panoplan.editing.openings import cut_to_wall
from panoplan.geometry.frame import Array
from panoplan.geometry.polygon import inward_normals
from panoplan.geometry.room import Leaf, Opening, OpeningKind, Room
from panoplan.geometry.wall_table import Stretch, WallTable
from panoplan.joining.plan.viewpoint import Viewpoint

THICKEST_WALL = 0.6
_REACH = 0.55
_NARROWEST: dict[OpeningKind, float] = {"door": 0.5, "passage": 0.55, "window": 0.3}
_DOUBT = 0.6
"""A photo misses an opening more often than it invents one, so its silence counts less."""


@dataclass(frozen=True, eq=False)
class _Report:
    """One photo's opening, on a wall of the plan."""

    view: int
    ends: Array
    opening: Opening
    weight: float


def with_openings(
    rooms: Sequence[Room], views: Sequence[Viewpoint], outdoors: set[int]
) -> list[Room]:
    """`outdoors` are the rooms that a window may look onto. Ids count from 1 over the storey."""
    table = WallTable(rooms)
    reports = [
        report for index, view in enumerate(views) for report in _reports(index, view, table)
    ]
    groups = sorted(_grouped(reports), key=lambda group: -sum(report.weight for report in group))
    placed: list[list[Opening]] = [[] for _ in rooms]
    number = 1
    for group, doubt in zip(groups, _doubts(groups, views), strict=True):
        if sum(report.weight for report in group) < _DOUBT * doubt:
            continue
        ends, opening = _averaged(group)
        sides = sides_of(table, ends, replace(opening, id=number))
        if opening.kind == "window" and len(sides) == 2 and not outdoors & set(sides):
            continue  # A mirror or a picture.
        if sides and not any(
            side.overlaps(other) for room, side in sides.items() for other in placed[room]
        ):
            for room, side in sides.items():
                placed[room].append(side)
            number += 1
    return [
        replace(room, openings=tuple(sorted(own, key=lambda hole: (hole.wall, hole.start))))
        for room, own in zip(rooms, placed, strict=True)
    ]


def _reports(index: int, view: Viewpoint, table: WallTable) -> Iterator[_Report]:
    room = view.room
    for opening in room.openings:
        ends = room.opening_ends(opening)
        stretch = table.under(ends + view.position, _REACH)
        if stretch is None:
            continue
        # The photo is surer of the opening's bearings than of how far away its wall is.
        middle = ends.mean(axis=0)
        depth = max(-middle @ inward_normals(room.floor_polygon)[opening.wall], 1e-3)
        factor = float(np.clip(1 - stretch.gap / depth, 0.8, 1.25))
        bottom, top = (
            np.array([opening.bottom, opening.top]) - room.camera_height
        ) * factor + room.camera_height
        moved = replace(opening, bottom=bottom if opening.kind == "window" else 0.0, top=top)
        shift = inward_normals(room.floor_polygon)[opening.wall] * (
            stretch.gap - depth * (1 - factor)
        )
        head_on = depth / max(np.linalg.norm(middle), depth)
        weight = view.weight_at(middle + view.position) * head_on * min(depth / 0.5, 1)
        yield _Report(index, ends * factor + shift + view.position, moved, float(weight))


def _grouped(reports: list[_Report]) -> list[list[_Report]]:
    """The reports of each hole, from either side of its wall, the weightiest first."""
    groups: list[list[_Report]] = []
    for report in sorted(reports, key=lambda report: -report.weight):
        group = next((group for group in groups if _same_hole(group[0], report)), None)
        if group is None:
            groups.append([report])
        else:
            group.append(report)
    return groups


def _same_hole(first: _Report, second: _Report) -> bool:

    width = float(np.linalg.norm(first.ends[1] - first.ends[0]))
    along = (first.ends[1] - first.ends[0]) / width
    offsets = second.ends - first.ends[0]
    if np.abs(offsets @ [along[1], -along[0]]).max() > THICKEST_WALL:
        return False
    low, high = sorted(offsets @ along)
    parallel = high - low > 0.9 * np.linalg.norm(offsets[1] - offsets[0])
    return bool(parallel and min(high, width) - max(low, 0) > 0.35 * min(width, high - low))


def _doubts(groups: list[list[_Report]], views: Sequence[Viewpoint]) -> Array:
    """For each hole, the weight of the photos that see plain wall there."""
    middles = np.array([group[0].ends.mean(axis=0) for group in groups]).reshape(-1, 2)
    doubts = np.zeros(len(groups))
    for index, view in enumerate(views):
        beyond, kinds = view.look_at(middles)
        silent = np.array([all(report.view != index for report in group) for group in groups], bool)
        doubts += (
            view.weight_at(middles) * (silent & (np.abs(beyond) < 0.5) & (kinds == "wall")) / 2
        )
    return doubts


def _averaged(group: list[_Report]) -> tuple[Array, Opening]:
    """The hole's ends on the weightiest report's side of the wall, and all else about it."""
    first = group[0]
    along = (first.ends[1] - first.ends[0]) / np.linalg.norm(first.ends[1] - first.ends[0])
    kinds: Counter[OpeningKind] = Counter()
    leaves: Counter[Leaf] = Counter()
    for report in group:
        votes = round(1000 * report.weight) + 1
        # A leaf that one side sees makes a door of what the other takes for a passage.
        kinds[report.opening.kind] += votes * (2 if report.opening.kind == "door" else 1)
        if leaf := report.opening.leaf:
            same_side = (report.ends[1] - report.ends[0]) @ along > 0
            leaves[leaf if same_side else leaf.from_behind()] += votes * (3 if leaf.opens else 1)
    kind = kinds.most_common(1)[0][0]
    alike = [report for report in group if (report.opening.kind == "window") == (kind == "window")]
    sizes = [
        [*sorted((report.ends - first.ends[0]) @ along), report.opening.bottom, report.opening.top]
        for report in alike
    ]
    weights = [report.weight**2 + 1e-12 for report in alike]
    start, end, bottom, top = np.average(sizes, axis=0, weights=weights).tolist()
    leaf = leaves.most_common(1)[0][0] if leaves and kind == "door" else None
    return first.ends[0] + np.outer([start, end], along), Opening(
        kind, 0, 0, end - start, bottom, top, leaf
    )


def sides_of(table: WallTable, ends: Array, opening: Opening) -> dict[int, Opening]:
    """The opening in each room that it is in, cut to what both sides of the wall have room for."""
    front = table.under(ends, _REACH)
    back = front and table.behind(front, THICKEST_WALL)
    if back:
        front = table.behind(back, THICKEST_WALL)
    if (
        front is None
        or front.width < _NARROWEST[opening.kind]
        or front.wall in table.rooms[front.room].open_walls
    ):
        return {}
    sides = [
        (front, opening.leaf),
        *([(back, opening.leaf and opening.leaf.from_behind())] if back else []),
    ]
    top = min(opening.top, *(table.rooms[side.room].room_height for side, _ in sides))
    if top - opening.bottom < 0.2:
        return {}
    return {
        side.room: _on(table, side, replace(opening, leaf=leaf, top=top)) for side, leaf in sides
    }


def _on(table: WallTable, stretch: Stretch, opening: Opening) -> Opening:
    room = table.rooms[stretch.room]
    there = replace(opening, wall=stretch.wall, start=stretch.start, end=stretch.end)
    return cut_to_wall(there, room)
