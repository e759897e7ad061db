"""Questions before an edit, and two tabs on one room."""

import pytest

from panoplan.layout.layout import Layout

WIDER = {"op": "move_wall", "wall": 2, "grab": {"plan": [0, 2.5]}, "to": {"plan": [0, 3]}}


def test_a_question_saves_nothing_until_it_is_answered(start, folder):
    editor = start(folder)
    room = editor.edit(editor.open("a"), "type_wall", wall=1, text="4")
    assert "would become 4.50 m" in editor.post(room, "preview", edit=WIDER).json["question"]
    asked = editor.post(room, "edit", edit=WIDER)
    assert (asked.status, asked.json["code"]) == (409, "needs_confirmation")
    assert asked.json["changes"] == ["Wall W1, measured as 4.00 m, would become 4.50 m."]
    assert Layout.load(folder / "a.json").area == pytest.approx(17)
    scene = editor.post(room, "edit", edit=WIDER, confirm=True).json["scene"]
    assert (scene["scale_source"], scene["walls"][0]["measured"]) == ("assumed", False)


def test_a_tab_on_an_older_state_replaces_no_measurement_and_no_newer_name(start, folder):
    editor = start(folder)
    stale = editor.open("a")
    editor.edit(editor.edit(stale, "type_wall", wall=1, text="4.2"), "rename", name="Newer")
    height = {"op": "type_camera_height", "text": "1.3"}
    assert editor.post(stale, "edit", edit=height).json["code"] == "stale_revision"
    rename = {"op": "rename", "name": "Older"}
    assert "Newer" in editor.post(stale, "edit", edit=rename).json["message"]
    assert editor.post(stale, "edit", edit=rename, confirm=True).json["name"] == "Older"
    assert Layout.load(folder / "a.json").walls[0].length == pytest.approx(4.2)


def test_undoing_another_tabs_edit_asks_first(start, folder):
    editor = start(folder)
    room = editor.post(editor.open("a"), "edit", tab="one", edit=WIDER).json
    asked = editor.post(room, "undo", tab="two").json
    assert (asked["code"], "another tab" in asked["message"]) == ("needs_confirmation", True)
    assert Layout.load(folder / "a.json").area == 18.5
    room = editor.post(room, "undo", tab="two", confirm=True).json
    assert editor.post(room, "redo", tab="one").json["undo_label"] == "move wall"


def test_an_edit_that_changes_nothing_is_no_step(start, folder):
    editor = start(folder)
    room = editor.edit(editor.open("a"), "square_up")
    assert (room["can_undo"], room["saved"], room["confidence"]) == (False, False, 0.8)


def test_measuring_between_corner_dots_is_exact(start, folder):
    editor = start(folder)
    address = f"/api/rooms/{editor.open('a')['id']}/points"
    dots = [{"corner": 1}, {"corner": 2, "ceiling": True}]
    ends = editor.request("POST", address, {"pointers": dots}).json["points"]
    assert ends == [[-2, -1.5, -1.5], [-2, 2.5, 1.1]]


def test_a_download_is_named_after_its_room(start, folder):
    editor = start(folder)
    room = editor.edit(editor.open("a"), "rename", name="Küche / Bad")
    answer = editor.request("GET", f"/api/rooms/{room['id']}/download", format="csv")
    assert answer.headers["Content-Disposition"].endswith("K%C3%BCche%20_%20Bad.csv")
