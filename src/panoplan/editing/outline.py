"""Changes to a floor's outline that keep right angles, unless told not to."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from panoplan.errors import LayoutError
from panoplan.geometry.frame import Array, plan_longitude, plan_points, wrap_angle
from panoplan.geometry.polygon import (
    cross,
    edge_vectors,
    inward_normals,
    polygon_direction,
)
from panoplan.geometry.room import Room

SNAP_ANGLE = np.radians(3.0)
SQUARE_UP_ANGLE = np.radians(20.0)
SNAP_STEP = 0.05
"""Camera heights: a step between two walls that is smaller than this closes."""

_NO_LENGTH = 1e-3
_FOLD = np.radians(0.5)

# Walls closer to parallel than this meet too far away to share a corner.
_PARALLEL = np.sin(np.radians(12.0))


@dataclass(frozen=True, eq=False)
class Outline:
    """A proposed floor polygon, which may be invalid."""

    polygon: Array
    sources: tuple[int | None, ...]
    """For each wall, the old wall that it continues; None for a new one."""


@dataclass(frozen=True, eq=False)
class Line:
    point: Array
    direction: Array

    def parallel_to(self, other: "Line") -> bool:
        return bool(abs(cross(self.direction, other.direction)) < _PARALLEL)

    def meet(self, other: "Line") -> Array:
        along = cross(other.point - self.point, other.direction)
        return self.point + self.direction * along / cross(self.direction, other.direction)

    def nearest(self, point: Array) -> Array:
        return self.point + self.direction * ((point - self.point) @ self.direction)


def wall_line(polygon: Array, wall: int) -> Line:
    edge = edge_vectors(polygon)[wall % len(polygon)]
    return Line(polygon[wall % len(polygon)], edge / max(np.hypot(*edge), 1e-12))


def square_axis(vector: Array, main: float, tolerance: float = SNAP_ANGLE) -> Array | None:
    """The room's axis that `vector` nearly follows, if there is one."""
    longitude = plan_longitude(vector)
    skew = wrap_angle(longitude - main, np.pi / 2)
    return plan_points(longitude - skew) if abs(skew) <= tolerance else None


def _main_axis(room: Room) -> float:
    """As `room.direction`, but exactly along a wall: a slightly slanted one can't pull it off."""
    longitudes = plan_longitude(room.edges)
    skews = wrap_angle(longitudes - room.direction, np.pi / 2)
    return float(longitudes[np.abs(skews).argmin()])


def same_walls(polygon: Array) -> Outline:
    return Outline(polygon, tuple(range(len(polygon))))


def _without(outline: Outline, corner: int) -> Outline:
    """The two walls at a corner become one, which continues the longer."""
    if len(outline.polygon) <= 3:
        raise LayoutError("too_few_corners", "a room needs at least three corners")
    lengths = np.hypot(*edge_vectors(outline.polygon).T)
    sources = list(outline.sources)
    if lengths[corner] > lengths[corner - 1]:
        sources[corner - 1] = sources[corner]
    del sources[corner]
    return Outline(np.delete(outline.polygon, corner, axis=0), tuple(sources))


def _without_closed_steps(outline: Outline) -> Outline:
    """Walls of no length go, and so do the corners that they leave in a straight wall."""
    while len(outline.polygon) > 3:
        closed = np.flatnonzero(np.hypot(*edge_vectors(outline.polygon).T) < _NO_LENGTH)
        if not len(closed):
            break
        outline = _without(outline, int(closed[0]))
        corner = int(closed[0]) % len(outline.polygon)
        before, after = wall_line(outline.polygon, corner - 1), wall_line(outline.polygon, corner)
        if abs(cross(before.direction, after.direction)) < np.sin(SNAP_ANGLE):
            outline = _without(outline, corner)
    return outline


def _without_folds(outline: Outline) -> Outline:
    """A wall that passes a corner in a straight neighbour takes that corner with it."""
    while len(outline.polygon) > 4:
        after = edge_vectors(outline.polygon)
        before = np.roll(after, 1, axis=0)
        folds = np.abs(cross(before, after)) < -_FOLD * (before * after).sum(axis=1)
        if not folds.any():
            break
        outline = _without(outline, int(folds.argmax()))
    return outline


