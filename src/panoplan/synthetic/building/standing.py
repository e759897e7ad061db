"""Where in a house a camera can stand, and what it can see from there."""

from dataclasses import dataclass

import numpy as np
import shapely
from shapely import Polygon, affinity

from panoplan.geometry.frame import Array
from panoplan.synthetic.building.doors import open_leaves
from panoplan.synthetic.building.exterior import GROUND
from panoplan.synthetic.building.house import BuiltRoom, House
from panoplan.synthetic.dice import Dice
from panoplan.synthetic.furnishing.site import Point
from panoplan.synthetic.render.scene import (
    CENTRE,
    HALF,
    OUTSIDE,
    ROLE,
    SHELL,
    TILT,
    YAW,
    ZONE,
    Spot,
)

_TALLEST = 1.85
"""A camera on the highest tripod, with a little to spare."""
_WALL_GAP, _LEG_ROOM = 0.25, 0.2
_BULKY = 0.25
_PASSABLE = 1.0
"""A leaf that is open less than this, in radians, blocks the view."""


@dataclass(frozen=True)
class Stand:
    """A place for the camera."""

    room: BuiltRoom | None
    """None in the garden."""
    position: Point
    base: float = 0.0
    """What it stands on, above the storey's floor."""
    height: float | None = None
    """Above its base, where the tripod is not used."""
    tags: tuple[str, ...] = ()


