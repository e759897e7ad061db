"""Rooms as flat, triangulated surfaces that face inward."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal

import mapbox_earcut
import numpy as np
import shapely

from panoplan.geometry.frame import Array, yaw_rotation
from panoplan.geometry.polygon import cross
from panoplan.geometry.room import Opening, Room
from panoplan.layout.home import Home, HomeRoom, Storey
from panoplan.layout.spreading import with_loose_beside

SurfaceKind = Literal["floor", "ceiling", "wall", "door", "window", "frame", "threshold", "reveal"]

COLOURS: dict[SurfaceKind, tuple[int, int, int]] = {
    "floor": (196, 178, 152),
    "ceiling": (246, 245, 242),
    "wall": (226, 223, 216),
    "door": (158, 118, 82),
    "window": (176, 212, 232),
    "frame": (84, 92, 104),
    "threshold": (196, 178, 152),
    "reveal": (226, 223, 216),
}
"""sRGB, for surfaces with no photo on them."""

PLAIN_KINDS: tuple[SurfaceKind, ...] = ("frame", "reveal")
"""These never have a photo on them."""

FRAME_WIDTH = 0.03
_DEEPEST_DOORWAY = 1.0


@dataclass(frozen=True, eq=False)
class Plane:
    """The rectangle that holds the floor, the ceiling or a wall, as seen from inside the room."""

    wall: int | None
    origin: Array
    """Its lower left corner."""
    axes: Array
    """(2, 3): unit vectors to the right and upward."""
    size: tuple[float, float]
    wall_id: int | None = None

    @cached_property
    def normal(self) -> Array:
        return np.cross(self.axes[0], self.axes[1])


@dataclass(frozen=True, eq=False)
class Surface:
    """Walls have their openings cut out. Each is framed; a door or window is then filled again."""

    kind: SurfaceKind
    plane: Plane
    points: Array
    """(N, 2), in metres along the plane's axes."""
    triangles: Array
    """(M, 3), counter-clockwise as seen from inside the room."""

    @property
    def wall(self) -> int | None:
        return self.plane.wall

    @property
    def vertices(self) -> Array:
        """(N, 3), with Z up."""
        return self.plane.origin + self.points @ self.plane.axes

    @property
    def name(self) -> str:
        if self.wall is None:
            return self.kind if self.kind in ("floor", "ceiling") else f"{self.kind}s"
        wall = f"wall_{self.plane.wall_id}"
        return wall if self.kind == "wall" else f"{wall}_{self.kind}s"


@dataclass(frozen=True, eq=False)
class RoomMesh:
    room: HomeRoom
    part: Storey
    """With its photos in the surfaces' frame."""
    is_loose: bool
    surfaces: list[Surface]


def home_meshes(home: Home) -> list[RoomMesh]:
    """Every room in the storeys' frame, with Z = 0 on the lowest floor and loose parts beside."""
    home = with_loose_beside(home)
    meshes = []
    for part in home.parts:
        for room in part.rooms:
            surfaces = room_surfaces(room.room, part.elevation, _doorways(part, room))
            meshes.append(RoomMesh(room, part, part in home.loose, surfaces))
    return meshes


def room_surfaces(
    room: Room, floor_z: float | None = None, doorways: Mapping[int, float] | None = None
) -> list[Surface]:
    """The floor, the ceiling, then each wall that is not open with what is set into it.

    By default the camera is at the origin. `doorways` has the ids of the openings that lead to
    another room, which are left open, and how far this room's lining reaches into each.
    """
    floor_z = -room.camera_height if floor_z is None else floor_z
    doorways = doorways or {}
    thresholds, walls = [], []
    ends = np.roll(room.floor_polygon, -1, axis=0)
    for index, (start, end) in enumerate(zip(room.floor_polygon, ends, strict=True)):
        if index in room.open_walls:
            continue
        length = float(room.wall_lengths[index])
        axes = np.array([[*(end - start) / length, 0.0], [0.0, 0.0, 1.0]])
        size = (length, room.room_height)
        plane = Plane(index, np.array([*start, floor_z]), axes, size, room.wall_ids[index])
        openings = [opening for opening in room.openings if opening.wall == index]
        through = [opening for opening in openings if opening.id in doorways]
        holes = [replace(o, kind="passage") if o in through else o for o in openings]
        walls += _wall_surfaces(plane, holes)
        for opening in through:
            if (depth := doorways[opening.id]) > 1e-3:
                walls += _reveals(plane, opening, depth)
                feet = start + np.outer([opening.start, opening.end], axes[0, :2])
                if opening.bottom < FRAME_WIDTH:
                    thresholds.append(np.concatenate([feet, feet[::-1] - depth * plane.normal[:2]]))
    floor = _level_surfaces(room, "floor", floor_z, thresholds)
    return [*floor, *_level_surfaces(room, "ceiling", floor_z + room.room_height, []), *walls]


