"""No edit is lost, and no layout is shown with another photo."""

import json
import shutil
from dataclasses import replace

import pytest

from panoplan.datasets.reading import open_dataset
from panoplan.errors import ExportError
from panoplan.inference.batch import predict_batch
from panoplan.layout.layout_file import read_layout, write_layout
from panoplan.layout.persons_work import holds_persons_work

FURTHER = {"wall": 1, "grab": {"plan": [-2, 0]}, "to": {"plan": [-3, 0]}}


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_looking_writes_nothing_and_an_edit_is_saved_beside_its_photo(start, folder):
    editor = start(folder)
    room = editor.open("b")
    assert editor.post(room, "preview", edit={"op": "move_wall"} | FURTHER).status == 200
    assert names(folder) == ["a.jpg", "b.jpg", "c.jpg"]
    assert editor.edit(room, "move_wall", **FURTHER)["layout"] == str(folder / "b.json")
    saved = json.loads((folder / "b.json").read_text())
    assert (saved["area"], saved["edited"], saved["photo"]["path"]) == (21, True, "b.jpg")
    assert names(folder) == ["a.jpg", "b.jpg", "b.json", "c.jpg"]


def test_a_corrected_folder_is_a_dataset(start, folder):
    editor = start(folder)
    editor.edit(editor.open("a"), "move_wall", **FURTHER)
    editor.edit(editor.open("c"), "set_checked", checked=True)
    samples = open_dataset(folder).samples
    assert [(it.image.name, it.room.area) for it in samples] == [("a.jpg", 21), ("c.jpg", 17)]


def test_a_new_server_and_a_later_predict_keep_the_edit(start, folder, tmp_path, make_model, model):
    out = tmp_path / "out"
    editor = start(folder, out=out)
    editor.edit(editor.open("a"), "move_wall", **FURTHER)
    assert holds_persons_work(out / "a.json")
    list(predict_batch([folder], out, model=make_model(), threads=1, formats=["json"]))
    assert read_layout(out / "a.json").room.area == 21
    model.seen.clear()
    for again in (start(folder, out=out), start(out), start(out / "a.json")):
        room = again.open("a")
        assert (room["scene"]["walls"][1]["length"], "photo" in room) == ("4.0 m", True)
    assert "a" not in model.seen


def test_a_photo_and_its_layout_in_another_subfolder_are_one_room(start, folder, record_of):
    write_layout(record_of(folder / "a.jpg", name="Hall"), folder / "plans" / "first.json")
    (folder / "settings.json").write_text("{}")
    editor = start(folder)
    assert list(editor.rooms()) == ["b", "c", "plans/first"]
    assert editor.open("plans/first")["name"] == "Hall"


def test_an_edit_from_an_older_revision_is_refused_but_a_name_is_taken(start, folder):
    editor = start(folder)
    stale = editor.open("a")
    editor.edit(stale, "move_wall", **FURTHER)
    for action, body in (("edit", {"edit": {"op": "remove_corner", "corner": 3}}), ("undo", {})):
        answer = editor.post(stale, action, **body)
        assert (answer.status, answer.json["code"]) == (409, "stale_revision")
    editor.edit(stale, "rename", name="  Living   room ")
    saved = read_layout(folder / "a.json")
    assert (saved.room.area, saved.name) == (21, "Living room")


def test_another_programs_write_is_taken_over_not_overwritten(start, folder):
    editor = start(folder)
    room = editor.edit(editor.open("a"), "move_wall", **FURTHER)
    write_layout(replace(read_layout(folder / "a.json"), name="Theirs"), folder / "a.json")
    assert editor.post(room, "undo").status == 409
    editor.edit(editor.open("a"), "set_checked", checked=True)
    saved = read_layout(folder / "a.json")
    assert (saved.name, saved.checked, saved.room.area) == ("Theirs", True, 21)


def test_undo_and_redo_are_saved_too(start, folder):
    editor = start(folder)
    room = editor.post(editor.edit(editor.open("a"), "move_wall", **FURTHER), "undo").json
    undone = read_layout(folder / "a.json")
    assert (undone.room.area, undone.edited, room["can_undo"]) == (17, False, False)
    assert editor.post(room, "redo").json["can_redo"] is False
    assert read_layout(folder / "a.json").room.area == 21