class Survey:
    """A house's free floor and lines of sight, worked out room by room as they are asked for."""

    def __init__(self, house: House, solids: Array, dice: Dice, camera_height: float = 1.5) -> None:
        self.house, self._solids, self.dice = house, solids, dice
        self._camera_height = camera_height
        self._free: dict[BuiltRoom, tuple[Array, Array]] = {}
        self._open: dict[int, shapely.Geometry] = {}

    def _random_points(self, shape: shapely.Geometry, count: int) -> Array:
        random = np.random.RandomState(self.dice.count(0, 2**30))
        points = random.uniform(shape.bounds[:2], shape.bounds[2:], (count, 2))
        return points[shapely.contains_xy(shape, *points.T)]

    def _clearance(self, solids: Array, points: Array, low: float, high: float) -> Array:
        """From each point to the nearest of the solids that reach between two levels."""
        cosine, sine = abs(np.cos(solids[:, TILT])), abs(np.sin(solids[:, TILT]))
        depth = solids[:, HALF + 1] * cosine + solids[:, HALF + 2] * sine
        tall = solids[:, HALF + 1] * sine + solids[:, HALF + 2] * cosine
        within = (solids[:, CENTRE + 2] + tall > low) & (solids[:, CENTRE + 2] - tall < high)
        # A sloped ceiling is no obstacle where there is headroom.
        within &= (solids[:, ROLE] != SHELL) | (sine == 0)
        solids, depth = solids[within], depth[within]
        x, y = points[:, :1] - solids[:, CENTRE], points[:, 1:] - solids[:, CENTRE + 1]
        cosine, sine = np.cos(solids[:, YAW]), np.sin(solids[:, YAW])
        across = np.maximum(abs(x * cosine + y * sine) - solids[:, HALF], 0)
        along = np.maximum(abs(y * cosine - x * sine) - depth, 0)
        return np.hypot(across, along).min(axis=1, initial=9.0)

    def _room_clearance(self, room: BuiltRoom, points: Array, low: float, high: float) -> Array:
        floor = room.storey * self.house.pitch
        return self._clearance(self._solids[room.solids], points, floor + low, floor + high)

    def free_places(self, room: BuiltRoom) -> tuple[Array, Array]:
        """Points (N, 2) where a tripod fits, never none, and how far each is from the walls."""
        if room not in self._free:
            shape = room.plan.shape
            points = self._random_points(shape, int(60 + 7 * shape.envelope.area))
            if "stairs" in room.tags and self.house.well:
                points = points[
                    ~shapely.dwithin(self.house.well.shape, shapely.points(points), 0.2)
                ]
            gaps = shapely.distance(shape.exterior, shapely.points(points))
            spare = np.minimum(
                self._room_clearance(room, points, 0.13, _TALLEST) - _LEG_ROOM, gaps - _WALL_GAP
            )
            spare -= [room.site.ceiling_at(x, y) < _TALLEST + 0.15 for x, y in points.tolist()]
            chosen = spare >= min(spare.max(), 0)
            self._free[room] = points[chosen], gaps[chosen]
        return self._free[room]

    def doorways(self, room: BuiltRoom) -> list[Stand]:
        """Just inside each of its open doors."""
        stands = []
        for wall in room.plan.walls:
            for hole in wall.holes:
                shut = hole.design == "garage" or (hole.door and hole.door.angle < _PASSABLE)
                if hole.kind != "window" and hole.width < 1.7 and not shut:
                    point = wall.middle_of(hole).point(self.dice.spread(0.1), self.dice(0.02, 0.18))
                    if self._room_clearance(room, np.array([point]), 0.13, _TALLEST)[0] > 0.15:
                        stands.append(Stand(room, point, tags=("camera_in_doorway",)))
        return stands

    def worktop(self, room: BuiltRoom) -> Stand | None:
        """A camera on its own little feet, on the kitchen's units."""
        for fixture in room.site.fixtures:
            if fixture.kind == "kitchen_units":
                along = self.dice.spread(fixture.width / 2)
                point = Spot(self.house.scene, *fixture.centre, 0, -fixture.facing).point(
                    along, 0.17
                )
                if self._room_clearance(room, np.array([point]), 0.95, 1.3)[0] > 0.12:
                    return Stand(room, point, 0.9, self.dice(0.12, 0.3), ("on_worktop",))
        return None

    def steps(self, hall: BuiltRoom) -> list[Stand]:
        """On the stairs that lead up from a hall."""
        places = self.house.steps.get(hall.storey, []) if "stairs" in hall.tags else []
        return [Stand(hall, (x, y), z, tags=("on_steps", "stairs_down")) for x, y, z in places]

    def stair_end(self, hall: BuiltRoom, going_up: bool) -> Array | None:
        """A step clear of the stairs that lead up from a hall, or of those that arrive in it."""
        well = self.house.well
        if not well or "stairs" not in hall.tags:
            return None
        if hall.storey - (not going_up) not in self.house.steps:
            return None
        across = well.turn * well.width / (4 if going_up else -4)
        along = -0.5 if going_up or well.turn else well.length + 0.5
        return np.array(Spot(self.house.scene, *well.foot, 0, well.angle).point(across, along))

    def garden(self) -> Stand | None:
        if self.house.garden is None or self.house.garden.is_empty:
            return None
        points = self._random_points(self.house.garden, 40)
        outside = self._solids[self._solids[:, ZONE] == OUTSIDE]
        near = outside[outside[:, HALF : HALF + 2].max(axis=1) < 30]
        points = points[self._clearance(near, points, 0.1, _TALLEST) > 0.5].tolist()
        return Stand(None, tuple(points[0]), GROUND, tags=("not_a_room",)) if points else None

    def sight(self, storey: int, sources: Array, targets: Array) -> Array:
        """(sources, targets): whether no wall, leaf or tall furniture stands between two points."""
        if storey not in self._open:
            self._open[storey] = self._open_floor(storey)
            shapely.prepare(self._open[storey])
        ends = np.stack(np.broadcast_arrays(sources[:, None], targets[None] + 1e-6), axis=2)
        return shapely.covers(self._open[storey], shapely.linestrings(ends))

    def _open_floor(self, storey: int) -> shapely.Geometry:
        floors, leaves, furniture = [], [], []
        for room in self.house.rooms:
            if room.storey != storey:
                continue
            floors.append(room.plan.shape)
            furniture += self._tall_furniture(room)
            for wall in room.plan.walls:
                for hole in wall.holes:
                    door, at, reach = hole.door, wall.middle_of(hole), hole.width / 2 - 0.1
                    left, right = -reach, reach
                    if door:
                        leaves += open_leaves(wall, hole, door)
                        if door.kind == "sliding" and hole.width > 1.1:
                            left, right = sorted((-door.hinge * reach, -door.hinge * 0.15))
                    if hole.kind != "window" and not (door and door.angle < _PASSABLE):
                        corners = (
                            (left, 0.01),
                            (right, 0.01),
                            (right, -hole.depth),
                            (left, -hole.depth),
                        )
                        floors.append(Polygon([at.point(x, y) for x, y in corners]))
        in_the_way = [*shapely.buffer(leaves, 0.04, quad_segs=1), *furniture]
        return shapely.union_all(floors) - shapely.union_all(in_the_way)

    def _tall_furniture(self, room: BuiltRoom) -> list[Polygon]:
        """The plans of the wardrobes and the like that stand level with the camera."""
        solids = self._solids[room.solids]
        above = solids[:, CENTRE + 2] - room.storey * self.house.pitch - self._camera_height
        is_bulky = solids[:, HALF : HALF + 2].min(axis=1) > _BULKY / 2
        is_level = (abs(above) < solids[:, HALF + 2]) & (solids[:, TILT] == 0)
        plans = []
        for solid in solids[is_bulky & is_level & (solids[:, ROLE] != SHELL)]:
            x, y = solid[HALF : HALF + 2]
            turned = affinity.rotate(shapely.box(-x, -y, x, y), solid[YAW], use_radians=True)
            plans.append(affinity.translate(turned, *solid[CENTRE : CENTRE + 2]))
        return plans
