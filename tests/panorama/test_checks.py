import cv2
import numpy as np
import pytest

from panoplan.geometry.frame import pose_rotation
from panoplan.panorama.loading import load_photo
from panoplan.panorama.resample import rotate_panorama, sample_sphere
from panoplan.panorama.signs import has_two_circles


def framed(pixels, rows, columns, grey):
    inner = cv2.resize(pixels, (1024 - 2 * columns, 512 - 2 * rows), interpolation=cv2.INTER_AREA)
    return np.pad(inner, ((rows, rows), (columns, columns), (0, 0)), constant_values=grey)


def capped(pixels):
    return np.pad(pixels[70:-70], ((70, 70), (0, 0), (0, 0)))


def with_logo(pixels):
    pixels = pixels.copy()
    pixels[-70:] = 255
    return cv2.putText(pixels, "HOMES AND TOURS 360", (10, 508), 0, 2.8, (200, 0, 0), 7)


def fisheyes(panorama, radius, ground):
    u, v = np.meshgrid(*2 * [np.linspace(-1, 1, 512) / radius])
    r = np.hypot(u, v)
    across, ahead = np.sin(r * 1.7) / r, np.cos(r * 1.7)
    lenses = [np.dstack([side * across * u, side * ahead, -across * v]) for side in (1, -1)]
    pair = sample_sphere(panorama, np.hstack(lenses))
    pair[np.tile(r > 1, 2)] = ground
    return pair


@pytest.mark.parametrize(
    "edit",
    [
        lambda pixels: pixels,
        capped,
        with_logo,
        lambda pixels: pixels[2:-1, 3:-2],
        lambda pixels: framed(pixels, 1, 1, 0),
        lambda pixels: rotate_panorama(capped(pixels), pose_rotation(17, -121)),
        lambda pixels: cv2.resize(pixels, (512, 256), interpolation=cv2.INTER_AREA),
    ],
)
@pytest.mark.parametrize(
    "room", [("box", 20, False), ("box", 20, True), ("centred", 0, True), ("round", 20, False)]
)
def test_panoramas_are_accepted(draw_room, encode, room, edit):
    pixels = edit(draw_room(*room))
    assert load_photo(encode(pixels, quality=70)).frame.width == pixels.shape[1]


def test_a_corner_exactly_on_the_seam_is_no_gap(draw_room):
    corner = np.degrees(np.arctan2(2, 1.5))
    assert load_photo(draw_room("centred", 180 - corner)).warnings == ()


@pytest.mark.parametrize("size", [(800, 400), (800, 600), (600, 800)])
@pytest.mark.parametrize("view", [(70, -10, 100), (20, 0, 120), (250, -15, 110)])
def test_ordinary_photos(panorama, snapshot, encode, refusal, view, size):
    assert refusal(encode(snapshot(panorama, *view, size))).code == "not_a_panorama"


@pytest.mark.parametrize("bars", [0, 40])
def test_a_head_on_photo_of_a_bare_room_has_matching_sides(draw_room, snapshot, refusal, bars):
    photo = snapshot(draw_room("centred", 0, True), 90, 0, 130)
    assert refusal(framed(photo, bars, 0, 0)).code == "not_a_panorama"


def test_tags_and_options_do_not_make_a_panorama(panorama, snapshot, encode, xmp, refusal):
    file = encode(snapshot(panorama, 70, -10, 100), xmp=xmp(crop=(800, 400, 800, 400, 0)))
    assert refusal(file).code == refusal(file, coverage="360x180").code == "not_a_panorama"


@pytest.mark.parametrize("grey", [0, 255])
def test_borders(panorama, snapshot, encode, refusal, grey):
    photo = snapshot(panorama, 70, -10, 100)
    assert refusal(encode(framed(photo, 30, 30, grey))).code == "not_a_panorama"
    assert refusal(encode(framed(photo, 30, 0, grey))).code == "not_a_panorama"
    assert refusal(encode(framed(photo, 4, 4, grey))).code == "not_a_panorama"


def test_partial_sweeps(panorama, refusal):
    sweep = panorama[130:380, :750]
    assert refusal(sweep).code == refusal(sweep, coverage="360").code == "partial_sweep"
    assert refusal(cv2.resize(panorama[:, :750], (1024, 512))).code == "not_a_panorama"
    unfinished = panorama.copy()
    unfinished[:, 300:500] = 0
    assert refusal(unfinished).code == "not_a_panorama"


@pytest.mark.parametrize(("radius", "ground"), [(0.93, 0), (1.0, 12), (1.05, 0), (1.0, 255)])
def test_fisheyes(panorama, encode, refusal, radius, ground):
    pair = fisheyes(panorama // 4 * 3, radius, ground)
    for picture in (pair, np.pad(pair, ((0, 64), (0, 0), (0, 0))), np.vstack(np.hsplit(pair, 2))):
        assert refusal(encode(picture)).code == "unstitched_fisheyes"


def test_an_insp_file_is_always_fisheyes(panorama, encode, refusal, tmp_path):
    (tmp_path / "a.INSP").write_bytes(encode(panorama))
    assert refusal(tmp_path / "a.INSP").code == "unstitched_fisheyes"


@pytest.mark.parametrize("stack", [np.vstack, np.hstack])
def test_stereo_pairs(panorama, refusal, stack):
    pair = stack([panorama, np.roll(panorama, 5, axis=1)])
    assert refusal(pair).code == refusal(pair, coverage="360x180").code == "stereo_pair"
    assert refusal(cv2.resize(pair, (1024, 512))).code == "stereo_pair"


def test_blank_frames(encode, refusal, rng):
    shape = (512, 1024, 3)
    glow = np.broadcast_to(np.linspace(40, 220, 512)[:, None, None], shape)
    frames = [np.zeros(shape), np.full(shape, 128), np.full(shape, 255), glow]
    frames += [rng.normal(8, 3, shape).clip(0), rng.integers(0, 256, shape)]
    for frame in frames:
        assert refusal(encode(frame.astype(np.uint8))).code == "blank_image"
    assert refusal(with_logo(np.zeros(shape, np.uint8))).code == "blank_image"


def test_two_patches_of_light_on_a_plain_ceiling_are_no_fisheyes(panorama):
    lit = panorama.copy()
    lit[:140] = lit[-140:] = (170, 150, 110)
    for x in (256, 768):
        cv2.ellipse(lit, (x, 140), (230, 130), 0, 180, 360, (240, 230, 200), -1)
    assert not has_two_circles(lit)