def test_a_failed_write_changes_nothing(start, folder, monkeypatch):
    def full(record, path, seen, with_folders):
        raise ExportError("disk_full", "can't be written", path)

    editor = start(folder)
    room = editor.open("a")
    monkeypatch.setattr("panoplan.viewer.document.save_in_place", full)
    assert editor.post(room, "edit", edit={"op": "move_wall"} | FURTHER).json["code"] == "disk_full"
    assert editor.open("a") == room


def test_damaged_and_foreign_files_are_left_alone(start, folder):
    (folder / "a.json").write_text('{"floor_polygon": [[0, ')
    (folder / "b.json").write_text('{"title": "a sidecar"}')
    (folder / "c.jpg").write_bytes(b"not a photo")
    editor = start(folder)
    assert editor.open("a")["error"]["code"] == "bad_json"
    assert "c.jpg" in editor.open("c")["error"]["message"]
    assert editor.post(editor.open("a"), "edit", edit={"op": "square_up"}).status == 422
    editor.edit(editor.open("b~2"), "set_checked", checked=True)
    assert (folder / "a.json").read_text() == '{"floor_polygon": [[0, '
    assert json.loads((folder / "b.json").read_text()) == {"title": "a sidecar"}


def test_a_replaced_photo_gets_a_room_of_its_own(start, folder, record_of, make_photo):
    write_layout(record_of(folder / "a.jpg", name="Old", edited=True), folder / "a.json")
    make_photo(folder / "a.jpg", 7)
    editor = start(folder)
    old = editor.open("a")
    assert (old["name"], old["photo_problem"]["code"]) == ("Old", "photo_changed")
    assert editor.request("GET", f"/api/rooms/{old['id']}/photo").status == 422
    editor.edit(editor.open("a~2"), "rename", name="New")
    again = start(folder)
    rooms = [again.open(file) for file in again.rooms() if file.startswith("a")]
    assert sorted((room["name"], "photo" in room) for room in rooms) == [
        ("New", True),
        ("Old", False),
    ]


def test_dropped_photos_are_kept_and_found_again(start, folder, tmp_path):
    editor = start()
    first, second = ((folder / name).read_bytes() for name in ("a.jpg", "b.jpg"))
    ids = [editor.drop("room.jpg", data).json["id"] for data in (first, second, first)]
    assert ids[0] == ids[2] != ids[1]
    editor.edit(editor.open("room-2"), "rename", name="Second")
    kept = tmp_path / "panoplan-rooms"
    assert editor.request("GET", "/api/setup").json["drop_folder"] == str(kept)
    assert names(kept) == ["room-2.jpg", "room-2.json", "room.jpg"]
    assert (kept / "room-2.jpg").read_bytes() == second
    assert start().open("room-2")["name"] == "Second"


def test_dropping_a_lost_photo_gives_it_back_to_its_layout(start, folder, record_of, tmp_path):
    out = tmp_path / "out"
    write_layout(record_of(folder / "a.jpg"), out / "hall.json")
    data = (folder / "a.jpg").read_bytes()
    shutil.rmtree(folder)
    editor = start(out)
    room = editor.open("hall")
    assert room["photo_problem"]["code"] == "photo_missing"
    assert editor.drop("a.jpg", data).json["id"] == room["id"]
    assert read_layout(out / "hall.json").photo.path == out / "a.jpg"


@pytest.mark.parametrize(
    ("name", "data"), [("notes.txt", b"x"), ("flat.jpg", b"x"), ("e.png", b"")]
)
def test_a_refused_drop_is_named_and_leaves_nothing(start, tmp_path, name, data):
    answer = start().drop(name, data)
    assert (answer.status, answer.json["message"].partition(":")[0]) == (422, name)
    assert names(tmp_path) == []


def test_a_large_folder_predicts_only_what_is_looked_at(start, folder, model):
    for number in range(200):
        shutil.copyfile(folder / "a.jpg", folder / f"{number:03}.jpg")
    editor = start(folder)
    assert len(editor.rooms()) == 203
    editor.open("150")
    assert model.seen == ["150"]