def to_y_up(vectors: Array) -> Array:
    """From the layout's axes to glTF's: X right, Y up, and -Z at the photo's centre."""
    return vectors[..., [0, 2, 1]] * [1, 1, -1]


def joined_y_up(surfaces: list[Surface]) -> tuple[Array, Array, Array]:
    """Several surfaces as one mesh in glTF's axes: positions, normals and triangles."""
    counts = [len(surface.points) for surface in surfaces]
    firsts = np.cumsum([0, *counts[:-1]])
    return (
        to_y_up(np.concatenate([surface.vertices for surface in surfaces])),
        to_y_up(np.repeat([surface.plane.normal for surface in surfaces], counts, axis=0)),
        np.concatenate([s.triangles + first for s, first in zip(surfaces, firsts, strict=True)]),
    )


def _doorways(part: Storey, room: HomeRoom) -> dict[int, float]:
    """Each of two rooms lines its own half of the wall between them."""
    others = {
        opening.id: other for other in part.rooms if other is not room for opening in other.openings
    }
    depths = {}
    for opening in room.openings:
        if other := others.get(opening.id):
            middle = room.room.point_on_wall(opening.wall, (opening.start + opening.end) / 2)
            depth = other.room.shape.distance(shapely.Point(middle))
            if depth < _DEEPEST_DOORWAY:
                depths[opening.id] = depth / 2
    return depths


def _level_surfaces(
    room: Room, kind: SurfaceKind, z: float, thresholds: list[Array]
) -> list[Surface]:
    # Square to the room, so that its texture wastes little.
    axes = yaw_rotation(room.direction).T[:2] * [[1], [1 if kind == "floor" else -1]]
    outlines = [outline @ axes[:, :2].T for outline in (room.floor_polygon, *thresholds)]
    low, high = np.concatenate(outlines).min(axis=0), np.concatenate(outlines).max(axis=0)
    plane = Plane(None, low @ axes + [0, 0, z], axes, tuple((high - low).tolist()))
    whole, *strips = (shapely.Polygon(outline - low) for outline in outlines)
    surface = _triangulate(kind, plane, [whole])
    return [surface, _triangulate("threshold", plane, strips)] if strips else [surface]


def _reveals(wall: Plane, opening: Opening, depth: float) -> list[Surface]:
    """The sides and top of a doorway, and its sill if it is above the floor."""
    corners = shapely.get_coordinates(opening.box.exterior.reverse())
    surfaces = []
    for start, end in pairwise(corners):
        if max(start[1], end[1]) >= FRAME_WIDTH:
            length = float(np.hypot(*(end - start)))
            axes = np.array([(end - start) / length @ wall.axes, wall.normal])
            origin = wall.origin + start @ wall.axes - depth * wall.normal
            plane = replace(wall, origin=origin, axes=axes, size=(length, depth))
            surfaces.append(_triangulate("reveal", plane, [shapely.box(0, 0, length, depth)]))
    return surfaces


def _wall_surfaces(plane: Plane, openings: list[Opening]) -> list[Surface]:
    solid = shapely.box(0, 0, *plane.size)
    shapes: dict[SurfaceKind, list[shapely.Geometry]] = {}
    for each in openings:
        hole = each.box & solid  # Openings may overlap.
        solid -= hole
        inset = min(FRAME_WIDTH, each.width / 4, each.height / 4)
        sill = inset if each.bottom > inset else -inset
        inner = shapely.box(
            each.start + inset, each.bottom + sill, each.end - inset, each.top - inset
        )
        shapes.setdefault("frame", []).append(hole - inner)
        if each.kind != "passage":
            shapes.setdefault(each.kind, []).append(hole & inner)
    surfaces = [_triangulate("wall", plane, [solid])]
    surfaces += [_triangulate(kind, plane, parts) for kind, parts in shapes.items()]
    return [surface for surface in surfaces if len(surface.triangles)]


def _triangulate(kind: SurfaceKind, plane: Plane, shapes: list[shapely.Geometry]) -> Surface:
    points, triangles = np.empty((0, 2)), np.empty((0, 3), dtype=np.int64)
    for part in shapely.get_parts(shapes):
        if part.area > 1e-12:
            rings = [shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(part)]
            ring_ends = np.cumsum([len(ring) for ring in rings], dtype=np.uint32)
            found = mapbox_earcut.triangulate_float64(np.concatenate(rings), ring_ends)
            triangles = np.concatenate([triangles, found.reshape(-1, 3) + len(points)])
            points = np.concatenate([points, *rings])
    first, second, third = points[triangles.T]
    backwards = cross(second - first, third - first) < 0
    triangles[backwards] = triangles[backwards, ::-1]
    return Surface(kind, plane, points, triangles)