def move_corner(room: Room, corner: int, point: ArrayLike, snap: bool = True) -> Outline:
    """With `snap`, square walls at the corner stay square: their far ends slide along."""
    old, polygon = room.floor_polygon, room.floor_polygon.copy()
    target = np.asarray(point, dtype=float)
    straight = wall_line(old, corner - 1).parallel_to(wall_line(old, corner))
    sliding, guides = [], []
    sides = ((corner - 1, corner - 1, corner - 2), (corner + 1, corner, corner + 1))
    for neighbour, wall, beyond in sides if snap else ():
        neighbour %= len(old)
        axis = square_axis(wall_line(old, wall).direction, _main_axis(room))
        rail = wall_line(old, beyond)
        if axis is not None and not straight and not rail.parallel_to(wall_line(old, wall)):
            sliding.append((neighbour, axis, rail))
        elif (axis := square_axis(target - old[neighbour], _main_axis(room))) is not None:
            guides.append(Line(old[neighbour], axis))
    if len(guides) == 2 and not guides[0].parallel_to(guides[1]):
        target = guides[0].meet(guides[1])
    elif guides:
        target = guides[0].nearest(target)
    polygon[corner] = target
    for neighbour, axis, rail in sliding:
        polygon[neighbour] = Line(target, axis).meet(rail)
    return same_walls(polygon)


def put_wall_on(room: Room, wall: int, line: Line) -> Outline:
    """Neighbours stretch to meet the line; one that runs along it is joined by a new step."""
    old = room.floor_polygon
    corners = [[point] for point in old]
    sources: list[list[int | None]] = [[index] for index in range(len(old))]
    start, end = wall, (wall + 1) % len(old)
    for corner, neighbour in ((start, wall - 1), (end, wall + 1)):
        rail = wall_line(old, neighbour)
        if not rail.parallel_to(line):
            corners[corner] = [line.meet(rail)]
        else:
            corners[corner].insert(corner == start, line.nearest(old[corner]))
            sources[corner].insert(0, None)
    outline = Outline(np.concatenate(corners), tuple(each for run in sources for each in run))
    return _without_closed_steps(_without_folds(outline))


def move_wall(room: Room, wall: int, shift: ArrayLike, snap: bool = True) -> Outline:
    """Moves a wall by the part of `shift` that is square to it."""
    old = room.floor_polygon
    normal, own = inward_normals(old)[wall], wall_line(old, wall)
    middle = room.point_on_wall(wall, room.wall_lengths[wall] / 2)
    line = Line(middle + normal * (np.asarray(shift) @ normal), own.direction)
    if snap:
        axis = square_axis(own.direction, _main_axis(room))
        line = line if axis is None else Line(line.point, axis)
        for other in (wall_line(old, wall + step) for step in (-1, 1, -2, 2)):
            gap = np.hypot(*(other.nearest(line.point) - line.point))
            in_line = other.direction @ line.direction > np.cos(SNAP_ANGLE)
            if in_line and gap < SNAP_STEP * room.camera_height:
                return put_wall_on(room, wall, other)
    return put_wall_on(room, wall, line)


def add_corner(room: Room, wall: int, distance: float) -> Outline:
    """Splits a wall `distance` from its first corner."""
    point = room.point_on_wall(wall, distance)
    sources = [*range(wall + 1), *range(wall, len(room.floor_polygon))]
    return Outline(np.insert(room.floor_polygon, wall + 1, point, axis=0), tuple(sources))


def remove_corner(room: Room, corner: int) -> Outline:
    return _without(same_walls(room.floor_polygon), corner)


