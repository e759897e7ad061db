"""Photos that are upside down or on their side, or whose tags say so wrongly."""

import io

import numpy as np
import pytest
from PIL import Image

import panoplan
from panoplan.geometry.frame import pose_rotation
from panoplan.panorama.loading import load_photo
from panoplan.panorama.resample import rotate_panorama


@pytest.fixture(scope="module")
def predictor():
    return panoplan.Predictor("fast", threads=1)


@pytest.fixture(scope="module")
def room(repository):
    return load_photo(repository / "examples" / "living-room.jpg").pixels


@pytest.fixture(scope="module")
def area(predictor, room):
    return predictor.predict(room, 1.5).area


def tagged(pixels, roll):
    file = io.BytesIO()
    xmp = f'<x GPano:PoseRollDegrees="{roll}"/>'.encode()
    Image.fromarray(pixels).save(file, "JPEG", quality=92, xmp=xmp)
    return file.getvalue()


@pytest.mark.parametrize(
    ("pose", "tag", "codes"),
    [
        ((0, 180), 0, {"turned_upright"}),
        ((0, 90), 0, {"turned_upright"}),
        ((-70, 10), 0, {"turned_upright"}),
        ((0, 0), 90, {"pose_tags_ignored"}),
        ((0, 0), 180, {"pose_tags_ignored"}),
        ((0, 180), 180, set()),
    ],
)
def test_the_room_is_found_whichever_way_up_it_is(predictor, room, area, pose, tag, codes):
    rotation = pose_rotation(*pose)
    layout = predictor.predict(tagged(rotate_panorama(room, rotation.T), tag), 1.5)
    assert layout.frame.levelling[2] == pytest.approx(rotation[2], abs=0.01)
    assert layout.area == pytest.approx(area, rel=0.1)
    about_up = {"turned_upright", "pose_tags_ignored", "uncertain_up"}
    assert {warning.code for warning in layout.warnings} & about_up == codes


def test_the_model_faces_the_same_wall_wherever_the_camera_pointed(predictor, room):
    ahead, behind = (predictor.analyse(np.roll(room, shift, axis=1)) for shift in (0, 512))
    assert np.cos(behind.yaw - ahead.yaw) == pytest.approx(-1, abs=1e-3)
