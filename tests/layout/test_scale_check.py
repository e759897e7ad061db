import pytest

from panoplan.geometry.room import Opening, Room
from panoplan.layout.layout import Layout
from panoplan.layout.rescaling import rescale
from panoplan.layout.scale_check import SCALE_DISAGREES, with_scale_checked
from panoplan.layout.scale_estimate import estimate_camera_height

BOX = [(-2, 2), (3, 2), (3, -1), (-2, -1)]


def checked(layout, **heights):
    return with_scale_checked(rescale(layout, **heights))


def shot(camera_height, door=2.04, room_height=2.6):
    return Layout(Room(BOX, camera_height, room_height, (Opening("door", 0, 1, 1.9, 0, door),)))


def test_a_height_that_the_doors_contradict_is_kept_and_questioned():
    layout = checked(shot(1.2), camera_height=1.7)
    (warning,) = layout.warnings
    assert (layout.camera_height, warning.code) == (1.7, SCALE_DISAGREES)
    assert "doors 2.9 m high" in warning.message
    assert "about 1.2 m" in warning.message
    assert checked(layout, camera_height=1.22).warnings == ()


@pytest.mark.parametrize("heights", [{"camera_height": 1.2}, {"room_height": 1.9}])
def test_doors_too_low_are_questioned_too(heights):
    assert checked(shot(1.6), **heights).warnings[0].code == SCALE_DISAGREES


def test_a_villas_tall_doors_are_believed():
    assert checked(shot(1.65, door=2.5, room_height=3.1), camera_height=1.65).warnings == ()


@pytest.mark.parametrize(("room_height", "warnings"), [(3.1, 0), (3.7, 1)])
def test_a_wide_door_is_believed_only_if_it_reaches_the_ceiling(room_height, warnings):
    layout = Layout(Room(BOX, 1.65, room_height, (Opening("door", 0, 0.5, 4.5, 0, 2.95),)))
    assert len(checked(layout, camera_height=1.65).warnings) == warnings


def test_a_height_that_the_photo_itself_suggests_is_not_questioned():
    layout = shot(1.45, door=1.3)
    suggested, _ = estimate_camera_height([layout.room])
    assert checked(layout, camera_height=suggested).warnings == ()