def remove_wall(room: Room, wall: int) -> Outline:
    """Its neighbours grow until they meet. A step closes, and a niche or a pillar goes whole."""
    old, count = room.floor_polygon, len(room.floor_polygon)
    before, after = wall_line(old, wall - 1), wall_line(old, wall + 1)
    if not before.parallel_to(after):
        polygon = old.copy()
        polygon[[wall, (wall + 1) % count]] = before.meet(after)
        return _without(same_walls(polygon), wall)
    neighbours = [(wall - 1) % count, (wall + 1) % count]
    shorter, longer = sorted(neighbours, key=lambda index: room.wall_lengths[index])
    if before.direction @ after.direction > 0:
        for end, other in ((shorter, longer), (longer, shorter)):
            if _is_end_of_niche(old, end, 1 if end == neighbours[1] else -1):
                return put_wall_on(room, end, wall_line(old, other))
        return put_wall_on(room, shorter, wall_line(old, longer))
    # The end of a niche or a pillar: it moves back until the shorter side has no length.
    mouth = old[shorter] if shorter == neighbours[0] else old[(shorter + 1) % count]
    if count < 6:
        raise LayoutError("too_few_corners", "the room would not be closed without this wall")
    return put_wall_on(room, wall, Line(mouth, wall_line(old, wall).direction))


def _is_end_of_niche(polygon: Array, wall: int, onward: int) -> bool:
    """Whether the outline, having stepped out to this wall, steps back and runs on as before."""
    step, own, back, beyond = (wall_line(polygon, wall + onward * ahead) for ahead in (-1, 0, 1, 2))
    returns = back.parallel_to(step) and back.direction @ step.direction < 0
    return bool(returns and beyond.parallel_to(own) and beyond.direction @ own.direction > 0)


def ways_to_length(room: Room, wall: int, length: float) -> list[Outline]:
    """Outlines in which a wall has `length`, the best first.

    Each moves the whole wall at one end, starting with the end that the photo fixes less well.
    A corner in a straight wall slides along it.
    """
    old, count = room.floor_polygon, len(room.floor_polygon)
    own = wall_line(old, wall)
    growth = own.direction * (length - room.wall_lengths[wall])
    ends = [((wall + 1) % count, (wall + 1) % count, growth), (wall, (wall - 1) % count, -growth)]

    def uncertainty(end: tuple[int, int, Array]) -> tuple[bool, bool, float]:
        neighbour = room.walls[end[1]]
        distance = np.hypot(*wall_line(old, end[1]).nearest(np.zeros(2)))
        return neighbour.doubtful, not neighbour.seen, float(distance)

    ways = []
    for corner, neighbour, shift in sorted(ends, key=uncertainty, reverse=True):
        moved = Line(old[corner] + shift, wall_line(old, neighbour).direction)
        if moved.parallel_to(own):
            ways.append(move_corner(room, corner, moved.point, snap=False))
        else:
            ways.append(put_wall_on(room, neighbour, moved))
    return ways


def turn(room: Room, angle: float) -> Outline:
    """Clockwise about the camera."""
    return same_walls(room.turned(angle).floor_polygon)


def square_up(
    polygon: Array, tolerance: float = SQUARE_UP_ANGLE, main: float | None = None
) -> Outline:
    """Turns every wall that is nearly square to the others onto the room's axes, or `main`'s."""
    edges = edge_vectors(polygon)
    lengths = np.hypot(*edges.T)
    trust = np.ones(len(polygon))
    if main is None:
        main = polygon_direction(polygon)
        skews = wrap_angle(plan_longitude(edges) - main, np.pi / 2)
        near = np.abs(skews) <= max(tolerance, np.abs(skews).min())
        main += float(np.average(skews[near], weights=lengths[near] ** 2))
        # The photo places a near corner better than a far one.
        trust = 1 / np.maximum((polygon**2).sum(axis=1), 1e-6)
    lines = []
    for wall, edge in enumerate(edges):
        ends = [wall, (wall + 1) % len(polygon)]
        axis = square_axis(edge, main, tolerance)
        pivot = np.average(polygon[ends], axis=0, weights=trust[ends])
        lines.append(wall_line(polygon, wall) if axis is None else Line(pivot, axis))
    corners = [
        line.nearest(point) if line.parallel_to(lines[index - 1]) else line.meet(lines[index - 1])
        for index, (point, line) in enumerate(zip(polygon, lines, strict=True))
    ]
    return same_walls(np.array(corners))
