import numpy as np
import pytest

from panoplan.geometry.frame import plan_longitude, pose_rotation, wrap_angle
from panoplan.panorama.levelling import level
from panoplan.panorama.loading import load_photo
from panoplan.panorama.resample import rotate_panorama, sphere_directions


def tilted(pixels, pose):
    return rotate_panorama(pixels, pose_rotation(*pose).T)


def degrees_off(levelling, pose):
    return np.degrees(np.arccos(min(levelling.rotation[2] @ pose_rotation(*pose)[2], 1)))


def codes(levelling):
    return [warning.code for warning in levelling.warnings]


@pytest.fixture
def tagged(encode, xmp):
    def tagged(pixels, pose):
        return load_photo(
            encode(pixels, xmp=xmp(PosePitchDegrees=pose[0], PoseRollDegrees=pose[1]))
        )

    return tagged


@pytest.mark.parametrize(("yaw", "expected"), [(0, 0), (20, 20), (70, -20)])
def test_a_level_photo_is_left_alone_and_gives_its_yaw(draw_room, yaw, expected):
    levelling = level(load_photo(draw_room("box", yaw)))
    assert np.array_equal(levelling.rotation, np.eye(3))
    assert np.degrees(levelling.yaw) == pytest.approx(expected, abs=0.2)
    assert codes(levelling) == []


@pytest.mark.parametrize("pose", [(1, 0), (-7, 12), (30, -30)])
@pytest.mark.parametrize("room", [("box", 20, False), ("box", 20, True), ("slanted", 20, False)])
def test_untagged_tilts(draw_room, room, pose):
    levelling = level(load_photo(tilted(draw_room(*room), pose)))
    assert degrees_off(levelling, pose) < 0.25
    assert plan_longitude(levelling.rotation @ [0, 1, 0]) == pytest.approx(0)
    assert codes(levelling) == []


def test_the_yaw_is_one_wall_s_and_no_compromise(draw_room):
    yaw = level(load_photo(draw_room("slanted", 20))).yaw
    assert abs(np.degrees(wrap_angle(yaw - np.radians(20), np.pi / 2))) < 0.3


def test_diagonal_floor_tiles_do_not_set_the_yaw(draw_room):
    room = draw_room("box", 0).copy()
    x, y, z = np.moveaxis(sphere_directions(1024, 512)[330:], -1, 0)
    is_dark = (np.floor(1.5 * (x + y) / z) + np.floor(1.5 * (x - y) / z)) % 2 == 1
    room[330:][is_dark & (room[330:] == room[-1, 0]).all(axis=-1)] = 30
    assert np.degrees(level(load_photo(room)).yaw) == pytest.approx(0, abs=0.3)


def test_black_caps_that_tilt_with_the_photo(panorama):
    capped = panorama.copy()
    capped[:60] = capped[-80:] = 0
    levelling = level(load_photo(tilted(capped, (12, -9))))
    assert degrees_off(levelling, (12, -9)) < 0.25
    assert np.degrees(levelling.yaw) == pytest.approx(20, abs=0.3)


@pytest.mark.parametrize("width", [512, 2048])
def test_other_sizes(draw_room, width):
    photo = load_photo(tilted(draw_room("box", 20, width=width), (8, 5)), width=width)
    assert degrees_off(level(photo), (8, 5)) < 0.3


def test_a_round_room_has_no_yaw(draw_room):
    levelling = level(load_photo(tilted(draw_room("round"), (6, -10))))
    assert degrees_off(levelling, (6, -10)) < 0.3
    assert levelling.yaw is None


@pytest.mark.parametrize("pose", [(17, -121), (0, 90), (-88, 10), (2, 177), (0, 180)])
@pytest.mark.parametrize("yaw", [0, 20])
def test_any_tagged_pose(draw_room, tagged, yaw, pose):
    levelling = level(tagged(tilted(draw_room("box", yaw), pose), pose))
    assert degrees_off(levelling, pose) < 0.25
    assert "pose_tags_ignored" not in codes(levelling)


def test_the_lines_refine_rough_tags(panorama, tagged):
    levelling = level(tagged(tilted(panorama, (17, -121)), (19, -124)))
    assert degrees_off(levelling, (17, -121)) < 0.25
    assert codes(levelling) == []


@pytest.mark.parametrize("pose", [(9, -5), (17, -121), (0, 90), (3, 175)])
@pytest.mark.parametrize("yaw", [0, 20])
def test_stale_tags_lose_to_the_lines(draw_room, tagged, yaw, pose):
    levelling = level(tagged(draw_room("box", yaw), pose))
    assert np.array_equal(levelling.rotation, np.eye(3))
    assert "pose_tags_ignored" in codes(levelling)


def test_an_untagged_tilt_past_the_limit_is_flagged(draw_room):
    assert codes(level(load_photo(tilted(draw_room("box", 0), (45, 0))))) == ["uncertain_up"]


def test_without_lines_the_tags_are_trusted(encode, xmp):
    grey = np.full((256, 512, 3), 90, np.uint8)
    levelling = level(load_photo(encode(grey, xmp=xmp(PoseRollDegrees=8)), check=False))
    assert np.array_equal(levelling.rotation, pose_rotation(0, 8))
    assert (levelling.yaw, codes(levelling)) == (None, ["few_lines"])
