import pytest

from panoplan.geometry.room import Opening, Room
from panoplan.layout.layout import Layout, Scale
from panoplan.layout.scale_estimate import estimate_camera_height, pool_scale

BOX = [(-2, 2), (3, 2), (3, -1), (-2, -1)]
DOOR = Opening("door", 0, 1, 1.9, 0, 2.04)


def seen(camera_height, *openings, room_height=2.6):
    """As a photo shows it: with no scale."""
    return Room(BOX, camera_height, room_height, openings).at_camera_height(1.6)


@pytest.mark.parametrize("truth", [0.9, 1.15, 1.45, 1.75])
def test_a_door_gives_the_camera_height(truth):
    height, scale = estimate_camera_height([seen(truth, DOOR)])
    low, high = scale.camera_height_interval
    assert height == pytest.approx(truth, rel=0.03)
    assert low < truth < high
    assert (scale.source, scale.basis) == ("estimated", "doors")


def test_the_interval_is_wider_without_a_door():
    scales = [estimate_camera_height([room])[1] for room in (seen(1.55, DOOR), seen(1.55))]
    narrow, wide = (high / low - 1 for low, high in (s.camera_height_interval for s in scales))
    assert wide > 2 * narrow
    assert scales[1].basis == "usual_heights"


def test_one_tripod_shares_a_door_with_a_room_that_has_none():
    rooms = seen(1.2, DOOR, room_height=3.3), seen(1.2, room_height=3.3)
    pooled = pool_scale([Layout(room) for room in rooms])
    assert [each.room.camera_height for each in pooled] == pytest.approx([1.2, 1.2], rel=0.03)
    assert pooled[1].scale.basis == "pooled"


def test_a_measurement_wins_over_every_door():
    measured = Layout(Room(BOX, 1.5, 2.6), Scale("measured", "camera_height"))
    kept, other = pool_scale([measured, Layout(seen(1.2, DOOR))])
    assert kept is measured
    assert (other.room.camera_height, other.scale) == (1.5, Scale("measured", "tripod"))


def test_copies_never_outvote_a_measurement_or_pass_for_one():
    copy = Layout(seen(1.2, DOOR), Scale("measured", "tripod"))
    measured = Layout(Room(BOX, 1.3, 2.6), Scale("measured", "wall_length"))
    pooled = pool_scale([copy, copy, measured, Layout(seen(1.2))])
    assert [layout.camera_height for layout in pooled] == [1.3] * 4
    option = Layout(Room(BOX, 1.6, 2.6), Scale("measured", "camera_height"))
    assert pool_scale([option, option, measured, copy])[-1].camera_height == 1.3
    assert {layout.scale_source for layout in pool_scale([copy, copy])} == {"estimated"}


def test_the_interval_allows_for_a_house_of_tall_doors():
    villa = seen(1.62, Opening("door", 0, 1, 1.9, 0, 2.44), room_height=3.05)
    low, high = estimate_camera_height([villa])[1].camera_height_interval
    assert low < 1.62 < high
