"""From a folder of rooms through `panoplan train` to a prediction."""

import shutil

import numpy as np
import onnx
import pytest
from typer.testing import CliRunner

from panoplan.cli.main import app
from panoplan.datasets.reading import open_dataset
from panoplan.errors import ModelError, SettingsError
from panoplan.evaluation.metrics import iou_3d
from panoplan.inference.predictor import Predictor
from panoplan.panorama.loading import load_photo
from panoplan.synthetic.generate import SynthSettings
from panoplan.synthetic.writing import write_rooms
from panoplan.training.loop import train
from panoplan.training.presets import choose_recipe
from panoplan.training.recipe import Reporter
from panoplan.training.run_folder import RunFolder

TINY = {
    "size": "small",
    "width": 64,
    "backbone": "narrow",
    "backbone_weights": "none",
    "freeze_backbone": False,
    "optimiser": "adamw",
    "token_width": 32,
    "batch_size": 2,
    "steps": 2,
    "threads": 1,
    "device": "cpu",
}


@pytest.fixture(scope="module")
def rooms(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rooms")
    write_rooms(folder, 5, 3, SynthSettings(width=256), 1)
    return folder


def tiny(preset, **settings):
    return choose_recipe(TINY | {"preset": preset} | settings)


def analyse(run, rooms):
    predictor, sample = Predictor(run, threads=1), open_dataset(rooms).samples[0]
    return predictor, predictor.analyse(load_photo(sample.image, check=False), level=False), sample


@pytest.mark.parametrize(
    ("preset", "columns", "outputs", "fitter"),
    [
        ("ricoh", 64, {"corner", "normal"}, "adaptive"),
        ("horizonnet", 64, {"corner"}, "manhattan"),
        ("led2net", 16, set(), "adaptive"),
        ("lgtnet", 16, set(), "adaptive"),
        ("ibarle", 16, set(), "adaptive"),
    ],
)
def test_each_preset_trains_into_a_model_that_predicts(
    preset, columns, outputs, fitter, rooms, tmp_path
):
    train(tiny(preset), tmp_path, rooms)
    predictor, analysis, _ = analyse(tmp_path, rooms)
    evidence = analysis.evidence
    assert (predictor.spec.name, predictor.spec.fitter) == (f"{preset}-small", fitter)
    assert evidence.floor.shape == (columns,)
    assert {name for name in ("corner", "normal") if getattr(evidence, name) is not None} == outputs
    assert predictor.predict(analysis).room.contains_camera


def test_a_learned_room_comes_back_unturned_and_unmirrored(rooms, tmp_path):
    sample = open_dataset(rooms).samples[0]
    one = tmp_path / "one"
    one.mkdir()
    for path in rooms.glob(f"{sample.name}.*"):
        shutil.copy(path, one)
    settings = {"steps": 80, "augmentations": [], "learning_rate": 0.01, "validation": str(one)}
    result = train(tiny("horizonnet", **settings), tmp_path / "run", one)
    assert result.best_score > 78
    # As the predictor would with perfect vanishing points, face the wall first.
    turn = round(-sample.room.direction / (2 * np.pi) * 64)
    pixels = np.roll(load_photo(sample.image, check=False).pixels, 4 * turn, axis=1)
    predictor = Predictor(tmp_path / "run", threads=1)
    found = predictor.fit(predictor.analyse(load_photo(pixels, check=False), level=False), "raw")
    assert iou_3d(sample.room.turned(turn / 64 * 2 * np.pi), found) == pytest.approx(
        result.best_score / 100, abs=0.05
    )


def test_ibarle_resumes_exactly_with_all_its_randomness(rooms, tmp_path):
    class Interrupt(Reporter):
        def progress(self, stage, done, total):
            if (stage, done) == ("training", 2):
                raise KeyboardInterrupt

    train(tiny("ibarle", steps=4), tmp_path / "whole", rooms)
    with pytest.raises(KeyboardInterrupt):
        train(
            tiny("ibarle", steps=4, checkpoint_seconds=0), tmp_path / "broken", rooms, Interrupt()
        )
    train(tiny("ibarle", steps=4), tmp_path / "broken", rooms)
    whole, broken = ((tmp_path / run / "model.onnx").read_bytes() for run in ("whole", "broken"))
    assert whole == broken


def test_fine_tuning_takes_over_the_preset_and_may_drop_avg(rooms, tmp_path):
    first = train(tiny("ibarle"), tmp_path / "first", rooms)
    given = {"init": str(tmp_path / "first"), "avg": False, "steps": 1, "batch_size": 2}
    recipe = choose_recipe(given | {"learning_rate": 1e-12, "threads": 1})
    assert (recipe.settings.preset, recipe.settings.width) == ("ibarle", 64)
    assert train(recipe, tmp_path / "tuned", rooms).best_score >= first.best_score


def test_without_a_dataset_rooms_are_rendered(tmp_path):
    result = train(tiny("led2net", rooms=3, render_width=256, render_outdoors=0), tmp_path)
    assert len(list((tmp_path / "rooms").glob("*.jpg"))) == 3
    assert result.budget == "2 steps of 2 on 2 rooms"


def test_the_example_plugin_replaces_every_part(rooms, tmp_path, repository, monkeypatch):
    monkeypatch.chdir(repository)
    flags = "--config examples/plugin.toml --steps 2 --batch-size 2 --threads 1 --set width=64"
    result = CliRunner().invoke(app, ["train", str(rooms), "-o", str(tmp_path), *flags.split()])
    assert result.exit_code == 0, result.exception
    assert "step 2: validation" in result.output
    predictor, analysis, _ = analyse(tmp_path, rooms)
    room = predictor.fit(analysis, "examples/plugin.py:fit_convex")
    assert room.area == pytest.approx(room.shape.convex_hull.area)
    assert RunFolder(tmp_path).read()["settings"]["loss"] == "examples/plugin.py:relative_loss"
    with pytest.raises(SettingsError, match="if you trust that file"):
        choose_recipe({"init": str(tmp_path)})


def test_a_model_cannot_name_a_file_to_run(rooms, tmp_path):
    train(tiny("led2net"), tmp_path, rooms)
    marker, script = tmp_path / "ran", tmp_path / "theirs.py"
    script.write_text(f"open({str(marker)!r}, 'w').close()\nfit = print\n")
    model = onnx.load(tmp_path / "model.onnx")
    (entry,) = model.metadata_props
    entry.value = entry.value.replace('"adaptive"', f'"{script.as_posix()}:fit"')
    onnx.save(model, tmp_path / "model.onnx")
    with pytest.raises(ModelError, match="fitter"):
        predictor, analysis, _ = analyse(tmp_path, rooms)
        predictor.predict(analysis)
    assert not marker.exists()


def test_a_broken_photo_is_named_and_the_rest_are_used(rooms, tmp_path):
    shutil.copytree(rooms, tmp_path / "rooms")
    broken = sorted((tmp_path / "rooms").glob("*.jpg"))[0]
    broken.write_bytes(broken.read_bytes()[:900])
    notes, reporter = [], Reporter()
    reporter.note = notes.append
    data = tiny("ricoh", validation=str(rooms)).prepare(tmp_path / "rooms", tmp_path, reporter)
    assert (len(data.train), len(data.validation)) == (4, 5)
    assert any(note.startswith(f"skipped {broken.stem}: ") for note in notes)


def test_a_head_and_a_loss_that_do_not_fit_are_refused(rooms, tmp_path):
    with pytest.raises(SettingsError, match="the loss ricoh needs 'normal'"):
        train(tiny("horizonnet", loss="ricoh"), tmp_path, rooms)
