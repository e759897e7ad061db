"""A folder with one photo, and a batch over it with a model that costs nothing."""

import pytest

from panoplan import Layout, Predictor, predict_batch


@pytest.fixture
def photos(tmp_path, make_photo):
    make_photo(tmp_path / "in/room.jpg")
    return tmp_path / "in"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def run(photos, out, make_model):
    def run(paths=photos, out=out, **options):
        defaults = {"model": make_model(), "threads": 1, "formats": "json,svg"}
        return predict_batch(paths, out, **defaults | options)

    return run


@pytest.fixture
def predicted(monkeypatch):
    """The names of the photos that reached the model."""
    names, analyse = [], Predictor.analyse

    def spy(self, source, *args, **options):
        names.append(source.name)
        return analyse(self, source, *args, **options)

    monkeypatch.setattr(Predictor, "analyse", spy)
    return names


@pytest.fixture
def correct():
    def correct(path):
        """As a person does: a name and a typed height. Returns the file's bytes."""
        Layout.load(path).rescaled(room_height=3.33).renamed("Corrected").save(path)
        return path.read_bytes()

    return correct
