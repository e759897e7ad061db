"""The floor plan as one list of primitives, in metres, turned square to the page.

Shapes have the roles floor, wall, inferred, doubtful, window and camera. Lines have door, swing,
glass, passage, open, view, dimension, extension and tick. Labels have name, area, width, camera
and dimension.
"""

import math
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.ops import polylabel

from panoplan.drawing.dimensions import Obstacles, place_dimensions, reading_angle
from panoplan.drawing.footprints import WALL_THICKNESS, wall_footprints, wall_strip
from panoplan.drawing.primitives import (
    Dimension,
    Label,
    Line,
    Primitive,
    Shape,
    outline_of,
    shapes_of,
)
from panoplan.geometry.frame import Array, plan_points
from panoplan.geometry.room import Opening, Room
from panoplan.layout.layout import Layout
from panoplan.layout.quantities import area_text, is_precise, length_text, printable

_WIDEST_LEAF = 1.25  # Metres. A wider door is drawn as a pair.
_MOST_LABELLED_OPENINGS = 48


@dataclass(frozen=True, eq=False)
class Plan:
    room: Room
    """As drawn: the layout's room, `turned(turn)` about the camera."""
    turn: float
    primitives: list[Primitive]
    """Back to front."""

    @property
    def is_fully_dimensioned(self) -> bool:
        return sum(isinstance(each, Dimension) for each in self.primitives) == len(self.room.walls)

    @property
    def bounds(self) -> Array:
        """[[left, bottom], [right, top]] of everything drawn."""
        return shapely.total_bounds([outline_of(each) for each in self.primitives]).reshape(2, 2)


def squared(room: Room) -> Room:
    """The room turned by the least angle that puts its main walls along the axes."""
    return room.turned(-room.direction)


def draw_plan(
    layout: Layout,
    units: str = "metric",
    text_size: float | None = None,
    turn: float | None = None,
    numbered: bool = False,
) -> Plan:
    """`text_size` is the dimensions' font size in metres of plan; `turn` overrides the squaring.

    `numbered` puts each wall's name in the tables, from W1, before its length.
    """
    turn = -layout.room.direction if turn is None else turn
    room = layout.room.turned(turn)
    size = text_size or float(np.ptp(room.floor_polygon, axis=0).max()) / 42
    openings = [each for each in room.openings if each.wall not in room.open_walls]
    footprints = wall_footprints(room)
    drawn: list[Primitive] = [*_walls(room, footprints, openings)]
    drawn += [Line("open", np.array([it.start, it.end])) for it in room.walls if it.open]
    for opening in openings:
        drawn += _opening(room, opening)
    camera = camera_symbol(np.zeros(2), size, turn)

    obstacles = Obstacles()
    obstacles.marks += [outline_of(each) for each in drawn if isinstance(each, Line)]
    obstacles.marks += [shapely.union_all(list(footprints.values()))]
    obstacles.texts += [shapely.Point(0, 0).buffer(1.5 * size, 4)]
    lengths = [length_text(layout, wall.length, units) for wall in room.walls]
    if numbered:
        lengths = [f"W{number}: {text}" for number, text in enumerate(lengths, 1)]
    dimensions = place_dimensions(room, lengths, size, obstacles)

    labels = _room_labels(layout, room, units, size, obstacles)
    for opening in openings[:_MOST_LABELLED_OPENINGS]:
        text = length_text(layout, opening.width, units)
        labels += _first_clear([_width_label(room, opening, text, size)], obstacles)
    places = [(0, -2.1 * size), (0, 2.1 * size), (3.4 * size, 0), (-3.4 * size, 0)]
    labels += _first_clear([Label("camera", "Camera", at, 0.75 * size) for at in places], obstacles)
    floor = Shape("floor", (room.floor_polygon,))
    return Plan(room, turn, [floor, *drawn, *camera, *dimensions, *labels])


def camera_symbol(position: Array, size: float, longitude: float) -> list[Shape | Line]:
    """A dot, with a wedge that opens towards the photo's centre."""
    dot = plan_points(np.linspace(0, 2 * np.pi, 24, endpoint=False), 0.36 * size)
    arc = plan_points(longitude + np.linspace(-0.55, 0.55, 7), 1.35 * size)
    wedge = np.concatenate([[[0, 0]], arc, [[0, 0]]])
    return [Line("view", wedge + position), Shape("camera", (dot + position,))]


