"""The papers' methods on the shared backbone: training them, and the two that ship."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

import panoplan
from panoplan.datasets.groups import room_type
from panoplan.datasets.pixels import load_sample_photo
from panoplan.datasets.reading import open_dataset
from panoplan.evaluation.metrics import iou_3d
from panoplan.geometry.frame import yaw_rotation
from panoplan.inference.models import WEIGHTS
from panoplan.inference.predictor import Predictor
from panoplan.synthetic.generate import SynthSettings, render_room
from panoplan.synthetic.writing import write_rooms
from panoplan.training.loop import train
from panoplan.training.papers.built_in import imbalanced
from panoplan.training.presets import choose_recipe
from panoplan.training.shipped.features import View

STORED_RUN = Path(__file__).parent / "data" / "first-release-proxy-run.zip"


@pytest.fixture(scope="module")
def rooms(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rooms")
    write_rooms(folder, 3, 3, SynthSettings(width=512), 1)
    return folder


@pytest.fixture(scope="module")
def unseen():
    return [render_room(4242, 4), render_room(2027, 8)]


@pytest.fixture(scope="module")
def brief(tmp_path_factory):
    cache = str(tmp_path_factory.mktemp("features"))
    return {"steps": 2, "batch_size": 2, "views": 1, "threads": 1, "device": "cpu", "cache": cache}


@pytest.mark.parametrize(("preset", "columns"), [("ibarle", 288), ("ricoh", 384)])
def test_the_model_sees_in_a_photo_what_it_saw_in_the_cache(
    preset, columns, rooms, brief, tmp_path
):
    recipe = choose_recipe(brief | {"preset": preset, "size": "built-in", "mirrored_pass": False})
    networks, export = [], recipe.export
    recipe.export = lambda network, *rest: (networks.append(network), export(network, *rest))
    train(recipe, tmp_path, rooms)
    example = recipe.validation.example(0, np.random.default_rng(0))
    with torch.no_grad():
        cached = networks[0](example["input"][None])

    views = map(View.of, open_dataset(rooms).samples)
    view = next(view for view in views if view.room.area == recipe.validation.room(0).area)
    predictor = Predictor(tmp_path, threads=1)
    seen, _ = predictor._network.look(load_sample_photo(view.sample).pixels, yaw_rotation(view.yaw))
    assert seen.floor.shape == (columns,)
    assert (seen.normal is not None) == (preset == "ricoh")
    for name, values in cached.items():
        assert np.abs(getattr(seen, name) - values[0].numpy()).mean() < 0.01


def test_fine_tuning_keeps_the_size_and_the_stem_stays_accurates(rooms, brief, tmp_path):
    given = brief | {"preset": "lgtnet", "size": "built-in", "convolutions": 1}
    first = train(choose_recipe(given), tmp_path / "first", rooms)
    recipe = choose_recipe(brief | {"init": str(tmp_path / "first")})
    assert (recipe.settings.size, recipe.settings.convolutions) == ("built-in", 1)
    assert train(recipe, tmp_path / "tuned", rooms).best_score >= first.best_score
    tuned = load_file(tmp_path / "tuned" / "checkpoint.safetensors")
    accurate = load_file(WEIGHTS / "accurate" / "head.safetensors")
    for name in ("project.weight", "near.1.convolution.weight", "near.1.norm.running_mean"):
        assert torch.equal(tuned[f"extractor.stem.{name}"], accurate[f"head.{name}"].float())


def test_rooms_that_are_no_boxes_are_thinned_out(rooms, l_room):
    box = type(l_room)([[-1, 1], [1, 1], [1, -1], [-1, -1]], 1.6, 2.6)
    sample = open_dataset(rooms).samples[0]
    samples = [
        replace(sample, name=str(index), layout=replace(sample.layout, room=room))
        for index, room in enumerate([l_room, box, l_room, box, box, l_room])
    ]
    assert [each.name for each in imbalanced(samples, 0.75)] == ["0", "1", "3", "4"]
    assert len(imbalanced(samples, 0)) == 6


def test_a_run_of_the_first_releases_proxy_preset_predicts_as_it_did(repository, tmp_path):
    shutil.unpack_archive(STORED_RUN, tmp_path)
    photo = repository / "tests/inference/data/first-release/photos/Kitchen.jpg"
    predictor = Predictor(tmp_path, threads=1)
    floor = predictor.analyse(photo, level=False).evidence.floor[::12]
    as_it_did = [-0.498, -0.503, -0.490, -0.378, -0.513, -0.575, -0.606, -0.455]
    assert floor == pytest.approx(as_it_did, abs=0.02)
    layout = predictor.predict(photo, camera_height=1.5)
    assert layout.model == "ibarle-proxy@f9e3f8b8"
    assert layout.area == pytest.approx(25.5, rel=0.1)


@pytest.mark.parametrize("model", ["ibarle", "ricoh"])
def test_a_shipped_model_is_small_and_finds_square_and_slanted_rooms(model, unseen):
    assert sum(path.stat().st_size for path in (WEIGHTS / model).iterdir()) < 5e6
    predictor = Predictor(model, threads=1)
    assert (predictor.spec.name, predictor.spec.fitter) == (model, "adaptive")
    for rendered, kind in zip(unseen, ("cuboid", "non_manhattan"), strict=True):
        found = predictor.predict(rendered.image, camera_height=rendered.room.camera_height).room
        assert iou_3d(rendered.room, found) > 0.88
        assert room_type(found) == room_type(rendered.room) == kind


@pytest.mark.parametrize("model", ["ibarle", "ricoh"])
def test_fine_tuning_a_shipped_model_starts_from_its_weights(model, rooms, brief, tmp_path):
    given = brief | {"init": model, "steps": 1, "learning_rate": 1e-9}
    assert train(choose_recipe(given), tmp_path, rooms).best_score > 75
    assert Predictor(tmp_path, threads=1).spec.name == f"{model}-tuned"


def test_a_model_that_finds_no_doors_still_joins_a_home(repository, tmp_path):
    for photo in (repository / "examples" / "home").glob("*.jpg"):
        shutil.copy(photo, tmp_path)
    (storey,) = panoplan.join(tmp_path, model="ibarle").storeys
    assert len(storey.photos) == 6
    assert all(room.model.startswith("ibarle@") for room in storey.rooms)
