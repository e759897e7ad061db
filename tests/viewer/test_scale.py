"""Typed lengths, and one tripod's height for a whole folder."""

import pytest

from panoplan.layout.layout import Scale
from panoplan.layout.layout_file import read_layout, write_layout


def saved(folder, name="a"):
    return read_layout(folder / f"{name}.json")


def test_the_first_length_rescales_and_the_second_moves_its_wall(start, folder):
    editor = start(folder)
    room = editor.edit(editor.open("a"), "type_wall", wall=0, text="440 cm")
    first = saved(folder)
    assert (first.room.area, first.room.camera_height) == pytest.approx((17 * 1.21, 1.65))
    assert (first.scale.source, first.scale.basis) == ("measured", "wall_length")
    room = editor.edit(room, "type_wall", wall=5, text="6")
    room = editor.edit(room, "type_room_height", text="2,5 m")
    last = saved(folder)
    assert last.room.wall_lengths[[0, 5]] == pytest.approx([4.4, 6])
    assert (last.room.camera_height, last.room.room_height) == pytest.approx((1.65, 2.5))
    assert sorted(last.scale.measured_walls) == [0, 5]


def test_retyping_the_one_measurement_corrects_the_scale(start, folder):
    editor = start(folder)
    room = editor.edit(editor.open("a"), "type_wall", wall=0, text="8")
    editor.edit(room, "type_wall", wall=0, text="4.4")
    assert saved(folder).room.area == pytest.approx(17 * 1.21)


def test_a_later_length_never_undoes_an_earlier_one(start, folder):
    editor = start(folder)
    room = editor.open("a")
    typed = {0: 4.0, 2: 1.5, 4: 2.6}  # With square walls, the last two must add up to the first.
    for wall, length in typed.items():
        room = editor.edit(room, "type_wall", wall=wall, text=str(length))
    assert saved(folder).room.wall_lengths[list(typed)] == pytest.approx([4, 1.5, 2.6], abs=2e-3)


def test_correcting_the_fit_in_the_photo_keeps_the_measured_length(start, folder):
    editor = start(folder)
    room = editor.edit(editor.open("a"), "type_wall", wall=0, text="4")
    room = editor.edit(room, "move_corner", corner=1, to={"ray": [-2, 3.5, -1.5]})
    assert saved(folder).room.wall_lengths[0] == pytest.approx(4)
    assert saved(folder).room.camera_height == pytest.approx(1.2)
    assert "Rescaled" in room["notice"]
    room = editor.edit(editor.open("b"), "type_room_height", text="2.6")
    editor.edit(room, "move_ceiling", wall=0, ray=[-2, 0, 1.75])
    after = saved(folder, "b").room
    assert (after.room_height, after.camera_height) == pytest.approx((2.6, 1.2))


def test_an_absurd_length_is_refused_with_its_cause(start, folder):
    editor = start(folder)
    answer = editor.post(editor.open("a"), "edit", edit={"op": "type_camera_height", "text": "160"})
    assert (answer.status, answer.json["code"]) == (422, "absurd_length")
    assert "160 cm" in answer.json["message"]
    assert not (folder / "a.json").exists()


def test_a_measurement_rescales_the_folder_but_a_rooms_own_wins(start, folder, record_of):
    own = record_of(folder / "b.jpg", scale=Scale("measured", "room_height"))
    write_layout(own, folder / "b.json")
    editor = start(folder)
    editor.workspace.background.close()  # As if the server were killed before it reached c.
    editor.post(editor.edit(editor.open("a"), "type_camera_height", text="1.2"), "share-scale")
    assert saved(folder, "b").room.camera_height == 1.5
    assert not (folder / "c.json").exists()

    start(folder).open("c")
    late = saved(folder, "c")
    assert (late.room.camera_height, late.scale.basis) == (1.2, "tripod")
    assert late.room.area == pytest.approx(17 * 0.64)
    assert not list(folder.glob(".*"))


def test_a_length_typed_in_a_room_on_the_tripods_scale_rescales_it(start, folder):
    editor = start(folder)
    editor.post(editor.edit(editor.open("a"), "type_camera_height", text="1.2"), "share-scale")
    editor.edit(editor.open("b"), "type_wall", wall=0, text="4")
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
    room = editor.edit(editor.open("a"), "size_opening", opening=0, size="height", text="2.4")
    assert saved(folder).room.camera_height == 1.5
    editor.edit(room, "estimate_scale")
    assert saved(folder).room.openings[0].top == pytest.approx(2.06, abs=0.12)
    assert saved(folder).scale.source == "estimated"
