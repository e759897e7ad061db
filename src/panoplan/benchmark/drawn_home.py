"""A finished home of any size, for timing what comes after joining."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from panoplan.geometry.fixtures import FIXTURE_KINDS, Fixture
from panoplan.geometry.frame import PhotoFrame
from panoplan.geometry.room import Leaf, Opening, Room
from panoplan.layout.home import Home, HomePhoto, HomeRoom, Storey
from panoplan.layout.layout import ROOM_TYPES, PhotoReference, Scale
from panoplan.system.files import file_digest

_WIDTH, _DEPTH, _WALL = 3.6, 4.2, 0.12
_ACROSS, _ROOMS_PER_STOREY = 4, 12
_SPOTS = ((1.1, 1.2), (2.5, 3.0), (1.2, 3.1))
_SCALE = Scale("measured", "camera_height")


def drawn_home(photos: Sequence[Path]) -> Home:
    """Rows of rooms with a door between neighbours: three photos a room, twelve rooms a storey."""
    count = -(-len(photos) // len(_SPOTS))
    rooms = [_room(index, count) for index in range(count)]
    shots = []
    for index, path in enumerate(photos):
        room = rooms[index // len(_SPOTS)]
        x, y = room.floor_polygon[0] + _SPOTS[index % len(_SPOTS)]
        with Image.open(path) as image:
            frame = PhotoFrame.whole(*image.size)
        reference = PhotoReference(path, file_digest(path))
        shots.append(
            HomePhoto(path.stem, (x, y), 47.0 * index % 360, 1.5, room.id, reference, frame)
        )
    storeys = []
    for level, first in enumerate(range(0, count, _ROOMS_PER_STOREY)):
        own = rooms[first : first + _ROOMS_PER_STOREY]
        taken = shots[first * len(_SPOTS) :][: len(own) * len(_SPOTS)]
        storeys.append(Storey(f"Storey {level + 1}", tuple(own), tuple(taken), 2.9 * level))
    return Home(tuple(storeys), camera_height=1.5, scale=_SCALE, entrance=1)


def _room(index: int, count: int) -> HomeRoom:
    row, column = divmod(index % _ROOMS_PER_STOREY, _ACROSS)
    corner = np.array([column * (_WIDTH + _WALL), row * (_DEPTH + _WALL)])
    polygon = corner + np.array([(0, 0), (0, _DEPTH), (_WIDTH, _DEPTH), (_WIDTH, 0)])
    leaf = Leaf("single", "start", "in")
    openings = [Opening("door", 0, 0.3, 1.1, 0, 2.05, leaf, id=index + 1)]
    if column < _ACROSS - 1 and index < count - 1:
        start, end = _DEPTH - 1.1, _DEPTH - 0.3
        openings.append(Opening("door", 2, start, end, 0, 2.05, leaf.from_behind(), id=index + 2))
    else:
        openings.append(Opening("window", 2, 1.2, 3.0, 0.9, 2.1, id=count + index + 1))
    x, y = polygon[2] - 0.5
    fixture = Fixture(FIXTURE_KINDS[index % len(FIXTURE_KINDS)], (x, y), 0.8, 0.8, np.pi)
    room = Room(polygon, 1.5, 2.6, tuple(openings), fixtures=(fixture,))
    return HomeRoom(room, _SCALE, type=ROOM_TYPES[index % 9], id=index + 1)
