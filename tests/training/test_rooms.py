from dataclasses import replace

import pytest
from PIL import Image

from panoplan.errors import DatasetError
from panoplan.layout.layout import Layout
from panoplan.layout.layout_file import write_layout
from panoplan.training.recipe import Reporter
from panoplan.training.rooms import RoomSettings, choose_rooms
from tests.datasets import trees


def label(folder, room, names):
    for name in names:
        write_layout(Layout(room), folder / f"{name}.json")
        Image.new("RGB", (8, 4)).save(folder / f"{name}.jpg")


def split(folder, **settings):
    notes, reporter = [], Reporter()
    reporter.note = notes.append
    found = choose_rooms(folder, RoomSettings(**settings), folder / "run", reporter)
    return *({each.name for each in side} for side in (found.train, found.validation)), notes


def test_official_splits_are_kept_and_the_test_split_is_never_read(tmp_path, l_room):
    for part, names in {"train": "ab", "val": "c", "test": "d"}.items():
        label(tmp_path / part, l_room, names)
    assert split(tmp_path)[:2] == ({"train/a", "train/b"}, {"val/c"})


def test_a_test_split_alone_is_not_trained_on(tmp_path, l_room):
    label(tmp_path / "test", l_room, "ab")
    with pytest.raises(DatasetError, match="no train split"):
        split(tmp_path)
    assert len(split(tmp_path / "test")[0]) == 1  # Unless it is named.


def test_zind_and_structured3d_train_on_their_training_homes_alone(tmp_path):
    zind = trees.zind_tree(tmp_path / "zind")
    trees.zind_home(zind, "0000", {n: trees.zind_record(n, trees.BOX) for n in (1, 2)})
    train, validation, _ = split(zind, layout="raw")
    assert {name[:4] for name in train | validation} == {"0000"}
    for scene in (0, 3000, 3250):
        trees.structured3d_room(tmp_path / "s3d", scene, 1, trees.walk_of(trees.BOX))
    train, validation, _ = split(tmp_path / "s3d", layout="full")
    assert [name[:11] for name in (*train, *validation)] == ["scene_00000", "scene_03000"]


def test_a_tenth_is_held_out_whatever_the_seed(tmp_path, l_room):
    label(tmp_path, l_room, range(20))
    train, validation, _ = split(tmp_path)
    assert (len(train), len(validation), train & validation) == (18, 2, set())
    assert split(tmp_path, seed=7)[1] == validation


def test_unusable_labels_are_named_and_counted(tmp_path, l_room):
    label(tmp_path, l_room, ["a", "b", "bare"])
    label(tmp_path, replace(l_room, floor_polygon=l_room.floor_polygon + 9), ["outside"])
    (tmp_path / "bare.jpg").unlink()
    (tmp_path / "cut.json").write_text("{")
    train, validation, notes = split(tmp_path)
    assert train | validation == {"a", "b"}
    assert [note.split(":")[0] for note in notes[1:4]] == [
        "skipped cut",
        "skipped bare",
        "skipped outside",
    ]
    assert notes[4].startswith("3 labels skipped")


def test_predictions_that_nobody_checked_are_refused_with_the_cause(tmp_path, l_room):
    label(tmp_path, l_room, "abc")
    for name in "ab":
        write_layout(Layout(l_room, model="fast@0", confidence=0.8), tmp_path / f"{name}.json")
    with pytest.raises(DatasetError, match="too few rooms are left; 2 left out"):
        split(tmp_path)
