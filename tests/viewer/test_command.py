"""`panoplan view` as a process."""

import socket

import pytest
from typer.testing import CliRunner

from panoplan.cli.main import app
from panoplan.inference.predictor import Predictor
from panoplan.layout.layout_file import read_layout


@pytest.mark.parametrize(
    ("arguments", "code"),
    [(["nowhere"], "file_not_found"), (["--units", "cubits"], "unknown_units")],
)
def test_bad_arguments_are_refused_before_anything_is_served(
    tmp_path, monkeypatch, arguments, code
):
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(app, ["view", "--no-browser", *arguments]).exception.code == code


def test_a_port_in_use_is_refused(tmp_path, make_model):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        options = ["--no-browser", "--port", taken.getsockname()[1], "--model", make_model()]
        result = CliRunner().invoke(app, ["view", *map(str, [tmp_path, *options])])
    assert result.exception.code == "port_unavailable"


def test_the_shipped_model_finds_a_dropped_room(start, make_photo, tmp_path):
    editor = start(model=Predictor("fast", threads=1))
    photo = make_photo(tmp_path / "room.jpg", width=1024)
    editor.drop(photo.name, photo.read_bytes())
    editor.edit(editor.open("room"), "type_camera_height", text="1.45")
    saved = read_layout(tmp_path / "panoplan-rooms" / "room.json")
    direct = editor.workspace.model.result().predict(photo, camera_height=1.45)
    assert saved.room.floor_polygon == pytest.approx(direct.floor_polygon)
    assert saved.photo.path.read_bytes() == photo.read_bytes()