def door_symbol(hinge: Array, latch: Array, inward: Array) -> list[Line]:
    """An open leaf and its swing."""
    width = float(np.hypot(*(latch - hinge)))
    angles = np.linspace(0, np.pi / 2, 17)[:, None]
    swing = hinge + np.cos(angles) * (latch - hinge) + np.sin(angles) * inward * width
    return [Line("swing", swing), Line("door", np.array([hinge, swing[-1]]))]


def _walls(
    room: Room, footprints: dict[int, shapely.Polygon], openings: list[Opening]
) -> list[Shape]:
    by_role: dict[str, list[shapely.Geometry]] = {}
    for index, footprint in footprints.items():
        wall = room.walls[index]
        for each in openings:
            if each.wall == index:
                gap = wall_strip(room, index, each.start, each.end, -0.01, WALL_THICKNESS + 0.01)
                footprint -= shapely.Polygon(gap)
        role = "doubtful" if wall.doubtful else "wall" if wall.seen else "inferred"
        by_role.setdefault(role, []).append(footprint)
    # Grown by a hair, so that neighbours merge whatever the rounding.
    merged = {
        role: shapely.union_all(shapely.buffer(parts, 1e-6, join_style="mitre"))
        for role, parts in by_role.items()
    }
    return [shape for role, geometry in merged.items() for shape in shapes_of(role, geometry)]


def _opening(room: Room, opening: Opening) -> list[Shape | Line]:
    strip = wall_strip(room, opening.wall, opening.start, opening.end, 0, WALL_THICKNESS)
    face, back = strip[:2], strip[:1:-1]
    if opening.kind == "window":
        return [Shape("window", (strip,)), Line("glass", (face + back) / 2)]
    if opening.kind == "passage":
        return [Line("passage", face), Line("passage", back)]
    # A photo does not show how a door swings: by convention inward, from the nearer corner.
    inward = (face[0] - back[0]) / WALL_THICKNESS
    if opening.width > _WIDEST_LEAF:
        leaves = [(end, face.mean(axis=0)) for end in face]
    elif opening.start + opening.end <= room.wall_lengths[opening.wall]:
        leaves = [(face[0], face[1])]
    else:
        leaves = [(face[1], face[0])]
    lines = [line for hinge, latch in leaves for line in door_symbol(hinge, latch, inward)]
    swept = shapely.points(np.concatenate([line.points for line in lines]))
    fits = shapely.dwithin(room.shape, swept, 0.01).all()
    return [Line("swing", back), *lines] if fits else [Line("swing", back), Line("door", face)]


def _width_label(room: Room, opening: Opening, text: str, size: float) -> Label:
    beyond = WALL_THICKNESS + 0.75 * size
    first, second = wall_strip(room, opening.wall, opening.start, opening.end, beyond, beyond)[:2]
    x, y = (first + second) / 2
    return Label("width", text, (x, y), 0.75 * size, reading_angle(second - first))


def _first_clear(candidates: list[Label], obstacles: Obstacles) -> list[Label]:
    for label in candidates:
        if obstacles.is_clear(box := label.box):
            obstacles.texts.append(box)
            return [label]
    return []


def _room_labels(
    layout: Layout, room: Room, units: str, size: float, obstacles: Obstacles
) -> list[Label]:
    """The name over the area, as near the room's middle as is clear; else the area alone."""
    area = ("" if is_precise(layout) else "≈ ") + area_text(layout, room.area, units)
    middle = room.shape.centroid
    if room.shape.convex_hull.area > 1.1 * room.area:
        middle = polylabel(room.shape, math.sqrt(room.area) / 20)
    steps = [(x, y) for x in range(-8, 9, 2) for y in range(-8, 9, 2)]
    steps.sort(key=lambda step: math.hypot(1.5 * step[0], step[1] - 0.1))
    for name in dict.fromkeys([printable(layout.name), ""]):
        for right, up in steps:
            x, y = middle.x + right * size, middle.y + up * size
            labels = [Label("area", area, (x, y - 0.9 * size * bool(name)), 1.25 * size)]
            if name:
                labels.append(Label("name", name, (x, y + 0.9 * size), 1.45 * size))
            box = shapely.GeometryCollection([label.box for label in labels]).envelope
            if room.shape.contains(box) and obstacles.is_clear(box.buffer(0.8 * size, 1)):
                obstacles.texts.append(box)
                return labels
    return []
