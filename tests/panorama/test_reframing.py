"""Photos that were cropped, padded or stretched with no word of it, and other projections."""

import cv2
import numpy as np
import pytest

from panoplan.geometry.frame import latitude_to_y, pose_rotation
from panoplan.panorama.cube_maps import is_cube_map
from panoplan.panorama.loading import load_photo
from panoplan.panorama.resample import rotate_panorama, sample_sphere

ROWS_PER_DEGREE = 512 / 180


@pytest.fixture(scope="module")
def room(repository):
    return load_photo(repository / "examples" / "living-room.jpg").pixels


def cropped(pixels, top, bottom):
    return pixels[round(top * ROWS_PER_DEGREE) : 512 - round(bottom * ROWS_PER_DEGREE)]


def padded(band, grey):
    spare = 512 - len(band)
    return np.pad(band, ((spare // 2, spare - spare // 2), (0, 0), (0, 0)), constant_values=grey)


def assert_recovered(photo, room):
    assert [warning.code for warning in photo.warnings] == ["coverage_corrected"]
    errors = {
        rows: np.abs(np.roll(photo.pixels, rows, axis=0).astype(int) - room)[110:400].mean()
        for rows in range(-8, 9)
    }
    assert abs(min(errors, key=errors.get)) <= 2
    assert min(errors.values()) < 4


@pytest.mark.parametrize("crop", [(0, 25), (20, 0), (15, 15), (10, 30)])
def test_a_crop_that_was_stretched_to_two_to_one(room, crop):
    assert_recovered(load_photo(cv2.resize(cropped(room, *crop), (1024, 512))), room)


@pytest.mark.parametrize("grey", [0, 255])
def test_a_crop_that_was_padded_evenly(room, grey):
    assert_recovered(load_photo(padded(cropped(room, 0, 25), grey)), room)


def test_the_suggested_coverage_serves_an_uneven_crop(room, refusal):
    band = cropped(room, 0, 25)
    assert "--coverage 360x155" in refusal(band).message
    assert_recovered(load_photo(band, coverage="360x155"), room)


def test_a_tilted_photo_is_recovered_too(room):
    tilted = rotate_panorama(room, pose_rotation(6, -5))
    assert_recovered(load_photo(padded(cropped(tilted, 0, 25), 0)), tilted)


@pytest.mark.parametrize(("crop", "grey"), [((0, 0), 0), ((20, 20), 0), ((20, 20), 255)])
def test_rows_that_are_in_place_stay_there(room, crop, grey):
    photo = load_photo(padded(cropped(room, *crop), grey))
    assert (photo.frame.top, photo.frame.sphere_height, photo.warnings) == (0, 512, ())


def test_a_layout_s_frame_places_its_photo_again_at_any_size(room):
    picture = padded(cropped(room, 0, 25), 0)
    photo = load_photo(picture)
    assert np.array_equal(load_photo(picture, check=False, frame=photo.frame).pixels, photo.pixels)
    half = load_photo(cv2.resize(picture, (512, 256)), check=False, frame=photo.frame)
    assert half.frame.latitude_range == pytest.approx(photo.frame.latitude_range)


@pytest.mark.parametrize(("rows", "coverage"), [(512, None), (400, None), (400, "360")])
def test_an_untagged_cylinder(room, refusal, rows, coverage):
    latitudes = np.arctan(((rows - 1) / 2 - np.arange(rows)) * 2 * np.pi / 1024)
    x, y = np.meshgrid(np.arange(1024), latitude_to_y(latitudes, 512))
    cylinder = cv2.remap(room, np.float32(x), np.float32(y), cv2.INTER_LINEAR)
    error = refusal(cylinder, coverage=coverage)
    assert error.code == "wrong_projection" and "cylindrical" in error.message


@pytest.mark.parametrize("rows", [[".u..", "lfrb", ".d.."], ["rlu", "dfb"], ["lfrbud"], "rludfb"])
def test_cube_maps(room, refusal, rows):
    x, z = np.meshgrid(np.linspace(-1, 1, 512), np.linspace(1, -1, 512))
    one = np.ones_like(x)
    rays = (x, one, z), (one, -x, z), (-x, -one, z), (-one, x, z), (x, -z, one), (x, z, -one)
    faces = dict(zip("frblud", (sample_sphere(room, np.dstack(ray)) for ray in rays), strict=True))
    faces["."] = np.zeros_like(faces["f"])
    error = refusal(np.vstack([np.hstack([faces[name] for name in row]) for row in rows]))
    assert error.code == "wrong_projection" and "cube map" in error.message


def test_a_cross_whose_edges_say_nothing_is_a_cube_map():
    used = np.array([[0, 1, 0, 0], [1, 1, 1, 1], [0, 1, 0, 0]], np.uint8)
    grain = np.random.default_rng(0).integers(195, 205, (768, 1024, 3), np.uint8)
    assert is_cube_map(grain * np.kron(used, np.ones((256, 256), np.uint8))[..., None])
    assert not is_cube_map(grain)


def test_dark_photos(room, encode, refusal):
    for divisor in (12, 50):
        assert refusal(encode(room // divisor)).code == "too_dark"
    assert [warning.code for warning in load_photo(encode(room // 5)).warnings] == ["dark_photo"]
