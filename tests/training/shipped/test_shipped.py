import json

import numpy as np
import pytest
import torch

from panoplan import Predictor
from panoplan.evaluation.metrics import iou_3d
from panoplan.inference.models import WEIGHTS
from panoplan.inference.network import merge_passes, read_outputs
from panoplan.inference.sessions import open_session
from panoplan.layout.layout_file import read_layout
from panoplan.synthetic.generate import SynthSettings
from panoplan.synthetic.writing import write_rooms
from panoplan.training.loop import train
from panoplan.training.presets import choose_recipe
from panoplan.training.shipped.head import name_outputs
from panoplan.training.shipped.objective import head_losses, room_targets
from panoplan.training.shipped.recipe import ShippedNetwork
from panoplan.training.shipped.starting import fit_bridge, widened
from panoplan.walls.targets import room_evidence

ROWS, COLUMNS = 176, 96


def perfect_logits(room):
    targets = {k: v[None] for k, v in room_targets(room, (), True, ROWS, COLUMNS).items()}

    def peaked(rows, count):
        return (1 - (torch.arange(count) - rows[..., None]).abs()).clamp(min=1e-9).log()

    return targets, {
        "lines": peaked(targets["lines"], ROWS // 2),
        "edges": peaked(targets["edges"], ROWS),
        "kinds": targets["kinds"] * 30,
        "corner": targets["corner"].logit(1e-6)[..., None],
        "slanted": targets["slanted"].logit(1e-6)[..., None],
        "facing": targets["facing"],
        "log_ratio": targets["log_ratio"],
        "scene": targets["scene"] - 30,
    }


def outputs_for(room):
    return {name: value[0].numpy() for name, value in name_outputs(perfect_logits(room)[1]).items()}


@pytest.mark.parametrize("second_pass", [False, True])
def test_the_targets_read_back_as_the_room(l_room, second_pass):
    outputs = outputs_for(l_room)
    if second_pass:
        outputs = merge_passes(outputs, outputs_for(l_room.mirrored().turned(np.pi)))
    found, truth = read_outputs(outputs), room_evidence(l_room, COLUMNS)
    for name in ("ceiling", "floor", "normal", "ratio"):
        assert getattr(found, name) == pytest.approx(getattr(truth, name), abs=1e-3)
    assert found.rows.latitudes @ found.rows.floor == pytest.approx(-truth.floor, abs=1e-3)
    opened = truth.openings.kinds[0] == 0
    assert found.openings.top[opened] == pytest.approx(truth.openings.top[opened], abs=5e-3)


def test_a_wrong_room_costs_more_than_the_right_one(l_room):
    targets, right = perfect_logits(l_room)
    losses = [head_losses(each, targets) for each in (right, perfect_logits(l_room.turned(1))[1])]
    assert losses[0]["expected_rows"] == pytest.approx(0, abs=1e-3)
    assert all(losses[1][name] > losses[0][name] + 0.05 for name in ("lines", "kinds", "corner"))


@pytest.fixture(scope="module")
def rooms(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rooms")
    write_rooms(folder, 4, 77, SynthSettings(width=512), 1)
    return folder


TINY = {"steps": 3, "batch_size": 4, "threads": 1, "rows": 4, "columns": 8, "components": 16}
TINY |= {"tiles": 2}


def test_one_command_goes_from_nothing_to_a_model(tmp_path, rooms):
    given = {"preset": "fast", "rooms": 6, "homes": 1, "render_width": 256}
    assert train(choose_recipe(given | TINY), tmp_path).budget == "3 steps of 4 on 9 rooms"
    predictor = Predictor(tmp_path, threads=1)
    analysis = predictor.analyse(min(rooms.glob("*.jpg")))
    layout = predictor.predict(analysis)
    assert layout.model.startswith("fast@")
    assert layout.room.contains_camera
    assert sum(analysis.evidence.types.values()) == pytest.approx(1, abs=1e-3)


def test_a_run_from_before_tiles_and_details_predicts_resumes_and_is_tuned(tmp_path, rooms):
    old, tuned, photo = tmp_path / "old", tmp_path / "tuned", min(rooms.glob("*.jpg"))
    train(choose_recipe(TINY | {"tiles": 1, "details": False, "homes": 0}), old, rooms)
    record = json.loads((old / "run.json").read_text())
    for key in ("tiles", "details", "homes"):
        del record["settings"][key]
    (old / "run.json").write_text(json.dumps(record))

    layout = Predictor(old, threads=1).predict(photo)
    assert (layout.type, layout.room.fixtures) == (None, ())
    for recipe in (
        choose_recipe({k: v for k, v in TINY.items() if k != "tiles"}, old),
        choose_recipe({"init": str(old)}),
    ):
        assert (recipe.settings.tiles, recipe.settings.details) == (1, False)
    given = {"init": str(old), "details": True, "steps": 1, "views": 1, "threads": 1}
    train(choose_recipe(given), tuned, rooms)
    assert Predictor(tuned, threads=1).analyse(photo).evidence.types


def test_fine_tuning_starts_from_the_built_in_weights(tmp_path, rooms):
    given = {"init": "fast", "steps": 2, "views": 1, "batch_size": 2, "threads": 1}
    train(choose_recipe(given), tmp_path, rooms)
    photo = min(rooms.glob("*.jpg"))
    layout = Predictor(tmp_path, threads=1).predict(photo)
    assert layout.model.startswith("fast-tuned@")
    assert iou_3d(read_layout(photo.with_suffix(".json")).room, layout.room) > 0.75


def test_a_head_gains_the_base_backbone(tmp_path, rooms):
    narrow, wide, photo = tmp_path / "narrow", tmp_path / "wide", min(rooms.glob("*.jpg"))
    train(choose_recipe(TINY), narrow, rooms)
    given = {"init": str(narrow), "base_components": 64, "steps": 1, "views": 1, "threads": 1}
    train(choose_recipe(given), wide, rooms)
    predictor = Predictor(wide, threads=1)
    assert predictor.spec.with_base
    assert predictor.predict(photo).room.contains_camera


def test_a_widened_head_reads_from_both_backbones_what_it_read_from_one():
    rng = np.random.default_rng(0)
    base = rng.normal(size=(3, 10, 20, 8))
    small = base @ rng.normal(size=(8, 4))
    reader = torch.tensor(rng.normal(size=(5, 4)))
    wide = widened({"head.project.weight": reader}, fit_bridge(small, base))
    found = np.concatenate([small, base], axis=-1) @ wide["head.project.weight"].numpy().T
    assert found == pytest.approx(small @ reader.numpy().T, rel=0.02, abs=0.05)


def test_large_is_tuned_from_the_weights_in_its_graph():
    recipe = choose_recipe({"init": "large"})
    network = ShippedNetwork(recipe.settings).eval()
    recipe.load_initial(network, "large")
    usual = torch.cat([reducer.mean.flatten() for reducer in network.reducers.values()])
    noise = torch.randn(1, 22, 48, len(usual), generator=torch.Generator().manual_seed(0))
    features = usual + 0.1 * noise
    session = open_session(WEIGHTS / "large" / "model.onnx", 1)
    (ceiling,) = session.run(["ceiling"], {"features": features.numpy()})
    assert network(features)["ceiling"].detach().numpy() == pytest.approx(ceiling, abs=1e-3)
