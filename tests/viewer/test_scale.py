"""One tripod's height for a whole folder."""

import pytest

from panoplan.layout.layout import Scale
from panoplan.layout.layout_file import read_layout, write_layout
from panoplan.layout.scale_estimate import estimate_camera_height


def saved(folder, name="a"):
    return read_layout(folder / f"{name}.json")


def test_an_absurd_length_is_refused_with_its_cause(start, folder):
    editor = start(folder)
    answer = editor.post(editor.open("a"), "edit", edit={"op": "type_camera_height", "text": "160"})
    assert (answer.status, answer.json["code"]) == (422, "absurd_length")
    assert "160 cm" in answer.json["message"]
    assert not (folder / "a.json").exists()


def test_a_measurement_rescales_the_folder_in_one_step_with_counts(
    start, folder, record_of, make_photo
):
    own = record_of(folder / "b.jpg", scale=Scale("measured", "room_height"))
    write_layout(own, folder / "b.json")
    make_photo(folder / "upstairs" / "d.jpg", 4)
    (folder / "e.jpg").write_bytes(b"no photo")
    editor = start(folder)
    editor.workspace.background.close()  # As if the server were stopped just after.
    room = editor.edit(editor.open("a"), "type_camera_height", text="1.2")
    room = editor.post(room, "share-scale").json
    assert room["notice"] == (
        "Rescaled 1 room, to a camera height of 1.20 m. Unchanged: 1 room measured separately, "
        "1 room that could not be read, 1 room in other folders."
    )
    assert [saved(folder, name).camera_height for name in "abc"] == [1.2, 1.5, 1.2]
    assert (saved(folder, "c").scale.basis, saved(folder, "c").has_typed_scale) == ("tripod", False)
    room = editor.post(room, "undo").json
    assert [saved(folder, name).camera_height for name in "abc"] == [1.2, 1.5, 1.5]
    room = editor.post(room, "redo").json
    assert saved(folder, "c").camera_height == 1.2
    editor.post(room, "share-scale", everywhere=True)
    assert saved(folder / "upstairs", "d").camera_height == 1.2


def test_an_undone_height_does_not_come_back_by_pooling(start, folder):
    editor = start(folder)
    room = editor.edit(editor.open("a"), "type_camera_height", text="1.1")
    room = editor.post(room, "share-scale").json
    editor.edit(editor.open("b"), "rename", name="Edited since")
    room = editor.post(editor.post(room, "undo").json, "undo").json
    assert (saved(folder, "b").name, saved(folder, "b").camera_height) == ("Edited since", 1.5)
    editor.post(room, "pool-scale")
    assert {saved(folder, name).scale_source for name in "abc"} == {"estimated"}


def test_correcting_a_height_that_was_shared_says_that_copies_remain(start, folder):
    editor = start(folder)
    room = editor.edit(editor.open("a"), "type_camera_height", text="1.6")
    room = editor.edit(editor.post(room, "share-scale").json, "type_camera_height", text="1.3")
    assert "still in 2 rooms" in room["notice"]


def test_a_failed_write_leaves_no_folder_half_rescaled(start, folder):
    editor = start(folder)
    room = editor.edit(editor.open("a"), "type_camera_height", text="1.2")
    (folder / "c.json").symlink_to(folder / "a.jpg" / "nowhere.json")
    assert editor.post(room, "share-scale").json["code"] == "write_failed"
    assert saved(folder, "b").camera_height == 1.5


def test_a_height_that_the_last_release_left_pending_is_applied(start, folder):
    (folder / ".panoplan-tripod").write_text('{"camera_height": 1.2, "layouts": ["c.json"]}')
    start(folder).open("c")
    assert (saved(folder, "c").camera_height, saved(folder, "c").scale.basis) == (1.2, "tripod")
    assert not (folder / ".panoplan-tripod").exists()


def test_a_length_typed_in_a_room_on_the_tripods_scale_rescales_it(start, folder):
    editor = start(folder)
    editor.post(editor.edit(editor.open("a"), "type_camera_height", text="1.2"), "share-scale")
    editor.edit(editor.open("b"), "type_wall", wall=1, text="4")
    assert saved(folder, "b").room.area == pytest.approx(17)


def test_pooling_gives_a_folder_one_estimated_height(start, folder, model, l_room):
    model.changes["b"] = {"room": l_room.scaled(1.2)}
    editor = start(folder)
    room = editor.post(editor.open("a"), "pool-scale").json
    records = [saved(folder, name) for name in "abc"]
    assert {(it.scale.source, it.scale.basis) for it in records} == {("estimated", "pooled")}
    assert [it.room.camera_height for it in records] == pytest.approx([1.5] * 3, abs=0.04)
    assert len({it.room.camera_height for it in records}) == 1
    assert "±" in room["scene"]["scale_note"]


def test_the_scale_is_estimated_again_only_when_asked(start, folder):
    editor = start(folder)
    drag = {"grab": {"ray": [-2, -0.5, 0.55]}, "to": {"ray": [-2, -0.5, 0.9]}}
    room = editor.edit(editor.open("a"), "move_opening", opening=1, side="top", **drag)
    assert saved(folder).room.camera_height == 1.5
    height, _ = estimate_camera_height([saved(folder).room])
    editor.edit(room, "estimate_scale")
    assert saved(folder).camera_height == pytest.approx(height) != 1.5
    assert saved(folder).scale.source == "estimated"
