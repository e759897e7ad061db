"""`panoplan home` and `panoplan.join`, with the shipped weights, on the sample home."""

import json
import shlex
import shutil
from dataclasses import replace

import pytest
from PIL import Image, ImageEnhance
from typer.testing import CliRunner

import panoplan
from panoplan import ExportError, Home, PhotoError, SettingsError
from panoplan.cli.main import app
from panoplan.editing.home_edits import apply_home_edit
from panoplan.inference.predictor import Predictor

HEIGHT = 1.421
TRUE_AREA = 39.875
NAMES = {"Bathroom", "Bedroom", "Hall", "Kitchen", "Living room", "Office"}


def run(photos, out, *more):
    arguments = ["home", photos, "-o", out, "--threads", 1, *more]
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture(scope="module")
def first_run(tmp_path_factory, repository):
    folder = tmp_path_factory.mktemp("home")
    shutil.copytree(
        repository / "examples/home", folder / "photos", ignore=shutil.ignore_patterns(".*")
    )
    (folder / "photos/broken.jpg").write_bytes(b"\xff\xd8\xff not a photo")
    return folder, run(folder / "photos", folder / "out", "--camera-height", HEIGHT)


@pytest.fixture
def job(first_run, tmp_path, monkeypatch):
    """A copy of the first run's folders, in which no photo may go through the model again."""
    shutil.copytree(first_run[0], tmp_path / "job")
    (tmp_path / "job/photos/broken.jpg").unlink()
    monkeypatch.setattr(Predictor, "analyse", lambda *_, **__: pytest.fail("predicted again"))
    return tmp_path / "job/photos", tmp_path / "job/out"


def test_the_sample_becomes_one_plan_and_a_bad_file_is_named(first_run):
    folder, result = first_run
    assert result.exit_code == 1 and "broken.jpg" in result.stderr
    home = Home.load(folder / "out/home.json")
    assert (len(home.storeys), home.loose) == (1, ())
    assert {room.name for room in home.rooms} == NAMES
    assert home.area == pytest.approx(TRUE_AREA, rel=0.03)
    assert len(home.storeys[0].connections) >= 4  # The hall may be open to the living room.
    assert [photo.name for photo in home.left_out] == ["broken"]
    assert f"Total: {home.area:.1f} m²" in result.stdout
    assert b"Living room" in (folder / "out/home-1.svg").read_bytes()
    assert json.loads((folder / "out/Kitchen.json").read_bytes())["camera_height"] == HEIGHT


def test_a_rerun_keeps_the_height_and_edits_and_follows_the_photos(job):
    photos, out = job
    document = json.loads((out / "home.json").read_bytes())
    next(room for room in document["storeys"][0]["rooms"] if room["name"] == "Bedroom")["name"] = (
        "Nursery"
    )
    (out / "home.json").write_text(json.dumps(document | {"listing_id": "A-17"}))
    (photos / "Office.jpg").unlink()
    assert run(photos, out).exit_code == 0
    home = Home.load(out / "home.json")
    assert {room.name for room in home.rooms} == NAMES - {"Office", "Bedroom"} | {"Nursery"}
    assert (home.camera_height, home.other_keys) == (HEIGHT, {"listing_id": "A-17"})
    assert b"Nursery" in (out / "home-1.svg").read_bytes()
    assert "Up to date" in run(photos, out).stdout


def test_retagged_photos_are_the_same_home_and_one_left_out_stays_out_when_renamed(job):
    photos, out = job
    home = apply_home_edit(Home.load(out / "home.json"), "remove_photo", photo="Office")
    home.save(out / "home.json")
    (photos / "Office.jpg").rename(photos / "Private.jpg")
    for photo in set(photos.glob("*.jpg")) - {photos / "Private.jpg"}:
        data = photo.read_bytes()
        photo.write_bytes(data[:2] + b"\xff\xfe\x00\x075star" + data[2:])
    assert run(photos, out).exit_code == 0
    again = Home.load(out / "home.json")
    assert [(one.name, one.code) for one in again.left_out] == [("Private", "left_out_by_hand")]
    assert [one.position for one in again.photos] == [one.position for one in home.photos]


