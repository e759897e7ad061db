"""A room as flat, triangulated surfaces that face inward, in the layout's frame."""

from dataclasses import dataclass
from typing import Literal

import mapbox_earcut
import numpy as np
import shapely

from panoplan.geometry.frame import Array, yaw_rotation
from panoplan.geometry.polygon import cross
from panoplan.geometry.room import Opening, Room

SurfaceKind = Literal["floor", "ceiling", "wall", "door", "window", "frame"]

COLOURS: dict[SurfaceKind, tuple[int, int, int]] = {
    "floor": (196, 178, 152),
    "ceiling": (246, 245, 242),
    "wall": (226, 223, 216),
    "door": (158, 118, 82),
    "window": (176, 212, 232),
    "frame": (84, 92, 104),
}
"""sRGB, for surfaces with no photo on them."""

FRAME_WIDTH = 0.03


@dataclass(frozen=True, eq=False)
class Plane:
    """The rectangle that holds the floor, the ceiling or a wall, as seen from inside the room."""

    wall: int | None
    origin: Array
    """Its lower left corner."""
    axes: Array
    """(2, 3): unit vectors to the right and upward."""
    size: tuple[float, float]

    @property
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
        """(N, 3), with the camera at the origin and Z up."""
        return self.plane.origin + self.points @ self.plane.axes

    @property
    def name(self) -> str:
        if self.wall is None:
            return self.kind
        wall = f"wall_{self.wall + 1}"
        return wall if self.kind == "wall" else f"{wall}_{self.kind}s"


def room_surfaces(room: Room) -> list[Surface]:
    """The floor, the ceiling, then each wall that is not open with what is set into it."""
    surfaces = [_level_surface(room, "floor"), _level_surface(room, "ceiling")]
    ends = np.roll(room.floor_polygon, -1, axis=0)
    for index, (start, end) in enumerate(zip(room.floor_polygon, ends, strict=True)):
        if index not in room.open_walls:
            length = float(room.wall_lengths[index])
            axes = np.array([[*(end - start) / length, 0.0], [0.0, 0.0, 1.0]])
            origin = np.array([*start, -room.camera_height])
            plane = Plane(index, origin, axes, (length, room.room_height))
            surfaces += _wall_surfaces(plane, [it for it in room.openings if it.wall == index])
    return surfaces


def to_y_up(vectors: Array) -> Array:
    """From the layout's axes to glTF's: X right, Y up, and -Z at the photo's centre."""
    return vectors[..., [0, 2, 1]] * [1, 1, -1]


def _level_surface(room: Room, kind: SurfaceKind) -> Surface:
    # Square to the room, so that its texture wastes little.
    axes = yaw_rotation(room.direction).T[:2] * [[1], [1 if kind == "floor" else -1]]
    points = room.floor_polygon @ axes[:, :2].T
    low, high = points.min(axis=0), points.max(axis=0)
    origin = low @ axes + [0, 0, -room.camera_height if kind == "floor" else room.ceiling_z]
    plane = Plane(None, origin, axes, tuple((high - low).tolist()))
    return _triangulate(kind, plane, [shapely.Polygon(points - low)])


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
