import pytest

from panoplan.errors import LengthError
from panoplan.layout.layout import Scale
from panoplan.layout.rescaling import rescale


@pytest.mark.parametrize(
    ("known", "scale"),
    [
        ({"camera_height": "165cm"}, Scale("measured", "camera_height")),
        ({"room_height": 2.86}, Scale("measured", "room_height")),
        ({"wall": 1, "length": "3,3 m"}, Scale("measured", "wall_length")),
    ],
)
def test_one_length_rescales_everything(record, known, scale):
    result = rescale(record, **known)
    assert result.scale == scale
    assert result.room.volume == pytest.approx(44.2 * 1.1**3)
    assert result.room.openings[0].width == pytest.approx(0.99)


def test_both_heights_are_kept_exactly(record):
    room = rescale(record, camera_height=1.5, room_height=2.0).room
    assert (room.camera_height, room.room_height, room.openings[0].top) == (1.5, 2.0, 2.0)
    assert room.area == pytest.approx(17)


@pytest.mark.parametrize(
    "known",
    [
        {},
        {"wall": 0},
        {"wall": 0, "length": 4, "camera_height": 1.5},
        {"wall": 2, "length": 90},
        {"camera_height": 2, "room_height": 1.9},
    ],
)
def test_lengths_that_fix_no_sensible_scale_are_refused(record, known):
    with pytest.raises(LengthError):
        rescale(record, **known)
