from collections import Counter

import pytest

from panoplan.datasets.groups import room_type
from panoplan.datasets.reading import open_dataset
from panoplan.errors import DatasetError
from tests.datasets import trees

BOX = trees.walk_of(trees.BOX)


def test_the_worked_example_has_true_scale(tmp_path):
    others = trees.walk_of([(2, -2), (-2, -2), (-2, 3)], 1.5, 2.797)
    folder = trees.structured3d_room(tmp_path, 0, 485142, [(607, 199, 320), *others], 1500)
    (sample,) = open_dataset(tmp_path).samples
    assert sample.room.floor_polygon[0] == pytest.approx((1.985, 2.991), abs=1e-3)
    assert (sample.room.camera_height, sample.room.room_height) == pytest.approx(
        (1.5, 2.797), abs=1e-3
    )
    assert (sample.name, sample.has_true_scale) == ("scene_00000_485142", True)
    assert sample.image == folder / "full" / "rgb_rawlight.png"
    empty = trees.photo(folder / "empty" / "rgb_rawlight.png", 64)
    assert open_dataset(tmp_path / "scene_00000", layout="empty").samples[0].image == empty


def test_an_occlusion_repeats_its_column(tmp_path):
    polygon = [(-2, -2), (-2, 4), (2, 4), (1, 2), (3, 2), (3, -2)]
    trees.structured3d_room(tmp_path, 0, 1, trees.walk_of(polygon))
    assert open_dataset(tmp_path).samples[0].room.area == pytest.approx(27)


def test_splits_errata_and_bad_rooms(tmp_path):
    for scene in (2999, 3000, 3249, 3250, 3398, 3499):
        trees.structured3d_room(tmp_path, scene, 1, BOX)
    trees.structured3d_room(tmp_path, 3399, 337, BOX)
    trees.structured3d_room(tmp_path, 3250, 2, BOX)
    trees.structured3d_room(tmp_path, 3250, 3, trees.walk_of(trees.CROSSED))
    trees.structured3d_room(tmp_path, 3250, 4, BOX, camera_mm=1.5)
    trees.write(tmp_path / "metadata/errata.txt", "# not scene_03499\nscene_03250_room_2\n")

    def names(entries):
        return [each.name.removeprefix("scene_0") for each in entries]

    assert names(open_dataset(tmp_path, "train").samples) == ["2999_1"]
    assert names(open_dataset(tmp_path, "val").samples) == ["3000_1", "3249_1"]
    test = open_dataset(tmp_path, "test")
    assert names(test.samples) == ["3250_1", "3499_1"]
    assert names(test.dropped) == ["3250_2", "3398_1", "3399_337"]
    assert names(test.skipped) == ["3250_3", "3250_4"]


def test_the_balanced_subset_is_seeded_and_capped_for_each_split(tmp_path):
    counts = {0: (6, 4, 2), 3250: (30, 27, 26)}
    for scene, sizes in counts.items():
        shapes = zip((trees.BOX, trees.L_SHAPE, trees.SLANTED), sizes, strict=True)
        for room, polygon in enumerate(shape for shape, size in shapes for _ in range(size)):
            trees.structured3d_room(tmp_path, scene, room, trees.walk_of(polygon))

    def draw(split, seed):
        return open_dataset(tmp_path, split, subset="balanced", seed=seed).samples

    test = draw("test", 0)
    assert set(Counter(room_type(it.room) for it in test).values()) == {25}
    everything = [it.name for it in draw(None, 0)]
    assert everything[6:] == [it.name for it in test]
    assert everything[:6] != [it.name for it in draw("train", 1)]
    trees.structured3d_room(tmp_path, 3000, 1, BOX)
    with pytest.raises(DatasetError, match="no general Manhattan val room"):
        draw("val", 0)
