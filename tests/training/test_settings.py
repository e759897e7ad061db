import pytest
from typer.testing import CliRunner

from panoplan.cli.main import app
from panoplan.errors import ModelError, SettingsError
from panoplan.training.presets import PRESETS, choose_recipe
from panoplan.training.settings import parse_assignments, read_settings_file, to_toml


def shown(*flags):
    result = CliRunner().invoke(app, ["train", "--show-settings", *map(str, flags)])
    assert result.exit_code == 0, result.exception
    return parse_assignments(result.output.splitlines())


def test_flags_beat_assignments_which_beat_the_file_which_beats_the_preset(tmp_path):
    path = tmp_path / "run.toml"
    path.write_text('preset = "ricoh"\nseed = 1\nbatch_size = 1\nlearning_rate = 0.5\n')
    found = shown("--config", path, "--set", "seed=2", "--set", "batch_size=2", "--seed", 3)
    assert [found[key] for key in ("seed", "batch_size", "learning_rate", "epochs")] == [
        3,
        2,
        0.5,
        400,
    ]


def test_epochs_replace_a_presets_steps():
    found = shown("--preset", "ibarle", "--size", "small", "--epochs", 3)
    assert (found["steps"], found["epochs"]) == ("none", 3)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("size", ["full", "small"])
def test_shown_settings_read_back_the_same(preset, size, tmp_path):
    settings = choose_recipe({"preset": preset, "size": size}).settings
    (tmp_path / "all.toml").write_text(to_toml(settings))
    assert choose_recipe(read_settings_file(tmp_path / "all.toml")).settings == settings


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(encoding, tmp_path):
    (tmp_path / "run.toml").write_bytes("seed\t= 4 \r\navg = false\r\n".encode(encoding))
    assert read_settings_file(tmp_path / "run.toml") == {"seed": 4, "avg": False}


def test_assignments_are_toml_or_text():
    found = parse_assignments(["a=1e-3", "b = [0.1, 0.5]", r"c=C:\my parts\x.py:f", "d=false"])
    assert found == {"a": 0.001, "b": [0.1, 0.5], "c": r"C:\my parts\x.py:f", "d": False}


@pytest.mark.parametrize(
    ("given", "code", "words"),
    [
        ({"learning_rte": 1}, "unknown_setting", "did you mean learning_rate"),
        ({"preset": "fast", "csmix": True}, "unknown_setting", "csmix"),
        ({"preset": "best"}, "unknown_preset", "ibarle"),
        ({"batch_size": 0}, "bad_setting", "batch_size = 0"),
        ({"steps": True}, "bad_setting", "steps = True"),
        ({"learning_rate": float("nan")}, "bad_setting", "finite"),
        ({"csmix_width": [0.6, 0.5]}, "bad_setting", "least, most"),
        ({"window": 7}, "bad_setting", "must divide"),
        ({"fitter": "mine.py:fit"}, "bad_setting", "--fitter"),
        ({"augmentations": ["blur"]}, "unknown_augmentation", "gamma"),
        ({"head": "absent.py:Head"}, "bad_plugin", "no such Python file"),
    ],
)
def test_bad_settings_are_refused(given, code, words):
    with pytest.raises(SettingsError, match=words) as caught:
        choose_recipe({"preset": "ibarle"} | given)
    assert caught.value.code == code


def test_a_bad_file_and_a_bad_start_are_named(tmp_path):
    (tmp_path / "run.toml").write_text("seed = 1\npreset: ricoh\n")
    with pytest.raises(SettingsError, match=r"run\.toml: not valid TOML.*line 2"):
        read_settings_file(tmp_path / "run.toml")
    (tmp_path / "run.toml").write_text("")
    with pytest.raises(SettingsError, match="holds no settings"):
        read_settings_file(tmp_path / "run.toml")
    with pytest.raises(ModelError, match="neither a training run"):
        choose_recipe({"init": str(tmp_path)})
