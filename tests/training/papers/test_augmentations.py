"""A changed picture must still show its changed room."""

import numpy as np
import pytest

from panoplan.geometry.frame import column_longitudes, row_latitudes
from panoplan.geometry.room import Room
from panoplan.training.papers.augmentations import AUGMENTATIONS, gamma, stretch


def picture(room):
    """White walls between a black ceiling and floor."""
    ceiling, floor = room.boundary_latitudes(column_longitudes(256))
    rows = row_latitudes(128)[:, None]
    return np.repeat(((rows < ceiling) & (rows > floor))[..., None] * np.uint8(255), 3, axis=2)


class Extreme:
    """Draws the largest factor, inverted for the second axis."""

    def __init__(self):
        self.signs = iter([1, -1])

    def uniform(self, low, high):
        return high

    def choice(self, options):
        return next(self.signs)


@pytest.mark.parametrize("name", ["stretch", "mirror", "roll"])
def test_the_picture_and_the_room_change_together(name, l_room, rng):
    before, changes = picture(l_room), []
    for _ in range(6):
        pixels, room = AUGMENTATIONS[name](before, l_room, rng)
        assert np.abs(pixels.astype(int) - picture(room)).mean() < 2
        changes.append(np.abs(pixels.astype(int) - before).mean())
    assert max(changes) > 8


def test_stretching_keeps_the_walls_between_half_a_metre_and_ten():
    room = Room([[-8, 0.8], [3, 0.8], [3, -3], [-8, -3]], 1.6, 3.0)
    _, stretched = stretch(picture(room), room, Extreme())
    assert stretched.floor_polygon[0] == pytest.approx([-10, 0.5])
    assert stretched.room_height == 3.0


def test_gamma(l_room):
    pixels, room = gamma(np.array([[[0, 51, 255]]], np.uint8), l_room, Extreme())
    assert (pixels.tolist(), room) == ([[[0, 10, 255]]], l_room)
