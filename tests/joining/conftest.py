"""Homes made of boxes, whose signatures are worked out rather than rendered."""

from dataclasses import dataclass

import numpy as np
import pytest
import shapely

from panoplan.geometry.frame import angles_to_direction, column_longitudes, turn_plan, yaw_rotation
from panoplan.geometry.polygon import as_clockwise, cast_rays, inward_normals
from panoplan.joining import miniature
from panoplan.joining.patches import COLUMNS, LATITUDES, LENGTH, unit
from panoplan.joining.signature import BYTE_SCALE, LONGITUDES, RAYS, Signature, as_complex

CEILING = 1.7


@dataclass
class BoxHome:
    """`rooms` and `doors` are (left, bottom, right, top), in usual camera heights."""

    rooms: list
    doors: list
    seed: int = 0
    shut: tuple = ()

    def __post_init__(self):
        rng = np.random.default_rng(self.seed)
        boxes = self.rooms + [door for door in self.doors if door not in self.shut]
        self.spaces = shapely.get_parts(shapely.union_all([shapely.box(*box) for box in boxes]))
        self.waves, self.phases = rng.normal(0, 3, (3, LENGTH)), rng.uniform(0, 7, LENGTH)
        self.style = rng.normal(0, 0.25, LENGTH)
        marks = []
        for room in self.rooms:
            low, high = [*room[:2], 0], [*room[2:], CEILING]
            points = rng.uniform(low, high, (250, 3))
            axes = rng.integers(0, 3, len(points))
            ends = np.where(rng.random(len(points)) < 0.5, np.take(low, axes), np.take(high, axes))
            points[np.arange(len(points)), axes] = ends
            marks.append(points)
        self.marks = np.vstack(marks)
        self.descriptors = unit(rng.normal(size=(len(self.marks), 64)))

    def photo(self, x, y, turn=0.0, height=1.0, **fields):
        """The signature of a camera there, whose frame is turned clockwise by `turn`."""

        def local(points):
            return turn_plan(np.subtract(points, (x, y)), -turn) / height

        point = shapely.Point(x, y)
        box = next(box for box in self.rooms if shapely.box(*box).contains(point))
        space = next(space for space in self.spaces if space.contains(point))
        room, sight = (
            as_clockwise(local(shape.exterior.coords[:-1])) for shape in (shapely.box(*box), space)
        )
        distances, walls = cast_rays(room, LONGITUDES)
        doors = [self._door(door, box, local) for door in self.doors]
        doors = np.reshape([ends for ends in doors if ends is not None], (-1, 2))
        doorways = np.zeros(RAYS)
        for start, end in np.angle(doors):
            doorways[(LONGITUDES - start) % (2 * np.pi) < (end - start) % (2 * np.pi)] = 1
        rays = (self.marks - (x, y, height)) @ yaw_rotation(-turn).T / height
        flat = as_complex(rays)
        seen = np.abs(flat) < cast_rays(sight, np.angle(flat))[0] + 1e-6
        ceiling = CEILING / height - 1

        def pattern(columns, latitudes, length, fineness=1):
            points = self._points_seen(sight, ceiling, columns, latitudes)
            points = points @ yaw_rotation(turn).T * height + (x, y, height)
            # The two faces of a wall look nothing alike.
            phases = self.phases[:length] * (1 + space.area)
            found = np.cos(fineness * points @ self.waves[:, :length] + phases)
            for door in self.shut:  # But a door's two faces do.
                leaf = shapely.box(*door).buffer(0.01)
                found[shapely.contains_xy(leaf, points[..., 0], points[..., 1])] = np.cos(
                    self.phases[:length]
                )
            return found

        patches = unit(pattern(COLUMNS, LATITUDES, LENGTH) + self.style)
        rows = (0.5 - (np.arange(miniature.HEIGHT) + 0.5) / miniature.HEIGHT) * miniature.SPAN
        colours = sum(np.split(pattern(miniature.WIDTH, rows, 12, fineness=2.5), 4, axis=-1))
        defaults = {
            "yaw": 0.3,
            "ceiling": ceiling,
            "confidence": 0.8,
            **dict.fromkeys(["stairs", "outdoors"], 0.0),
            "types": np.zeros(12),
            "corners": as_complex(room),
            "doors": doors,
            "staircases": np.empty(0, complex),
            "distances": distances,
            "normals": as_complex(inward_normals(room)[walls]),
            "doorways": doorways,
            "windows": np.zeros(RAYS),
            "patches": np.rint(patches * BYTE_SCALE).astype(np.int8),
            "tints": np.zeros((len(LATITUDES), COLUMNS, 2), np.float32),
            "miniature": (128 + 15 * colours).astype(np.uint8),
            "rays": unit(rays[seen]).astype(np.float32),
            "descriptors": np.rint(self.descriptors[seen] * BYTE_SCALE).astype(np.int8),
            "kinds": (np.flatnonzero(seen) % 3).astype(np.int8),
        }
        return Signature(**defaults | fields)

    @staticmethod
    def _door(door, room, local):
        edge = shapely.box(*door).intersection(shapely.box(*room).exterior)
        if not edge.length:
            return None
        ends = as_complex(local(np.reshape(edge.bounds, (2, 2))))
        return ends if np.angle(ends[1] / ends[0]) > 0 else ends[::-1]

    @staticmethod
    def _points_seen(sight, ceiling, columns, latitudes):
        longitudes, latitudes = column_longitudes(columns), latitudes[:, None]
        to_wall = cast_rays(sight, longitudes)[0] / np.cos(latitudes)
        to_level = np.where(latitudes > 0, ceiling, -1) / np.sin(latitudes)
        return angles_to_direction(longitudes, latitudes) * np.minimum(to_wall, to_level)[..., None]


@pytest.fixture(scope="session")
def make_flat():
    """A hall along the bottom, with a large room, a small one and a middling one above it."""

    def make_flat(seed=0, shut=()):
        rooms = [(0, 0, 7, 1.1), (0, 1.2, 3, 4), (3.1, 1.2, 4.6, 4), (4.7, 1.2, 7, 4)]
        doors = [(2.1, 1.1, 2.7, 1.2), (3.3, 1.1, 3.85, 1.2), (4.9, 1.1, 5.55, 1.2)]
        return BoxHome(rooms, doors, seed, tuple(doors[index] for index in shut))

    return make_flat
