import json
import signal
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from panoplan import Layout
from panoplan.cli.main import app

LIST_IMPORTS = """
import atexit, sys
from panoplan.cli.main import main
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
main()
"""


@pytest.fixture
def predict(tmp_path, monkeypatch, make_model):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    command = ["predict", "--model", str(make_model()), "--threads", "1"]
    return lambda *arguments: CliRunner().invoke(app, [*command, *arguments])


def imports(*arguments):
    command = [sys.executable, "-c", LIST_IMPORTS, *map(str, arguments)]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stderr.split())


def test_one_photo_shows_its_size_its_scale_and_its_files(predict, tmp_path, make_photo):
    make_photo(tmp_path / "[bold]den.jpg")
    result = predict("[bold]den.jpg", "--camera-height", "1,5 m")
    assert result.exit_code == 0
    area = Layout.load(tmp_path / "out/[bold]den.json").area
    assert result.stdout.startswith(f"[bold]den.jpg: {area:.1f} m², 2.60 m high, 6 walls")
    assert "measured camera height, 1.50 m" in result.stdout
    files = [f"[bold]den.{format}" for format in ("json", "png", "svg", "glb")]
    assert [line.strip()[4:] for line in result.stdout.splitlines()[-4:]] == files
    assert {path.name for path in (tmp_path / "out").iterdir()} == {*files, ".panoplan"}


@pytest.mark.parametrize("content", [None, b"", b"\xff\xd8\xff\xe0 cut off"])
def test_a_bad_photo_gets_one_line_and_no_output(predict, tmp_path, content):
    if content is not None:
        (tmp_path / "bad.jpg").write_bytes(content)
    result = predict("bad.jpg")
    assert (result.exit_code, result.stdout) == (1, "")
    (line,) = result.stderr.splitlines()
    assert line.startswith("error: bad.jpg: ")
    assert not (tmp_path / "out").exists()


def test_a_folder_ends_with_a_summary_and_fails_if_a_photo_did(predict, tmp_path, make_photo):
    make_photo(tmp_path / "flat/hall.jpg")
    make_photo(tmp_path / "flat/hall_thumb.jpg", width=320)
    (tmp_path / "flat/attic.jpg").touch()
    (tmp_path / "flat/hall.dng").touch()
    result = predict("flat", "--format", "json", "--units", "imperial")
    assert result.exit_code == 1
    assert len(result.stderr.splitlines()) == 1
    text = " ".join(result.stdout.split())
    for expected in ("hall_thumb.jpg: passed over", "1 .dng", "[2/2]", "ft²", "Done 1 Failed 1"):
        assert expected in text


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_is_finished_by_the_next(
    predict, tmp_path, make_photo, make_model, interrupt
):
    for index in range(20):
        make_photo(tmp_path / f"in/{index}.jpg", index)
    command = [sys.executable, "-m", "panoplan", "predict", "in", "--model", make_model()]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--format", "json", "--threads", "1"], **pipes) as process:
        process.stdout.readline()
        process.send_signal(interrupt)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode != 0

    assert predict("in", "--format", "json").exit_code == 0
    log = (tmp_path / "out/panoplan-log.jsonl").read_text().splitlines()
    assert {json.loads(row)["status"] for row in log} == {"unchanged", "done"}
    layouts = [Layout.load(tmp_path / f"out/{index}.json") for index in range(20)]
    assert [each.photo.path.stem for each in layouts] == list(map(str, range(20)))


def test_help_imports_nothing_heavy():
    assert not imports("--help") & {"numpy", "pydantic", "PIL", "onnxruntime", "torch", "numba"}


def test_predicting_imports_no_training_library(tmp_path, make_photo):
    modules = imports("predict", make_photo(tmp_path / "room.jpg"), "-o", tmp_path)
    assert "onnxruntime" in modules
    assert not modules & {"torch", "numba", "scipy", "transformers", "ray", "trimesh"}
