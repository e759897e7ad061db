"""The symbols of a plan: doors, windows, fixtures, cameras and arrows."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import shapely

from panoplan.drawing.primitives import Line, Shape, rectangle
from panoplan.drawing.walls import Gap
from panoplan.geometry.fixtures import Fixture
from panoplan.geometry.frame import Array, plan_points, turn_plan
from panoplan.geometry.room import Leaf

DoorKind = Literal["single", "double", "sliding", "shut", "shut_pair"]

_TREAD = 0.25


def _swing(hinge: float, reach: float) -> list[Line]:
    angles = np.linspace(0, np.pi / 2, 17)
    arc = np.stack([hinge + reach * np.cos(angles), abs(reach) * np.sin(angles)], axis=-1)
    return [Line("swing", arc), Line("door", np.array([[hinge, 0], arc[-1]]))]


def _leaves(*strokes: tuple[float, float, float]) -> list[Line]:
    return [Line("door", np.array([[start, y], [end, y]])) for start, end, y in strokes]


DOOR_LINES: dict[DoorKind, list[Line]] = {
    "single": _swing(0, 1),
    "double": [*_swing(0, 0.5), *_swing(1, -0.5)],
    "sliding": _leaves((0, 0.56, 0.025), (0.44, 1, -0.025)),
    "shut": _leaves((0, 1, 0)),
    "shut_pair": _leaves((0, 0.48, 0), (0.52, 1, 0)),
}
"""In a doorway from (0, 0) to (1, 0). Leaves open towards +Y."""


@dataclass(frozen=True, eq=False)
class Door:
    """A symbol of `DOOR_LINES` in its place, which CAD files keep as a block."""

    kind: DoorKind
    id: int
    origin: Array
    axes: Array
    """(2, 2): where the symbol's X and Y go. Both are as long as the door is wide."""

    @property
    def lines(self) -> list[Line]:
        lines = DOOR_LINES[self.kind]
        return [Line(line.role, self.origin + line.points @ self.axes) for line in lines]

    @property
    def swept(self) -> shapely.Geometry:
        points = np.concatenate([line.points for line in self.lines])
        return shapely.multipoints(points).convex_hull


def door_in(gap: Gap) -> Door:
    """A door whose swing is not known is drawn shut."""
    leaf, width = gap.opening.leaf or Leaf(), gap.opening.width
    start, end, _, beyond = gap.strip(0, width)
    outward = (beyond - start) / width
    if leaf.kind == "sliding" or not leaf.opens or (leaf.kind == "single" and not leaf.hinge):
        kinds: dict[str, DoorKind] = {"single": "shut", "double": "shut_pair", "sliding": "sliding"}
        middle = start + outward * gap.depth / 2
        return Door(
            kinds[leaf.kind], gap.opening.id, middle, np.array([end - start, beyond - start])
        )
    if leaf.kind == "single" and leaf.hinge == "end":
        start, end = end, start
    face, way = (0.0, -1) if leaf.opens == "in" else (gap.depth, 1)
    axes = np.array([end - start, way * width * outward])
    return Door(leaf.kind, gap.opening.id, start + outward * face, axes)


def window_symbol(gap: Gap) -> list[Shape | Line]:
    """In a light wall, two lines of glass would run together with the sills."""
    places = gap.depth / 2 + np.array([-0.02, 0.02] if gap.depth > 0.2 else [0.0])
    panes = (Line("glass", gap.strip(place, place)[:2]) for place in places)
    return [Shape("window", (gap.corners,)), *panes]


def camera_symbol(position: Array, size: float, longitude: float) -> list[Shape | Line]:
    """A dot, with a wedge that opens towards the photo's centre."""
    dot = _oval(0, 0, 0.36 * size, 0.36 * size)[:-1]
    arc = plan_points(longitude + np.linspace(-0.55, 0.55, 7), 1.35 * size)
    wedge = np.concatenate([[[0, 0]], arc, [[0, 0]]])
    return [Line("view", wedge + position), Shape("camera", (dot + position,))]


def arrowhead(role: str, tip: Array, way: Array, size: float, spread: float = 0.45) -> Shape:
    """`way` is a unit vector, and `spread` half its width over its length."""
    across = np.array([way[1], -way[0]])
    corners = np.array([[0, 0], [spread, -1], [0, -0.78], [-spread, -1]]) * size
    return Shape(role, (tip + corners @ [across, way],))


def north_symbol(centre: Array, radius: float, degrees: float) -> list[Shape | Line]:
    way = plan_points(np.radians(degrees))
    ring = Line("leader", _oval(centre[0], centre[1], radius, radius))
    return [ring, arrowhead("arrow", centre + radius * way, way, 1.85 * radius, spread=0.22)]


def fixture_symbol(fixture: Fixture) -> list[Shape | Line]:
    """Its outline, then what tells its kind."""
    x, y = fixture.width / 2, fixture.depth / 2
    rim = min(0.06, x / 4, y / 4)
    outline = rectangle("fixture", -x, -y, x, y).rings[0]
    details: list[Array] = []
    heads: list[Shape] = []
    if fixture.kind == "wc":
        cistern = -y + 0.55 * y
        bowl = shapely.Polygon(_oval(0, 0.2 * y, 0.85 * x, 0.8 * y))
        outline = shapely.get_coordinates((bowl | shapely.box(-x, -y, x, cistern)).exterior)[:-1]
        details = [np.array([[-x, cistern], [x, cistern]]), _oval(0, 0.3 * y, 0.52 * x, 0.5 * y)]
    elif fixture.kind == "basin":
        bowl = _oval(0, 0.12 * y, min(x - rim, 0.25), 0.88 * y - rim)
        details = [bowl, np.array([[0, -y], [0, -0.35 * y]])]
    elif fixture.kind == "bath":
        radius = 0.7 * (min(x, y) - rim)
        tub = shapely.box(-x, -y, x, y).buffer(-rim - radius).buffer(radius, 6)
        drain = (0.72 * x, 0.0) if x > y else (0.0, -0.72 * y)
        details = [shapely.get_coordinates(tub), _oval(*drain, rim / 2, rim / 2)]
    elif fixture.kind == "shower":
        tray = outline - rim * np.sign(outline)
        spokes = [np.array([corner, corner * rim / np.hypot(*corner)]) for corner in tray]
        details = [tray[[0, 1, 2, 3, 0]], _oval(0, 0, rim, rim), *spokes]
    elif fixture.kind == "kitchen_units":
        details = [np.array([[-x, y - rim], [x, y - rim]])]
    else:
        steps = np.linspace(-y, y, min(max(round(2 * y / _TREAD), 2), 60) + 1)[1:-1]
        details = [np.array([[-x, step], [x, step]]) for step in steps]
        head = min(0.2, x, y)
        details.append(np.array([[0, -y + head / 2], [0, y - head]]))
        heads = [arrowhead("arrow", np.array([0, y - head / 4]), np.array([0, 1]), head)]

    def put(points: Array) -> Array:
        return turn_plan(points, fixture.facing) + fixture.centre

    return [
        Shape("fixture", (put(outline),)),
        *(Line("fitting", put(points)) for points in details),
        *(Shape(head.role, (put(head.rings[0]),)) for head in heads),
    ]


def _oval(x: float, y: float, half_width: float, half_height: float) -> Array:
    """A closed line."""
    return plan_points(np.linspace(0, 2 * np.pi, 33)) * [half_width, half_height] + [x, y]
