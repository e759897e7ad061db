import hashlib
import json
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image
from typer.testing import CliRunner

from panoplan import predict_batch
from panoplan.cli.extras import needs_extra
from panoplan.cli.main import app
from panoplan.errors import PanoplanError
from panoplan.geometry.frame import PhotoFrame
from panoplan.layout.layout import Layout, PhotoReference
from panoplan.layout.layout_file import read_layout, write_layout


@pytest.fixture
def record(l_room, tmp_path, monkeypatch):
    """Saved as in/room.json, with its photo in photos/, in the current folder."""
    monkeypatch.chdir(tmp_path)
    photo = tmp_path / "photos" / "room.jpg"
    photo.parent.mkdir()
    Image.new("RGB", (512, 256), "tan").save(photo)
    reference = PhotoReference(photo, hashlib.sha256(photo.read_bytes()).hexdigest())
    saved = Layout(l_room, frame=PhotoFrame.whole(512, 256), photo=reference, model="fast@0")
    write_layout(saved, "in/room.json")
    return saved


def export(arguments):
    return CliRunner().invoke(app, ["export", *arguments.split()], catch_exceptions=False)


def files_in(folder):
    paths = (path.relative_to(folder).as_posix() for path in Path(folder).rglob("*.*"))
    return sorted(path for path in paths if ".panoplan" not in path)


def test_a_folder_is_mirrored_and_a_bad_file_does_not_stop_it(record):
    write_layout(record, "in/upstairs/[b]ed.json")
    Path("in/broken.json").write_text("{")
    Path("in/sidecar.json").write_text('{"title": "not a layout"}')
    Path("in/._room.json").write_bytes(b"\0\5")
    result = export("in missing.json -o out --format svg,csv --units imperial")
    assert result.exit_code == 1
    assert files_in("out") == ["room.csv", "room.svg", "upstairs/[b]ed.csv", "upstairs/[b]ed.svg"]
    broken, missing = result.stderr.splitlines()
    assert "broken.json: not valid JSON at line 1" in broken
    assert missing == "error: missing.json: no such file"
    assert "ft²" in Path("out/room.svg").read_text(encoding="utf-8")


def test_two_layouts_never_share_an_output_name(record):
    write_layout(replace(record, name="Other"), "other/ROOM.json")
    assert export("in other in/room.json -o out --format csv").exit_code == 0
    assert len({name.lower() for name in files_in("out")}) == len(files_in("out")) == 2


def test_an_output_folder_inside_the_input_is_not_exported_again(record):
    for _ in range(2):
        assert export("in -o in/out --format json").exit_code == 0
    assert files_in("in") == ["out/room.json", "room.json"]
    assert read_layout("in/out/room.json").photo.path.samefile(record.photo.path)


def test_image_names_a_moved_photo_or_its_folder(record):
    Path("photos").rename("moved")
    result = export("in -o out --format svg,glb")
    assert (result.exit_code, "--image" in result.stderr, files_in("out")) == (1, True, [])
    assert export("in -o plain --format glb --no-photo").exit_code == 0
    assert export("in -o out --format png --image moved/room.jpg").exit_code == 0
    assert export("in -o in --format json --image moved").exit_code == 0
    assert json.loads(Path("in/room.json").read_bytes())["photo"]["path"] == "../moved/room.jpg"


def test_corrections_and_other_pictures_are_replaced_only_with_force(record):
    write_layout(replace(record, edited=True), "out/room.json")
    Image.new("RGB", (8, 8)).save("out/room.png")
    before = [path.read_bytes() for path in sorted(Path("out").iterdir())]
    for format in ("json", "png"):
        result = export(f"in -o out --format svg,{format}")
        assert (result.exit_code, "--force" in result.stderr) == (1, True)
    assert [path.read_bytes() for path in sorted(Path("out").iterdir())] == before
    assert export("in -o out --format json,png --force").exit_code == 0
    assert export("in -o out --format json,png").exit_code == 0
    assert not read_layout("out/room.json").edited


def test_a_missing_extra_is_one_line_with_the_install_command():
    with pytest.raises(PanoplanError, match=r'pip install "\.\[train\]"'), needs_extra("train"):
        __import__("a_package_that_is_not_installed")


