import numpy as np
import pytest

from panoplan.datasets.reading import open_dataset
from panoplan.errors import DatasetError, SettingsError
from tests.datasets import trees

CLEAN = trees.corner_lines(trees.WALK)


def only(path, **options):
    (sample,) = open_dataset(path, **options).samples
    return sample


def test_the_walk_keeps_its_hidden_corner(tmp_path):
    trees.label_cor(tmp_path, "pano_a", trees.WALK)
    sample = only(tmp_path)
    room = sample.room
    assert room.floor_polygon[0] == pytest.approx((-2.730, -1.861), abs=1e-3)
    assert room.floor_polygon[3] == pytest.approx((1.017, 0.353), abs=1e-3)
    assert (room.area, room.room_height) == pytest.approx((12.934, 3.098), abs=1e-3)
    floor = sample.layout.frame.to_pixels(room.corners_3d())[:, 1]
    assert floor == pytest.approx(np.array(trees.WALK)[:, ::2], abs=0.01)
    assert (sample.name, sample.tags, sample.has_true_scale) == ("pano_a", ("panocontext",), False)


def test_atlanta_labels_stay_on_their_grid_whatever_the_photo(tmp_path):
    others = trees.walk_of([(-3, -4), (-3, 2), (-1, 4), (2, 4), (3, 1), (3, -5)], height=3.371)
    trees.label_cor(tmp_path / "test", "2t7W_c2e1_equi", [(24, 200, 306), *others], width=2048)
    sample = only(tmp_path, split="test")
    assert sample.room.floor_polygon[0] == pytest.approx((-0.748, -4.941), abs=1e-3)
    assert sample.room.ceiling_z == pytest.approx(1.771, abs=1e-3)
    assert (len(sample.room.floor_polygon), sample.layout.frame.width) == (7, 2048)


@pytest.mark.parametrize("photo", [512, 1280, 2048])
@pytest.mark.parametrize("on_photo_grid", [False, True])
def test_either_grid_gives_the_same_room(tmp_path, photo, on_photo_grid):
    # At 1280, every corner of this room also lies within the 1024 grid, on its side of the horizon.
    polygon = [(-0.7, -2), (-0.7, 1.3), (2, 1.3), (2, -0.1)]
    walk = trees.walk_of(polygon, height=3.6, width=photo if on_photo_grid else 1024)
    trees.label_cor(tmp_path, "a", walk, photo)
    assert only(tmp_path).room.floor_polygon == pytest.approx(np.array(polygon), abs=1e-6)


def test_a_grid_that_can_not_be_told_is_asked_for(tmp_path):
    trees.label_cor(tmp_path, "a", trees.walk_of(trees.BOX, width=2048), width=None)
    (skipped,) = open_dataset(tmp_path).skipped
    assert (skipped.code, "--label-width" in skipped.message) == ("off_grid", True)
    assert only(tmp_path, label_width=2048).room.area == pytest.approx(22.5)


def test_two_grids_that_fit_equally_are_not_guessed_between(tmp_path):
    trees.label_cor(tmp_path, "a", [(x, 150, 400) for x in (100, 400, 700, 1000)], 1280)
    assert [each.code for each in open_dataset(tmp_path).skipped] == ["ambiguous_grid"]


def test_a_walk_in_the_other_direction_is_the_same_room(tmp_path):
    trees.label_cor(tmp_path, "a", trees.WALK[::-1])
    sample = only(tmp_path)
    assert sample.room.area == pytest.approx(12.934, abs=1e-3)
    floor = sample.layout.frame.to_pixels(sample.room.corners_3d())[:, 1]
    assert sample.corner_pixels[:, 1] == pytest.approx(floor)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(" ", "\t").encode("utf-16"),
        CLEAN.replace(" ", ",").encode(),
        CLEAN.replace(" ", ", ").encode(),
        CLEAN.replace(" ", ",0;").replace("\n", ",0;\n").encode(),
        CLEAN.replace(" ", "e0 \xa0").replace("\n", ".000  \n\n").encode(),
        f"# corners\n{CLEAN.strip()}".encode(),
        f"x,y\n{CLEAN}\x1a".encode(),
    ],
)
def test_files_as_people_save_them(tmp_path, data):
    trees.label_cor(tmp_path, "a", trees.WALK).write_bytes(data)
    assert only(tmp_path).room.area == pytest.approx(12.934, abs=1e-3)


def test_bad_labels_are_named_and_the_rest_are_read(tmp_path):
    bad = {
        "cells": (CLEAN.replace("\n713", "\n#N/A"), "bad_label"),
        "crossed": (trees.corner_lines(trees.walk_of(trees.CROSSED)), "walls_cross"),
        "empty": ("", "bad_label"),
        "huge": ("1 2\n" * 300_000, "file_too_large"),
        "nan": (CLEAN.replace("329", "nan"), "bad_label"),
        "odd": (CLEAN + "5 5\n", "bad_label"),
        "swapped": (trees.corner_lines((x, low, top) for x, top, low in trees.WALK), "off_grid"),
        "thousands": (CLEAN.replace("965", "1,005"), "ambiguous_number"),
        "unpaired": (CLEAN.replace("158 186", "170 186"), "unpaired_corner"),
    }
    for name, (text, _) in bad.items():
        trees.write(tmp_path / "label_cor" / f"{name}.txt", text)
    trees.write(tmp_path / "label_cor" / "good.txt", CLEAN.replace("158 186", "168 186"))
    trees.write(tmp_path / "label_cor" / "._good.txt", "\0\5\26")
    trees.photo(tmp_path / "img" / "unlabelled.jpg", 64)
    dataset = open_dataset(tmp_path)
    assert {it.name: it.code for it in dataset.skipped} == {k: v[1] for k, v in bad.items()}
    assert [(it.name, it.image) for it in dataset.samples] == [("good", None)]
    assert [it.name for it in dataset.dropped] == ["unlabelled"]
    assert "line 2" in dataset.skipped[4].message


def test_splits_are_folders(tmp_path):
    for split, name in [("train", "pano_a"), ("valid", "pano_b"), ("test", "camera_c")]:
        trees.label_cor(tmp_path / split, name, trees.WALK, None)

    def names(path, split=None):
        return [each.name for each in open_dataset(path, split).samples]

    assert names(tmp_path) == ["test/camera_c", "train/pano_a", "valid/pano_b"]
    assert names(tmp_path, "val+test") == ["valid/pano_b", "test/camera_c"]
    assert names(tmp_path / "test", "test") == names(tmp_path / "test/label_cor") == ["camera_c"]
    assert names(tmp_path / "test/label_cor/camera_c.txt") == ["camera_c"]
    with pytest.raises(DatasetError, match="no folder named train"):
        open_dataset(tmp_path / "test", "train")
    with pytest.raises(SettingsError, match="no split 'dev'"):
        open_dataset(tmp_path, "dev")
    with pytest.raises(SettingsError, match="no layout 'visible'"):
        open_dataset(tmp_path, layout="visible")


def test_folders_that_are_no_dataset(tmp_path):
    with pytest.raises(DatasetError, match="no such folder"):
        open_dataset(tmp_path / "absent")
    trees.photo(tmp_path / "room.jpg", 64)
    with pytest.raises(DatasetError, match="no labels"):
        open_dataset(tmp_path)
