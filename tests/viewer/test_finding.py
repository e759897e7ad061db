"""The editor and `predict` work on the same layouts, and the list follows the folder."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from panoplan import Layout, predict_batch


@pytest.fixture(autouse=True)
def no_rest(monkeypatch):
    monkeypatch.setattr("panoplan.viewer.workspace._REST_AFTER_LOOKING", 0)


@pytest.fixture
def predict(folder, tmp_path, make_model):
    def predict(out="out", **options):
        defaults = {"model": make_model(), "threads": 1, "formats": "json,svg"}
        return predict_batch(folder, tmp_path / out, **defaults | options)

    return predict


def named(editor, file, name):
    return editor.edit(editor.open(file), "rename", name=name)


def drawing(path):
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize("formats", ["json,svg", "svg"])
def test_the_editor_opens_what_predict_made_and_drawings_follow(
    start, folder, predict, tmp_path, model, formats
):
    predict("plans", camera_height=1.45, formats=formats)
    editor = start(folder)
    assert editor.open("a")["scene"]["camera_height"] == "1.45 m"
    assert named(editor, "a", "Den")["layout"] == str(tmp_path / "plans/a.json")
    editor.stop()
    assert "Den" in drawing(tmp_path / "plans/a.svg")
    assert (list(folder.glob("*.json")), model.seen) == ([], [])
    assert predict("plans", formats=formats)[0].record.name == "Den"


def test_predict_takes_what_the_editor_saved_first(start, folder, predict, tmp_path):
    named(start(folder), "a", "Den")
    predict()
    assert "Den" in drawing(tmp_path / "out/a.svg")
    for opened, name in ((folder, "Study"), (tmp_path / "out", "Snug")):
        editor = start(opened)
        assert named(editor, "a", name)["layout"] == str(folder / "a.json")
        editor.stop()
        assert name in drawing(tmp_path / "out/a.svg")
        assert Layout.load(tmp_path / "out/a.json").name == name


def test_a_folder_for_layouts_is_remembered(start, folder, predict, tmp_path):
    named(start(folder, out=tmp_path / "layouts"), "a", "Den")
    assert start(folder).open("a")["name"] == "Den"
    assert predict()[0].record.name == "Den"


def test_a_read_only_folder_is_edited_all_the_same(start, folder, predict, tmp_path):
    folder.chmod(0o555)
    assert named(start(folder), "a", "Den")["layout"] == str(tmp_path / "out/a.json")
    assert start(folder).open("a")["name"] == "Den"
    predict("plans", camera_height=1.45)
    assert start(folder).open("a")["name"] == "Den"
    assert start(folder).open("b")["scene"]["camera_height"] == "1.45 m"
    folder.chmod(0o755)


def test_a_layout_that_is_to_be_handed_on_gains_no_folder_name(start, folder, predict, tmp_path):
    predict(with_photo=False)
    editor = start(folder)
    room = named(editor, "a", "Den")
    assert "photo" in room
    download = editor.request("GET", f"/api/rooms/{room['id']}/download", format="json").body
    editor.stop()
    files = [path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert not any(b"flat/" in data for data in (download, *files))


def test_a_renamed_and_retagged_photo_keeps_its_room(start, folder, predict, retagged):
    predict()
    editor = start(folder)
    named(editor, "a", "Den")
    data = retagged((folder / "a.jpg").read_bytes())
    assert editor.drop("other.jpg", data).json["id"] == editor.rooms()["a"]["id"]
    (folder / "a.jpg").unlink()
    (folder / "z.jpg").write_bytes(data)
    for again in (editor, start(folder)):
        assert list(again.rooms()) == ["b", "c", "z"]
        room = again.open("z")
        assert (room["name"], "photo" in room) == ("Den", True)
        assert again.request("GET", f"/api/rooms/{room['id']}/download", format="png").status == 200


def test_a_dropped_photo_finds_its_layout_in_the_output_folder(start, folder, predict, retagged):
    predict()
    named(start(folder), "a", "Den")
    data = retagged((folder / "a.jpg").read_bytes())
    (folder / "a.jpg").unlink()
    editor = start(folder)
    assert editor.drop("back.jpg", data).status == 200
    assert editor.open("back")["name"] == "Den"


def test_a_reshot_photo_is_listed_at_once(start, folder, make_photo):
    editor = start(folder)
    named(editor, "a", "Den")
    make_photo(folder / "a.jpg", 7)
    for again in (editor, start(folder)):
        assert list(again.rooms()) == ["a", "a~2", "b", "c"]
        assert "photo" in again.open("a~2")


def test_a_copied_photo_appears_and_names_sort_as_people_count(start, folder, make_photo):
    editor = start(folder)
    listed = editor.request("GET", "/api/rooms").json
    assert "order" not in editor.request("GET", "/api/rooms", since=listed["time"]).json
    for variant, name in enumerate(["b10", "B2"], start=5):
        make_photo(folder / f"{name}.jpg", variant)
    (folder / "c.jpg").unlink()
    order = editor.request("GET", "/api/rooms", since=listed["time"]).json["order"]
    assert order == [editor.rooms()[name]["id"] for name in ("a", "b", "B2", "b10")]


def test_drops_are_kept_before_they_are_predicted_and_outlive_a_restart(
    start, folder, tmp_path, make_photo, model
):
    photos = [make_photo(tmp_path / f"card/{index}.jpg", index + 3) for index in range(23)]
    editor = start(folder, out=tmp_path / "out")
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda photo: editor.drop("new.jpg", photo.read_bytes()), photos))
    assert (len({answer.json["id"] for answer in answers}), model.seen) == (23, [])
    shutil.rmtree(tmp_path / "card")
    assert len(start(folder, out=tmp_path / "out").rooms()) == 26


def test_an_edit_puts_no_folder_name_into_what_is_handed_on(start, folder, predict, tmp_path):
    predict("client", with_photo=False)
    named(start(folder), "a", "Galley")
    saved = drawing(tmp_path / "client/a.json")
    assert ("Galley" in saved, folder.name in saved) == (True, False)
    assert start(folder).rooms()["a"]["name"] == "Galley"