def test_a_users_drawing_is_kept_and_our_own_follows_the_layout(record):
    for units in ("metric", "imperial"):
        assert export(f"in -o out --format svg --units {units}").exit_code == 0
    assert "ft²" in Path("out/room.svg").read_text(encoding="utf-8")
    for path in (Path("out/room.svg"), Path("out/room.dxf")):
        path.write_text("mine")
        result = export(f"in -o out --format {path.suffix}")
        assert (result.exit_code, "--force" in result.stderr, path.read_text()) == (1, True, "mine")


def test_a_folder_of_photos_stands_for_its_layouts(record, make_photo, make_model):
    make_photo(Path("flat/Den.jpg"))
    predict_batch("flat", "plans", model=make_model(), formats="json", with_photo=False)
    assert export("flat -o client --format glb").exit_code == 0
    assert b"image/jpeg" in Path("client/Den.glb").read_bytes()


def test_a_layout_without_its_photo_holds_no_folder_name(record):
    assert export("in -o out --format json --no-photo").exit_code == 0
    assert json.loads(Path("out/room.json").read_bytes())["photo"]["path"] == "room.jpg"


def test_escape_characters_in_a_name_are_spelled_out(record):
    write_layout(record, "in/\x1b[2Jgood.json")
    Path("in/\x1b[2J\nbad.json").write_text("{")
    result = export("in -o out --format csv")
    assert "\x1b" not in result.stdout + result.stderr
    assert r"\x1b[2J\nbad.json" in result.stderr


def test_a_home_file_is_exported_like_a_layout(record, small_home):
    replace(small_home, files_seen={}).save("in/home.json")
    assert export("in -o out --format dxf").exit_code == 0
    assert files_in("out") == ["home-1.dxf", "home-2.dxf", "room.dxf"]


@pytest.fixture
def predict(tmp_path, monkeypatch, make_photo, make_model):
    """Two jobs, each with its own R01.jpg."""
    monkeypatch.chdir(tmp_path)
    for variant, job in enumerate(("flat", "house")):
        make_photo(Path(job, "R01.jpg"), variant)
    model = make_model()
    return lambda job, out, formats: predict_batch(job, out, model=model, formats=formats)[0]


@pytest.mark.parametrize("given", ["flat", "flat/R01.jpg"])
@pytest.mark.parametrize("formats", ["json", "svg"])
def test_predicted_photos_are_exported_whatever_formats_were_made(predict, given, formats):
    assert "panoplan predict" in export(f"{given} -o client").stderr
    predict("flat", "plans", formats)
    result = export(f"{given} -o client --format csv")
    assert result.stdout.split() == [str(Path("plans/R01.json")), "->", str(Path("client/R01.csv"))]


@pytest.mark.parametrize("format", ["json", "csv"])
@pytest.mark.parametrize("out", ["plans", "client"])
def test_another_jobs_room_of_the_same_name_is_kept(predict, out, format):
    predict("flat", "plans", "json,csv")
    predict("house", "other", "json")
    assert export("flat -o client --format json,csv").exit_code == 0
    file = Path(out, f"R01.{format}")
    before, command = file.read_bytes(), f"house -o {out} --format {format}"
    assert ("of another photo" in export(command).stderr, file.read_bytes()) == (True, before)
    assert export(f"{command} --force").exit_code == 0


def test_predict_keeps_what_was_exported_from_another_photo(predict):
    predict("flat", "plans", "json")
    export("flat --format csv,svg")
    outcome = predict("house", "out", "csv")
    assert "R01.csv is of another photo" in outcome.message
    assert files_in("out") == ["R01.csv", "R01.svg", "panoplan-log.jsonl"]
    assert outcome.files == ("R01.panoplan.csv",)


def test_what_is_exported_beside_a_layout_follows_it(predict):
    predict("flat", "out", "json,svg")
    export("flat --format svg,csv --address Elm")
    Layout.load("out/R01.json").renamed("Galley").save("out/R01.json")
    predict("flat", "out", "json")
    plan, table = (Path(f"out/R01.{format}").read_text("utf-8") for format in ("svg", "csv"))
    assert ("Galley" in plan, "Elm" in plan, "Galley" in table) == (True, True, True)
