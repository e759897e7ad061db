import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from panoplan.geometry import frame
from panoplan.geometry.frame import PhotoFrame, pose_rotation


def test_a_floor_pixel_gives_its_place_in_plan():
    distance = frame.distance_at(frame.y_to_latitude(329, 512), -1.6)
    point = frame.plan_points(frame.x_to_longitude(158, 1024), distance)
    assert point == pytest.approx([-2.730, -1.861], abs=1e-3)


def test_the_image_runs_clockwise_with_y_at_its_centre():
    pixels = PhotoFrame.whole().to_pixels([[0, 1, 0], [1, 0, 0], [-1, 0, 1]])
    assert pixels == pytest.approx(np.array([[511.5, 255.5], [767.5, 255.5], [255.5, 127.5]]))


@pytest.mark.parametrize(
    ("pose", "direction", "pixel"),
    [
        ((10, 0), (0, 1, 0), (511.50, 283.94)),
        ((0, 10), (1, 0, 0), (767.50, 227.06)),
        ((10, 20), (0, 0, 1), (333.08, 62.84)),
    ],
)
def test_a_pose_says_where_a_level_direction_was_pictured(pose, direction, pixel):
    tilted = PhotoFrame(1024, 512, 512, levelling=pose_rotation(*pose))
    assert tilted.to_pixels(direction) == pytest.approx(pixel, abs=0.01)


@given(st.floats(0, 1999), st.floats(0, 499), st.floats(-80, 80), st.floats(-180, 180))
def test_pixels_of_a_cropped_tilted_photo_survive_the_round_trip(x, y, pitch, roll):
    photo = PhotoFrame(2000, 500, 1000, 250, pose_rotation(pitch, roll))
    assert photo.to_pixels(photo.to_directions(x, y)) == pytest.approx([x, y], abs=1e-6)


def test_turning_adds_to_longitude():
    assert frame.turn_plan([0, 2], np.pi / 2) == pytest.approx([2, 0])
