"""The truth about a built room."""

import numpy as np

from panoplan.geometry.polygon import edge_vectors
from panoplan.geometry.room import Leaf, Opening, Room
from panoplan.layout.layout import OPEN_DOOR
from panoplan.synthetic.furnishing.site import Door, Site, WallSite


def label_room(site: Site, camera_height: float) -> Room:
    """The room in the scene's frame. Making its outline clockwise reverses each wall."""
    walls = site.walls
    last, outline = len(walls) - 1, site.outline
    openings = [
        Opening(
            hole.kind, last - index, wall.length - hole.end, wall.length - hole.start,
            hole.bottom, hole.top, _leaf(hole.door) if hole.door else None, hole.id,
        )
        for index, wall in enumerate(walls)
        for hole in wall.holes
    ]  # fmt: skip
    return Room(
        np.array([outline[0], *outline[:0:-1]]),
        camera_height,
        site.height,
        tuple(sorted(openings, key=lambda opening: (opening.wall, opening.start))),
        # A balcony has a wall on one side only.
        open_walls=frozenset(range(last) if site.style.kind == "balcony" else ()),
        fixtures=tuple(site.fixtures),
    )


def no_room(camera_height: float) -> Room:
    """A placeholder, for a photo that was taken outdoors."""
    return Room(np.array([(-2.0, 2.0), (2.0, 2.0), (2.0, -2.0), (-2.0, -2.0)]), camera_height, 2.7)


def shape_tag(room: Room) -> str:
    """For a room whose main walls lie along the axes."""
    if abs(edge_vectors(room.floor_polygon)).min(axis=1).max() > 0.01:
        return "slanted"
    return "box" if len(room.floor_polygon) == 4 else "square"


def _leaf(door: Door) -> Leaf:
    if door.kind == "sliding":
        return Leaf("sliding")
    if door.kind == "double":
        return Leaf("double", None, "in" if door.inward else "out")
    return Leaf("single", "end" if door.hinge < 0 else "start", "in" if door.inward else "out")


def open_door_tags(walls: list[WallSite]) -> list[str]:
    holes = (hole for wall in walls for hole in wall.holes)
    return [f"{OPEN_DOOR}{hole.id}" for hole in holes if hole.door and hole.door.angle]
