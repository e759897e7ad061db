import cv2
import numpy as np
import pytest

from panoplan.errors import SettingsError
from panoplan.panorama.coverage import Coverage, parse_coverage
from panoplan.panorama.levelling import level
from panoplan.panorama.loading import load_photo


def test_a_crop_that_was_resized_after_tagging_fills_its_own_rows(panorama, encode, xmp):
    band = cv2.resize(panorama[128:384], (2000, 500))
    file = encode(
        band, "WEBP", lossless=True, method=0, xmp=xmp(crop=(4000, 2000, 4000, 1000, 500))
    )
    photo = load_photo(file, width=2000)
    assert photo.pixels.shape == (1000, 2000, 3)
    assert np.array_equal(photo.pixels[250:750], band)
    frame = photo.frame
    assert (frame.width, frame.height, frame.sphere_height, frame.top) == (2000, 500, 1000, 250)
    assert [warning.code for warning in photo.warnings] == ["cropped_view"]


def test_an_uneven_crop_gives_the_same_sphere_with_no_edge_at_the_cut(panorama, encode, xmp):
    photo = load_photo(encode(panorama[70:410], xmp=xmp(True, (1024, 512, 1024, 340, 70))))
    assert np.abs(photo.pixels.astype(int) - panorama)[70:410].mean() < 1
    assert np.abs(np.diff(photo.pixels[409:].astype(int), axis=0)).mean(axis=(1, 2)).max() < 2
    assert np.abs(photo.at_width(512) - cv2.resize(photo.pixels, (512, 256)).astype(int)).mean() < 1
    assert np.array_equal(level(photo).rotation, np.eye(3))
    assert photo.warnings == ()


@pytest.mark.parametrize(
    ("rows", "coverage"),
    [((85, 427), "360"), ((85, 427), "360x120"), ((57, 398), "70,-50"), ((0, 427), "90,-60")],
)
def test_an_untagged_full_turn_needs_its_coverage(panorama, refusal, rows, coverage):
    band = panorama[slice(*rows)]
    error = refusal(band)
    assert error.code == "ambiguous_coverage"
    assert "--coverage 360x" in error.message and "coverage=" in error.message
    photo = load_photo(band, coverage=coverage)
    assert photo.frame.top == pytest.approx(rows[0], abs=0.6)
    assert np.abs(photo.pixels[slice(*rows)].astype(int) - band).mean() < 1


def test_a_squeezed_sphere(panorama, refusal):
    squeezed = cv2.resize(panorama, (1024, 576))
    assert "--coverage 360x180" in refusal(squeezed).message
    assert np.abs(load_photo(squeezed, coverage="360x180").pixels.astype(int) - panorama).mean() < 1


def test_a_coverage_yields_to_photos_that_it_does_not_fit(panorama, refusal):
    photo = load_photo(panorama, coverage="360x120")
    assert np.array_equal(photo.pixels, panorama)
    assert [warning.code for warning in photo.warnings] == ["coverage_ignored"]
    assert refusal(panorama[128:384], coverage="360x120").code == "coverage_mismatch"


@pytest.mark.parametrize("crop", [(1024, 512, 1024, 512, 0), (1024, 342, 1024, 342, 0)])
def test_tags_that_call_a_band_a_whole_sphere_are_distrusted(panorama, encode, xmp, refusal, crop):
    assert refusal(encode(panorama[85:427], xmp=xmp(crop=crop))).code == "ambiguous_coverage"


def test_crop_tags_left_on_a_sphere_that_was_filled_in_are_distrusted(panorama, encode, xmp):
    frame = load_photo(encode(panorama, xmp=xmp(crop=(4000, 2000, 4000, 1000, 500)))).frame
    assert (frame.top, frame.sphere_height) == (0, 512)


def test_tags_that_rule_a_photo_out(panorama, encode, xmp, refusal):
    half = encode(panorama[128:384, :512], xmp=xmp(crop=(1024, 512, 512, 256, 128)))
    assert refusal(half).code == refusal(half, coverage="360").code == "partial_sweep"
    assert "180°" in refusal(half).message
    assert (
        refusal(encode(panorama, xmp=xmp(ProjectionType="cylindrical"))).code == "wrong_projection"
    )


def test_a_band_too_narrow_to_show_the_floor(panorama, refusal):
    assert refusal(panorama[200:312], coverage="360").code == "narrow_coverage"
    padded = np.zeros_like(panorama)
    padded[200:312] = panorama[200:312]
    assert refusal(padded).code == "narrow_coverage"


@pytest.mark.parametrize("text", ["360x120", " 360° × 120° ", "360X120", "60,-60", "+60; −60"])
def test_coverage_as_typed(text):
    assert parse_coverage(text) == Coverage((60, -60))


@pytest.mark.parametrize(
    "text", ["", "wide", "180x90", "120", "360x200", "360x0", "-50,70", "70,50"]
)
def test_bad_coverage(text):
    with pytest.raises(SettingsError, match="360x120") as caught:
        parse_coverage(text)
    assert caught.value.code == "bad_coverage"


def test_a_garbled_projection_name_refuses_nothing(panorama, encode, xmp):
    assert load_photo(encode(panorama, xmp=xmp(ProjectionType="equirect9ngular"))).warnings == ()
