"""A photo has one layout, whatever it is called and wherever the outputs go."""

import shutil
from dataclasses import replace

import pytest

from panoplan import Layout
from panoplan.datasets.reading import open_dataset
from panoplan.drawing.sheet_settings import SheetSettings
from panoplan.errors import LayoutError
from panoplan.inference.batch.discovery import Discovery
from panoplan.inference.batch.locating import locate
from panoplan.layout.layout_file import write_layout


def plan(path):
    return path.read_text(encoding="utf-8")


def names(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.svg"))


@pytest.mark.parametrize("with_photo", [True, False])
@pytest.mark.parametrize("place", ["Den.jpg", "upstairs/room.jpg"])
def test_a_renamed_or_moved_photo_takes_its_files_along(
    run, photos, out, correct, predicted, place, with_photo
):
    run(with_photo=with_photo)
    correct(out / "room.json")
    (photos / place).parent.mkdir(exist_ok=True)
    (photos / "room.jpg").rename(photos / place)
    (outcome,) = run(formats="json", with_photo=with_photo)
    name = place.removesuffix(".jpg")
    assert (outcome.status, outcome.name, predicted) == ("corrected", name, ["room.jpg"])
    assert (names(out), (out / "room.json").exists()) == ([f"{name}.svg"], False)
    assert "3.33 m" in plan(out / f"{name}.svg")
    saved = Layout.load(out / f"{name}.json")
    assert (saved.name, saved.photo.path == photos / place) == ("Corrected", with_photo)


def test_a_name_from_the_file_follows_the_file(run, photos):
    for old, new, name in (("room", "Den", "Den"), ("Den", "IMG_0001", None)):
        run()
        (photos / f"{old}.jpg").rename(photos / f"{new}.jpg")
        layout = run()[0].record
        assert (layout.name, layout.edited) == (name, False)


def test_photos_that_swap_names_swap_layouts(run, photos, out, correct, make_photo):
    make_photo(photos / "attic.jpg", 1)
    run()
    correct(out / "room.json")
    for old, new in (("room", "x"), ("attic", "room"), ("x", "attic")):
        (photos / f"{old}.jpg").rename(photos / f"{new}.jpg")
    assert [(it.name, it.status) for it in run()] == [("attic", "corrected"), ("room", "done")]
    assert names(out) == ["attic.svg", "room.svg"]


@pytest.mark.parametrize("name", ["room.jpg", "Den.jpg"])
def test_a_retagged_photo_keeps_its_layout(run, photos, out, correct, predicted, retagged, name):
    run()
    correct(out / "room.json")
    data = retagged((photos / "room.jpg").read_bytes())
    (photos / "room.jpg").unlink()
    (photos / name).write_bytes(data)
    (outcome,) = run(formats="json,glb")
    assert (outcome.status, outcome.record.room_height) == ("corrected", 3.33)
    assert (len(predicted), len(list(out.glob("*.json")))) == (1, 1)


def test_a_copy_of_a_photo_leaves_the_first_its_files(run, photos, out, correct):
    run()
    corrected = correct(out / "room.json")
    shutil.copy(photos / "room.jpg", photos / "attic.jpg")
    assert run(photos / "attic.jpg")[0].name == "attic"
    assert [outcome.name for outcome in run()] == ["attic", "room"]
    assert (out / "room.json").read_bytes() == corrected


def test_another_output_folder_follows_the_correction(run, out, tmp_path, correct):
    client = tmp_path / "client"
    run()
    assert run(out=client, camera_height=1.2)[0].record.camera_height == 1.2
    assert Layout.load(out / "room.json").scale_source == "estimated"
    correct(out / "room.json")
    assert run(out=client)[0].status == "corrected"
    Layout.load(out / "room.json").rescaled(room_height=2.77).save(out / "room.json")
    run(out=client)
    assert "2.77 m" in plan(client / "room.svg")
    assert Layout.load(client / "room.json").room_height == 2.77


@pytest.mark.parametrize("formats", ["json", "svg"])
def test_another_output_folder_takes_the_measured_height(run, tmp_path, formats):
    run(camera_height=1.45, formats=formats)
    assert run(out=tmp_path / "client")[0].record.camera_height == 1.45
    assert run(out=tmp_path / "test", force=True)[0].record.scale_source == "estimated"


def test_two_corrections_are_both_kept(run, out, tmp_path, correct):
    client = tmp_path / "client"
    run()
    run(out=client)
    corrected = correct(out / "room.json")
    Layout.load(client / "room.json").rescaled(room_height=2.77).save(client / "room.json")
    first, second = run() + run(out=client)
    assert (first.record.room_height, second.record.room_height) == (3.33, 2.77)
    assert ("later correction" in first.message, second.message) == (True, None)
    assert (out / "room.json").read_bytes() == corrected


def test_a_new_height_reaches_the_layout_beside_the_photo(run, photos, out):
    run(out=photos, formats="json")
    Layout.load(photos / "room.json").renamed("Den").save(photos / "room.json")
    run(camera_height=1.2)
    for layout in (
        Layout.load(photos / "room.json"),
        Layout.load(out / "room.json"),
        run()[0].record,
    ):
        assert (layout.name, layout.camera_height) == ("Den", 1.2)


def test_a_datasets_label_is_not_taken_for_the_models_answer(run, photos, out, l_room):
    reference = run(out=out / "first")[0].record.photo
    write_layout(Layout(l_room.scaled(2), photo=reference), photos / "room.json")
    assert run()[0].record.model.startswith("toy@")


def test_a_read_only_folder_is_not_written_to(run, photos, out, correct, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    photos.chmod(0o555)
    run()
    correct(out / "room.json")
    assert run(out=tmp_path / "client")[0].status == "corrected"
    assert [path.name for path in photos.iterdir()] == ["room.jpg"]
    photos.chmod(0o755)


def test_a_rerun_keeps_the_sheet_until_it_is_changed(run, photos, out, make_photo):
    def heading(**options):
        run(**options)
        return [word for word in ("Elm", "Acme", "Zenith") if word in plan(out / "room.svg")]

    sheet = SheetSettings(address="Elm", agency="Acme")
    run(sheet=sheet)
    assert heading(camera_height=1.3) == ["Elm", "Acme"]
    assert heading(sheet=SheetSettings(agency="Zenith")) == ["Elm", "Zenith"]
    assert heading(sheet=SheetSettings(address="")) == []
    run(sheet=sheet)
    make_photo(photos / "room.jpg", 1)
    assert heading() == []


@pytest.mark.parametrize("options", [{"formats": "svg"}, {"with_photo": False}])
def test_corrections_stay_out_of_a_folder_made_for_a_client(run, photos, out, tmp_path, options):
    run(camera_height=1.3)
    run(out=tmp_path / "client", **options)
    assert locate([photos], None, Discovery())[0].layout == out / "room.json"
    run(out=tmp_path / "client", camera_height=1.5, **options)
    assert locate([photos], None, Discovery())[0].layout == tmp_path / "client/room.json"


def test_a_folder_of_photos_is_a_dataset_of_its_checked_layouts(run, photos, out, make_photo):
    make_photo(photos / "attic.jpg", 1)
    run()
    replace(Layout.load(out / "room.json"), checked=True).save(out / "room.json")
    dataset = open_dataset(photos)
    assert [sample.name for sample in dataset.samples] == ["room"]
    assert [entry.name for entry in dataset.dropped] == ["attic"]


def test_a_layout_loads_from_its_text_but_not_from_its_photo(run, photos, out):
    run()
    assert Layout.load(plan(out / "room.json")).area == Layout.load(out / "room.json").area
    with pytest.raises(LayoutError, match="is a photo"):
        Layout.load(photos / "room.jpg")
