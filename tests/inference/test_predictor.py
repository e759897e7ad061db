"""The shipped weights, on rendered rooms from a seed that they never learned from."""

import io
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest
from PIL import Image

import panoplan
from panoplan.errors import FitError, ModelError
from panoplan.evaluation.metrics import iou_3d
from panoplan.evaluation.openings import count_openings
from panoplan.geometry.frame import pose_rotation
from panoplan.panorama.resample import rotate_panorama
from panoplan.synthetic.generate import SynthSettings, render_room

SEED = 4242


@cache
def rendered(index):
    return render_room(SEED, index)


@cache
def predictor(model="fast"):
    return panoplan.Predictor(model, threads=1)


@pytest.fixture(scope="module")
def sample(repository):
    return repository / "examples" / "living-room.jpg"


@pytest.mark.parametrize("model", ["accurate", "fast"])
def test_rendered_rooms_come_out_right(model):
    pairs = [(rendered(i).room, predictor(model).predict(rendered(i).image)) for i in range(12)]
    ious = [iou_3d(truth, layout.room) for truth, layout in pairs]
    assert np.mean(ious) > 0.942  # About 1.5 points under what each model measures.
    assert np.mean([layout.confidence for _, layout in pairs]) == pytest.approx(
        np.mean(ious), abs=0.1
    )
    errors = [abs(layout.camera_height / truth.camera_height - 1) for truth, layout in pairs]
    assert np.median(errors) < 0.04
    counts = [count_openings(truth, layout.room)["any_kind"] for truth, layout in pairs]
    assert 2 * sum(c.matched for c in counts) / sum(c.true + c.predicted for c in counts) > 0.85


@pytest.mark.parametrize(
    ("name", "room_type", "fixture"),
    [("Bathroom", "bathroom", "wc"), ("Kitchen", "kitchen", "kitchen_units")],
)
def test_a_room_gets_its_type_and_fixtures(repository, name, room_type, fixture):
    layout = predictor().predict(repository / "examples" / "home" / f"{name}.jpg")
    assert layout.type == room_type
    assert fixture in [found.kind for found in layout.room.fixtures]


def test_the_sample_through_the_default_model(sample, capfd):
    layout = panoplan.predict(sample, camera_height=1.46)
    assert layout.model.startswith("accurate@")
    assert (layout.camera_height, layout.scale_source) == (1.46, "measured")
    assert layout.area == pytest.approx(27.8, rel=0.06)
    assert layout.room_height == pytest.approx(2.53, abs=0.06)
    assert len(layout.walls) == 6
    assert capfd.readouterr() == ("", "")


def test_every_kind_of_source_and_every_thread_gives_one_answer(sample):
    data = sample.read_bytes()
    image = Image.open(sample).convert("RGB")
    sources = [sample, str(sample), data, io.BytesIO(data), image, np.asarray(image)]
    with ThreadPoolExecutor(3) as pool:
        layouts = list(pool.map(predictor().predict, sources))
    assert all(np.array_equal(each.floor_polygon, layouts[0].floor_polygon) for each in layouts[:4])
    assert all(iou_3d(layouts[0].room, each.room) > 0.96 for each in layouts[4:])


def test_a_tilted_photo_gives_the_level_room_and_its_own_pixels():
    truth, pose = rendered(0), pose_rotation(11, -9)
    layout = predictor().predict(rotate_panorama(truth.image, pose.T))
    assert iou_3d(truth.room, layout.room) > 0.85
    assert layout.frame.levelling == pytest.approx(pose, abs=0.01)
    x, y = layout.corner_pixels[0]["floor"]
    direction = layout.frame.to_directions(x, y)
    on_floor = direction[:2] * layout.camera_height / -direction[2]
    assert on_floor == pytest.approx(layout.floor_polygon[0], abs=0.01)


@pytest.mark.parametrize("model", ["accurate", "fast"])
def test_a_scene_that_is_no_room_is_never_a_confident_plan(model):
    layout = predictor(model).predict(render_room(SEED, 0, SynthSettings(outdoors=1)).image)
    assert "not_a_room" in [warning.code for warning in layout.warnings]
    assert layout.confidence < 0.3


def test_a_failed_fit_is_recorded_in_the_result(sample):
    def fail(evidence):
        raise FitError("no_fit", "nothing fits")

    layout = predictor().predict(sample, fitter=fail)
    assert "fallback_fit" in [warning.code for warning in layout.warnings]


def test_a_missing_or_damaged_model_is_named(tmp_path):
    with pytest.raises(ModelError, match="neither a built-in model"):
        panoplan.Predictor(tmp_path)
    (tmp_path / "model.onnx").write_bytes(b"not a model")
    with pytest.raises(ModelError, match=r"model\.onnx: this is not a readable"):
        panoplan.Predictor(tmp_path)