def test_an_empty_folder_gets_one_error(tmp_path):
    result = run(tmp_path, tmp_path / "out")
    assert (result.exit_code, result.stdout) == (1, "")
    assert isinstance(result.exception, SystemExit) and "no photos" in result.stderr


def test_another_home_and_a_damaged_one_are_left_alone(job, make_photo, tmp_path):
    photos, out = job
    before = (out / "home.json").read_bytes()
    other = run(make_photo(tmp_path / "other/a.jpg").parent, out)
    assert isinstance(other.exception, ExportError) and "other photos" in str(other.exception)
    (out / "home.json").write_bytes(before[:-9])
    assert "home.json: not valid JSON" in str(run(photos, out).exception)
    assert (out / "home.json").read_bytes() == before[:-9]


def test_edits_outlast_retouching_every_photo_but_not_another_home(job, monkeypatch):
    monkeypatch.undo()
    photos, out = job
    for name in ("Bathroom", "Bedroom", "Office"):
        (photos / f"{name}.jpg").unlink()
    assert run(photos, out).exit_code == 0
    replace(Home.load(out / "home.json"), north=40.0).save(out / "home.json")
    paths = sorted(photos.glob("*.jpg"))
    brighter = [ImageEnhance.Brightness(Image.open(path)).enhance(1.1) for path in paths]
    for path, picture in zip(paths, brighter, strict=True):
        picture.save(path)
    assert run(photos, out).exit_code == 0
    assert Home.load(out / "home.json").north == 40

    before = (out / "home.json").read_bytes()
    for path, picture in zip(paths, [*brighter[1:], brighter[0]], strict=True):
        picture.save(path, quality=60)
    assert "other photos" in str(run(photos, out).exception)
    assert (out / "home.json").read_bytes() == before


def test_no_photo_leaves_no_small_copies_behind(job):
    photos, out = job
    assert len(list(out.rglob("*.signature"))) == len(NAMES)
    assert run(photos, out, "--no-photo").exit_code == 0
    assert not list(out.rglob("*.signature"))


def test_too_many_photos_are_refused_before_any_work(job, tmp_path):
    (tmp_path / "many").mkdir()
    for number in range(501):
        (tmp_path / f"many/{number}.jpg").write_bytes(b"%d" % number)
    assert isinstance(run(tmp_path / "many", tmp_path / "out").exception, SettingsError)
    with pytest.raises(SettingsError, match="at most 500"):
        panoplan.join(tmp_path / "many")


def test_join_takes_photos_in_memory_and_writes_nothing(repository, tmp_path):
    shutil.copy(repository / "examples/home/Hall.jpg", tmp_path)
    kitchen = (repository / "examples/home/Kitchen.jpg").read_bytes()
    home = panoplan.join([tmp_path / "Hall.jpg", kitchen], camera_height=HEIGHT, model="fast")
    assert {photo.name for photo in home.photos} == {"Hall", "photo 2"}
    assert b"image/jpeg" in home.to_bytes("glb")
    assert [path.name for path in tmp_path.iterdir()] == ["Hall.jpg"]
    with pytest.raises(PhotoError, match="no usable photo"):
        panoplan.join([b"nothing"])


def test_a_spoiled_picture_is_named_and_the_next_command_can_be_pasted(tmp_path, repository):
    (tmp_path / "photos").mkdir()
    Image.open(repository / "examples/home/Bedroom.jpg").rotate(180).save(tmp_path / "photos/a.jpg")
    said = run(tmp_path / "photos", tmp_path / "my flat").stdout.splitlines()
    assert any(
        line.startswith("Warning:") and "a.jpg" in line and "upside" in line for line in said
    )
    assert shlex.split(said[-1])[-1] == str(tmp_path / "my flat/home.json")
