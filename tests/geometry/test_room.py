import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from panoplan.errors import LayoutError
from panoplan.geometry.frame import column_longitudes
from panoplan.geometry.polygon import cast_rays, visible_corners
from panoplan.geometry.room import Opening, Room

BOX = [(-2, 2), (3, 2), (3, -1), (-2, -1)]
NOOK = [(-1, 1), (1, 1), (1, 4), (3, 4), (3, -2), (-1, -2)]
CUT = [(-2, 2), (1, 2), (3, 0.5), (3, -2), (-2, -2)]


def test_quantities():
    room = Room(BOX, 1.5, 2.5)
    assert (room.area, room.perimeter, room.volume, room.ceiling_z) == (15, 16, 37.5, 1)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ((BOX[::-1], 1.6, 2.5), "bad_polygon"),
        ((BOX[:2], 1.6, 2.5), "bad_polygon"),
        (([*BOX, BOX[0]], 1.6, 2.5), "bad_polygon"),
        (([*BOX[:3], (np.nan, 0)], 1.6, 2.5), "bad_polygon"),
        (([BOX[i] for i in (0, 2, 1, 3)], 1.6, 2.5), "walls_cross"),
        ((BOX, 2.6, 2.5), "bad_heights"),
        ((BOX, 1.6, 2.5, (Opening("door", 4, 0, 1, 0, 2),)), "no_such_wall"),
        ((BOX, 1.6, 2.5, (Opening("door", 1, 2.5, 3.5, 0, 2),)), "bad_opening"),
    ],
)
def test_invalid_rooms_are_refused(arguments, code):
    with pytest.raises(LayoutError) as caught:
        Room(*arguments)
    assert caught.value.code == code


def test_what_a_corner_hides_is_not_seen():
    room = Room(NOOK, 1.6, 2.5)
    assert [wall.seen for wall in room.walls] == [True, False, False, True, True, True]
    assert visible_corners(room.floor_polygon).tolist() == [True, True, False, False, True, True]


@given(st.floats(-0.78, 0.78))
def test_a_slanted_wall_does_not_turn_the_main_direction(angle):
    room = Room(CUT, 1.6, 2.5).turned(angle)
    assert room.direction == pytest.approx(angle, abs=1e-3)
    assert [wall.square for wall in room.walls] == [True, False, True, True, True]


def test_mirroring_flips_the_panorama_and_keeps_openings_in_place():
    room = Room(NOOK, 1.6, 2.5, (Opening("door", 3, 1, 2, 0, 2),), open_walls=frozenset({0}))
    mirrored = room.mirrored()
    longitudes = column_longitudes(50)
    depths = [cast_rays(each.floor_polygon, longitudes)[0] for each in (room, mirrored)]
    assert depths[1] == pytest.approx(depths[0][::-1])
    (door,) = mirrored.openings
    assert mirrored.point_on_wall(door.wall, door.start) == pytest.approx([-3, 2])
    assert [(wall.start, wall.end) for wall in mirrored.walls if wall.open] == [((-1, 1), (1, 1))]
