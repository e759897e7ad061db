"""The wheel as a user gets it: built, then installed alone in a new environment."""

import gzip
import json
import os
import shutil
import subprocess
import sys
import tarfile
import venv
import zipfile

import pytest

# Prediction must neither open a socket nor look up a name.
OFFLINE = """
import sys

def refuse(event, arguments):
    if event.startswith("socket."):
        raise SystemExit(f"went online: {event}")

sys.addaudithook(refuse)
from panoplan.cli.main import main
main()
"""


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    """Built from the source distribution, which holds no bundle."""
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "build", "--outdir", folder, repository)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def environment(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder)
    run(sys.executable, "-m", "pip", "--python", folder, "install", "--no-compile", wheel)
    return folder


def program(environment, name):
    return shutil.which(name, path=environment / ("Scripts" if os.name == "nt" else "bin"))


def test_the_wheel_holds_the_whole_package_and_small_weights(wheel, repository):
    with zipfile.ZipFile(wheel) as archive:
        sizes = {each.filename: each.file_size for each in archive.infolist()}
    source = repository / "src"
    files = (path for path in (source / "panoplan").rglob("*") if path.is_file())
    expected = {path.relative_to(source).as_posix() for path in files}
    assert {name for name in expected if "__pycache__" not in name} <= set(sizes)
    weights = sum(size for name, size in sizes.items() if name.startswith("panoplan/weights/"))
    assert 10e6 < weights <= 55e6


def test_the_bundles_are_built_with_the_wheel_and_hold_their_licences(wheel):
    with tarfile.open(next(wheel.parent.glob("*.tar.gz"))) as source:
        assert not [
            name for name in source.getnames() if {"bundle", "node_modules"} & {*name.split("/")}
        ]
    with zipfile.ZipFile(wheel) as archive:
        editor = archive.read("panoplan/viewer/page/bundle/editor.js")
        sheet = gzip.decompress(archive.read("panoplan/exports/web/bundle/sheet.js.gz"))
    for script in (editor, sheet):
        assert b"three.js authors" in script[:2000] and b"Permission is hereby" in script[:2000]


def test_the_install_is_small_and_has_no_torch(environment):
    files = [path for path in environment.rglob("*") if path.is_file() and not path.is_symlink()]
    # The bytecode that pip was spared takes 1.3 times the room of its source.
    sizes = (path.stat().st_size * (2.3 if path.suffix == ".py" else 1) for path in files)
    assert sum(sizes) < 700e6
    installed = {path.name.split("-")[0].lower() for path in environment.rglob("*.dist-info")}
    assert "onnxruntime" in installed
    assert not installed & {"torch", "numba", "ray"}


def test_the_sample_is_predicted_offline_and_leaves_no_trace(environment, repository, tmp_path):
    shutil.copy(repository / "examples/living-room.jpg", tmp_path)
    home = tmp_path / "home"
    home.mkdir()
    unset = ("ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME", "PYTHONPATH", "CI")
    settings = {name: value for name, value in os.environ.items() if name not in unset}
    settings |= dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA"), str(home))
    python = program(environment, "python")
    run(python, "-c", OFFLINE, "predict", "living-room.jpg", cwd=tmp_path, env=settings)
    made = {path.suffix for path in tmp_path.glob("out/living-room.*")}
    assert made == {".json", ".png", ".svg", ".glb"}
    assert len(json.loads((tmp_path / "out/living-room.json").read_bytes())["floor_polygon"]) >= 4
    # ONNX Runtime's telemetry, which Python's hook can't see, starts by storing an id here.
    assert list(home.iterdir()) == []

    export = "export", "out/living-room.json", "--format", "pdf,dxf,csv,obj,html,depth.png"
    run(program(environment, "panoplan"), *export, cwd=tmp_path)
    assert (tmp_path / "out/living-room.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("command", "extra"),
    [
        ("synth -o rooms", "synth"),
        ("predict a.jpg --format ifc", "ifc"),
        ("predict . --ray local", "ray"),
    ],
)
def test_a_missing_extra_is_one_line(environment, tmp_path, command, extra):
    arguments = [program(environment, "panoplan"), *command.split()]
    result = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert f"[{extra}]" in line
