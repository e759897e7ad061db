"""A batch replaces only what it wrote, and keeps what people gave it."""

import json
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from panoplan import Layout
from panoplan.inference.batch import Batch
from panoplan.inference.batch.by_product import ByProduct
from panoplan.inference.batch.moving import make_way_for_home
from panoplan.inference.batch_options import BatchOptions
from panoplan.viewer.folder_scale import on_tripod

FIRST_RELEASE = Path(__file__).with_name("data") / "first-release"


def edit_text(path, **keys):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | keys))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_users_files_are_kept_and_the_message_says_where_ours_went(run, photos):
    formats = ["svg", "glb", "pdf", "dxf", "csv", "html", "obj"]
    for format in formats:
        (photos / f"room.{format}").write_text("mine")
    (outcome,) = run(photos / "room.jpg", photos, formats=formats)
    for format in formats:
        assert (photos / f"room.{format}").read_text() == "mine"
        assert f"room.panoplan.{format}" in outcome.files
        assert f"room.panoplan.{format}" in outcome.message
    assert "mtllib room.panoplan.mtl" in (photos / "room.panoplan.obj").read_text()
    assert run(photos / "room.jpg", photos, formats=formats)[0].status == "unchanged"


def test_a_retouched_drawing_is_kept_until_it_is_deleted_or_forced(run, out):
    run(camera_height=1.5)
    (out / "room.svg").write_text("retouched")
    assert run(camera_height=1.5)[0].status == "unchanged"
    assert run(camera_height=1.2)[0].files == ("room.json", "room.panoplan.svg")
    (out / "room.panoplan.svg").write_text("retouched too")
    assert run(camera_height=1.3)[0].files == ("room.json", "room.panoplan2.svg")
    assert (out / "room.svg").read_text() == "retouched"

    assert run(camera_height=1.3, force=True)[0].files == ("room.json", "room.svg")
    assert sorted(path.name for path in out.glob("*.svg")) == ["room.panoplan.svg", "room.svg"]


def test_losing_the_hidden_folder_loses_nothing(run, out):
    run(formats="json,svg,csv", camera_height=1.5)
    (out / "room.csv").write_text("retouched")
    shutil.rmtree(out / ".panoplan")
    (outcome,) = run(formats="json,svg,csv")
    assert outcome.files == ("room.json", "room.svg", "room.panoplan.csv")
    assert outcome.record.camera_height == 1.5


@pytest.mark.parametrize("with_photo", [True, False])
@pytest.mark.parametrize("second_card", ["card2", "card1"])
def test_photos_of_one_name_from_two_cards_are_both_kept(
    run, out, tmp_path, make_photo, second_card, with_photo
):
    """Without folder names, a layout is as it is when the card is another Windows drive."""
    run(make_photo(tmp_path / "card1/R0010001.JPG"), with_photo=with_photo)
    first = contents(out)
    (tmp_path / "card1").rename(tmp_path / "in the drawer")
    photo = make_photo(tmp_path / second_card / "R0010001.JPG", 1)
    assert [run(photo, with_photo=with_photo)[0].name for _ in range(2)] == ["R0010001~2"] * 2
    assert first.items() <= contents(out).items()
    assert run(tmp_path / "in the drawer", with_photo=with_photo)[0].name == "R0010001"


@pytest.mark.parametrize("formats", ["json,svg", "svg"])
def test_a_measurement_stays_until_another_is_given(run, make_model, predicted, formats):
    area = run(formats=formats, camera_height=1.45)[0].record.area
    for options in ({"formats": "dxf"}, {"model": make_model("other")}):
        layout = run(**{"formats": formats} | options)[0].record
        assert (layout.area, layout.scale_source) == (pytest.approx(area), "measured")
    assert len(predicted) == 2
    assert run(room_height=3)[0].record.scale.basis == "room_height"
    assert run(force=True)[0].record.scale_source == "estimated"


def test_a_ceiling_that_two_heights_moved_comes_back(run):
    height = run(camera_height=1.5)[0].record.room_height
    assert run(camera_height=1.5, room_height=3)[0].record.room_height == 3
    assert run(camera_height=1.5)[0].record.room_height == pytest.approx(height)


@pytest.mark.parametrize(
    "change",
    [
        lambda path: Layout.load(path).renamed("Den").save(path),
        lambda path: edit_text(path, name="Den"),
        lambda path: on_tripod(Layout.load(path), 1.6).renamed("Den").save(path),
        lambda path: replace(Layout.load(path).renamed("Den"), checked=True).save(path),
    ],
)
def test_a_new_height_applies_and_the_name_stays(run, out, change):
    run(camera_height=1.5)
    change(out / "room.json")
    for height in (1.2, 1.3):
        assert run(camera_height=height)[0].message is None
        layout = Layout.load(out / "room.json")
        assert (layout.name, layout.camera_height) == ("Den", height)
    assert "Den" in (out / "room.svg").read_text(encoding="utf-8")


def test_a_typed_length_outranks_a_height_and_says_so(run, out):
    run()
    Layout.load(out / "room.json").rescaled(wall=0, length=4.25).save(out / "room.json")
    (outcome,) = run(camera_height=1.2)
    assert outcome.record.walls[0].length == pytest.approx(4.25)
    assert "outranks" in outcome.message


def test_tags_and_unknown_keys_outlive_every_rerun(run, out, make_model):
    run()
    edit_text(out / "room.json", listing_id="A-17", tags=["sold"])
    for options in ({}, {"camera_height": 1.2}, {"model": make_model("other")}, {"force": True}):
        (outcome,) = run(**options)
        saved = json.loads((out / "room.json").read_bytes())
        assert (saved["listing_id"], saved["tags"]) == ("A-17", ["sold"])
        assert saved["model"] == outcome.record.model
        assert outcome.status != "corrected"


