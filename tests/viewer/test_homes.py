"""A home in the editor: opened, edited, saved, undone and downloaded."""

import io
import json
import shutil
import zipfile
from dataclasses import replace

import pytest

from panoplan.exports.options import ExportOptions
from panoplan.exports.updating import update_outputs
from panoplan.layout.home import Home
from panoplan.layout.layout import PhotoReference
from panoplan.system.files import file_digest

KITCHEN = {"in_room": 2, "photo": "kitchen"}
NARROWER = {"op": "move_wall", "wall": 1, "grab": {"plan": [2.12, 1]}, "to": {"plan": [2.62, 1]}}


@pytest.fixture
def file(small_home, folder, tmp_path):
    """`small_home` in out/, whose ground floor has the photos a and b."""
    ground = small_home.storeys[0]
    paths = [folder / "a.jpg", folder / "b.jpg"]
    photos = tuple(
        replace(photo, photo=PhotoReference(path, file_digest(path)))
        for photo, path in zip(ground.photos, paths, strict=True)
    )
    storeys = replace(ground, photos=photos), small_home.storeys[1]
    home = replace(small_home, storeys=storeys, name="Elm Row", files_seen={})
    update_outputs(home, tmp_path / "out" / "home", ["json", "csv"], ExportOptions())
    return tmp_path / "out" / "home.json"


def get(editor, home, what, **query):
    return editor.request("GET", f"/api/rooms/{home['id']}/{what}", **query)


def test_a_home_is_opened_by_its_file_or_first_in_its_folder(start, file, folder):
    for editor in (start(file), start(file.parent), start(folder, out=file.parent)):
        first = next(iter(editor.rooms().values()))
        assert (first["file"], first["home"]) == ("home", True)
        home = editor.open("home")
        assert (home["name"], home["scene"]["home"]["photo"]) == ("Elm Row", "hall")
    assert editor.open("a")["folder_size"] == 3
    assert get(editor, home, "photo", **KITCHEN).headers["Content-Type"] == "image/jpeg"
    assert get(editor, home, "photo", in_room=3).json["code"] == "photo_missing"


def test_every_step_is_saved_and_can_be_undone_and_outputs_follow(start, file):
    editor, written = start(file), file.read_bytes()
    home, table = editor.open("home"), file.with_suffix(".csv").read_bytes()
    preview = editor.post(home, "preview", focus=KITCHEN, edit=NARROWER).json
    assert ([room["id"] for room in preview["changed"]], file.read_bytes()) == ([1, 2], written)
    moved = editor.post(home, "edit", focus=KITCHEN, edit=NARROWER).json
    assert [room.area for room in Home.load(file).rooms[:2]] == pytest.approx([10, 10])
    assert editor.post(home, "edit", focus=KITCHEN, edit=NARROWER).json["code"] == "stale_revision"
    split = editor.edit(moved, "split_room", room=4, start=[2, 1], end=[2, 3])
    assert split["added"]["id"] == split["scene"]["home"]["room"] == 6
    undone = editor.post(editor.post(split, "undo").json, "undo").json
    assert json.loads(file.read_bytes()) == json.loads(written)
    editor.post(undone, "redo")
    editor.stop()
    assert file.with_suffix(".csv").read_bytes() != table


def test_an_edit_aimed_at_a_room_that_is_gone_lands_on_no_other(start, file):
    editor = start(file)
    home = editor.edit(editor.open("home"), "remove_room", room=2)
    answer = editor.post(home, "edit", focus=KITCHEN, edit={"op": "rename", "name": "Lost"})
    assert answer.json["code"] == "no_such_room"
    assert "Lost" not in file.read_text()


def test_the_page_is_told_when_a_length_would_scale_the_home(start, file):
    editor = start(file)
    home = editor.edit(editor.open("home"), "forget_measurement", of="camera_height")
    assert all(wall["sets_scale"] for wall in home["scene"]["walls"])
    taped = {"op": "type_wall", "wall": 1, "text": "4.2"}
    home = editor.post(home, "edit", focus=KITCHEN, edit=taped).json
    assert [wall["sets_scale"] for wall in home["scene"]["walls"]] == [True, False, False, False]
    assert not any(wall["sets_scale"] for wall in editor.open("home")["scene"]["walls"])


def test_a_measure_is_answered_in_the_storeys_frame_across_rooms(start, file):
    editor = start(file)
    address = f"/api/rooms/{editor.open('home')['id']}/points"
    pointers = [{"corner": 1}, {"origin": [1, 4, 5], "ray": [0, -0.1, -1]}]
    answer = editor.request("POST", address, {"pointers": pointers}, **KITCHEN).json
    assert answer["points"] == [[2.12, 0, -1.5], [1, 3.35, -1.5]]
    assert answer["label"] == "3.53 m"


def test_downloads_are_named_after_the_home_and_hold_no_folder_names(start, file, folder):
    editor = start(file)
    home = editor.open("home")
    storeys = zipfile.ZipFile(io.BytesIO(get(editor, home, "download", format="svg").body))
    assert storeys.namelist() == ["Elm Row-1.svg", "Elm Row-2.svg"]
    saved = json.loads(get(editor, home, "download", format="json").body)
    assert saved["storeys"][0]["photos"][0]["photo"]["path"] == "a.jpg"
    overlay = get(editor, home, "download", format="png", **KITCHEN)
    assert overlay.headers["Content-Disposition"].endswith("Kitchen.png")
    shutil.rmtree(folder)
    assert get(editor, home, "download", format="glb").body.startswith(b"glTF")


def test_a_homes_edit_is_refused_in_a_lone_room_and_a_folders_in_a_home(start, file, folder):
    editor = start(folder, out=file.parent)
    north = {"op": "set_north", "degrees": 3}
    assert editor.post(editor.open("a"), "edit", edit=north).json["code"] == "bad_edit"
    assert editor.post(editor.open("home"), "pool-scale").json["code"] == "bad_edit"
