import numpy as np
import pytest

from panoplan.geometry.frame import PhotoFrame, pose_rotation, yaw_rotation
from panoplan.panorama.resample import (
    rotate_panorama,
    sample_sphere,
    sphere_directions,
    stretch_panorama,
)

COORDINATES = np.dstack(np.meshgrid(np.arange(1024), np.arange(512))).astype(np.float32)


@pytest.mark.parametrize(
    ("pose", "direction", "pixel"),
    [
        ((10, 0), (0, 1, 0), (511.50, 283.94)),
        ((0, 10), (1, 0, 0), (767.50, 227.06)),
        ((10, 20), (0, 0, 1), (333.08, 62.84)),
    ],
)
def test_a_level_direction_comes_from_the_pixel_that_the_pose_implies(pose, direction, pixel):
    rotation = pose_rotation(*pose)
    frame = PhotoFrame(1024, 512, 512, levelling=rotation)
    assert frame.to_pixels(direction) == pytest.approx(pixel, abs=0.01)
    assert sample_sphere(COORDINATES, direction @ rotation) == pytest.approx(pixel, abs=0.03)


def test_samples_wrap_at_the_seam_but_not_over_the_poles():
    assert sample_sphere(COORDINATES, np.array([0, -1, 0]))[0] == pytest.approx(511.5)
    assert sample_sphere(COORDINATES, np.array([[0, 0, 1], [0, 0, -1]]))[:, 1].tolist() == [0, 511]


@pytest.mark.parametrize("shape", [(0,), (40_000,), (1, 40_000), (2, 3, 4)])
def test_directions_of_any_shape(shape, rng):
    index = rng.integers(512 * 1024, size=shape)
    directions = sphere_directions(1024, 512).reshape(-1, 3)[index]
    expected = COORDINATES.reshape(-1, 2)[index]
    np.testing.assert_allclose(sample_sphere(COORDINATES, directions), expected, atol=0.3)


def test_a_quarter_turn_rolls_the_picture_right(panorama):
    turned = rotate_panorama(panorama, yaw_rotation(np.pi / 2))
    assert np.array_equal(turned, np.roll(panorama, 256, axis=1))


def test_reducing_does_not_alias():
    stripes = np.tile(np.array([255, 0, 0, 0], np.uint8), (512, 256))
    assert (rotate_panorama(stripes, np.eye(3), (256, 128)) == 64).all()


def test_stretching_moves_a_point_with_its_coordinates():
    point = np.array([1.0, 2.0, -1.5])
    seen = sample_sphere(stretch_panorama(COORDINATES, 2, 0.8), point * [2, 0.8, 1])
    assert seen == pytest.approx(PhotoFrame.whole().to_pixels(point), abs=0.05)