def test_two_runs_at_once_keep_both_rooms_and_a_valid_log(out, tmp_path, make_photo, make_model):
    batches = []
    for variant, folder in enumerate(["a", "a much longer name"]):
        make_photo(tmp_path / folder / "room.jpg", variant)
        for index in range(30):
            (tmp_path / folder / f"{index}.dng").touch()
        options = BatchOptions("json,svg")
        batches.append(Batch(tmp_path / folder, out, options, model=make_model(), threads=1))
    runs = [batch.run() for batch in batches]
    for _ in range(30):
        list(map(next, runs))
    with ThreadPoolExecutor(2) as pool:
        names = [outcome.name for rest in pool.map(list, runs) for outcome in rest]
    assert sorted(names) == ["room", "room~2"]
    assert len({Layout.load(out / f"{name}.json").photo.sha256 for name in names}) == 2
    rows = (out / "panoplan-log.jsonl").read_text().splitlines()
    assert [json.loads(row)["status"] for row in rows] == ["passed_over"] * 30 + ["done"]


def test_what_is_handed_on_has_no_picture_and_no_folder_name(run, out, tmp_path, make_photo):
    photos = make_photo(tmp_path / "clients/Smith/Kitchen.JPG").parent
    (outcome,) = run(photos, formats=None, with_photo=False)
    assert outcome.files == ("Kitchen.json", "Kitchen.svg", "Kitchen.glb")
    assert (outcome.record.name, outcome.record.edited) == ("Kitchen", False)
    for data in contents(out).values():
        assert not any(secret in data for secret in (b"Smith", b"clients", b"\xff\xd8\xff", b"PNG"))
    assert run(photos, formats="png", with_photo=False)[0].files[1] == "Kitchen.png"


def test_earlier_outputs_lose_the_photo_and_the_folders_too(run, out, correct):
    run(formats="json,png,obj")
    correct(out / "room.json")
    overlay = (out / "room.png").read_bytes()
    (outcome,) = run(formats="svg", with_photo=False)
    assert json.loads((out / "room.json").read_bytes())["photo"]["path"] == "room.jpg"
    assert (out / "room.texture.png").stat().st_size < 1000  # Only plain colours.
    assert (out / "room.png").read_bytes() == overlay
    assert "room.png, from an earlier run, shows the photo" in outcome.message


def test_a_by_product_is_made_with_the_prediction_and_again_only_when_stale(
    photos, out, make_model, predicted, correct
):
    def run(version="1", **options):
        product = ByProduct(".width", lambda seen, _: b"%d\n" % seen.frame.width, version)
        options = BatchOptions("json", **options)
        (outcome,) = Batch(photos, out, options, model=make_model(), by_product=product).run()
        return outcome.by_product, len(predicted)

    assert [run(), run(), run(camera_height=1.2), run(same_tripod=True)] == [(b"512\n", 1)] * 4
    corrected = correct(out / "room.json")
    assert run("2") == (b"512\n", 2)
    (out / ".panoplan/room.width").unlink()
    assert run("2") == (b"512\n", 3)
    assert (out / "room.json").read_bytes() == corrected


@pytest.fixture(params=["as written", "copied"])
def first_release(request, tmp_path):
    """Made by the first release at a camera height of 1.45, with `hall` named and `home` taped."""
    folder = shutil.copytree(FIRST_RELEASE, tmp_path / "old")
    long_ago = time.time() - 1000
    for path in (folder / "out").rglob("*"):
        late = (path.suffix == ".receipt") == (request.param == "as written")
        os.utime(path, (long_ago + 0.1 * late,) * 2)
    return folder


def test_a_folder_of_the_first_release_resumes(run, first_release):
    photos, out = first_release / "photos", first_release / "out"
    (out / "Kitchen.csv").write_text("retouched")
    hall, home, kitchen = run(photos, out, formats="json")
    assert hall.files == ("hall.json", "hall.svg", "hall.csv")
    assert (hall.record.name, hall.record.camera_height) == ("Entrance", 1.45)
    assert (kitchen.record.name, kitchen.record.camera_height) == ("Kitchen", 1.45)
    assert kitchen.files == ("Kitchen.json", "Kitchen.svg", "Kitchen.panoplan.csv")
    assert (out / "Kitchen.csv").read_text() == "retouched"
    assert (home.status, home.files) == ("corrected", ("home~2.json", "home~2.svg", "home~2.csv"))
    assert home.record.walls[0].length == pytest.approx(4.44)
    assert not list(out.glob("home.*"))

    again = run(photos, out, formats="json", camera_height=1.2)
    assert [outcome.record.camera_height == 1.2 for outcome in again] == [True, False, True]


def test_a_room_that_was_checked_in_the_first_release_takes_a_new_height(run, first_release):
    edit_text(first_release / "out/Kitchen.json", edited=True, checked=True)
    photo, out = first_release / "photos/Kitchen.jpg", first_release / "out"
    run(photo, out, formats="json")
    layout = run(photo, out, formats="json", camera_height=1.2)[0].record
    assert (layout.checked, layout.camera_height) == (True, 1.2)


def test_a_home_takes_nothing_from_a_room_that_had_its_name(first_release):
    out = first_release / "out"
    before = {path.suffix: path.read_bytes() for path in out.glob("home.*")}
    make_way_for_home(out)
    assert not list(out.glob("home.*"))
    assert {path.suffix: path.read_bytes() for path in out.glob("home~2.*")} == before
