import numpy as np
import pytest

from panoplan.datasets.reading import open_dataset
from tests.datasets import trees


@pytest.mark.parametrize("stray_height", [0.0, 2.7])
def test_the_demos_worked_example(tmp_path, stray_height):
    polygon = [(3.0078125, 0.8097623), (3.0078125, -2), (-1, -2), (-1, 0.8097623)]
    trees.write(tmp_path / "demo.json", trees.matterport_label(polygon, 2.9809624, stray_height))
    dataset = open_dataset(tmp_path)
    (sample,) = dataset.samples
    ceiling, floor = sample.layout.frame.to_pixels(sample.room.corners_3d())[0]
    assert (*ceiling, *floor) == pytest.approx((724.64, 187.49, 724.64, 332.83), abs=0.01)
    assert sample.room.floor_polygon == pytest.approx(np.array(polygon), abs=1e-3)
    assert (dataset.format, sample.has_true_scale) == ("matterport", False)


def test_the_official_folders_have_no_photos(tmp_path):
    for name, polygon in [("s_a", trees.BOX), ("s_b", trees.BESIDE_CAMERA), ("t_c", trees.BOX)]:
        trees.write(tmp_path / f"label_data/{name}_label.json", trees.matterport_label(polygon))
    trees.write(tmp_path / "data_list/mp3d_test.txt", "s a\r\ns\tb \r\n\r\ns gone\r\n")
    for root in (tmp_path, tmp_path / "label_data"):
        dataset = open_dataset(root, "test")
        assert [(it.name, it.image) for it in dataset.samples] == [("s_a", None), ("s_b", None)]
        assert [it.name for it in dataset.skipped] == ["s_gone"]
    inside = open_dataset(tmp_path, subset="inside")
    assert [[it.name for it in part] for part in (inside.samples, inside.dropped)] == [
        ["s_a", "t_c"],
        ["s_b"],
    ]


def test_lgt_nets_folders(tmp_path):
    trees.write(tmp_path / "label/s_a.json", trees.matterport_label(trees.BOX))
    image = trees.photo(tmp_path / "image/s_a.png", 64)
    trees.write(tmp_path / "split/val.txt", "s a\n")
    assert [it.image for it in open_dataset(tmp_path, "valid").samples] == [image]


def test_the_walls_give_the_order_of_the_points(tmp_path):
    label = trees.matterport_label([trees.BOX[index] for index in (0, 2, 1, 3)])
    label["layoutWalls"]["walls"] = [{"pointsIdx": it} for it in ([0, 2], [2, 1], [1, 3], [3, 0])]
    trees.write(tmp_path / "good.json", label)
    label["layoutWalls"]["walls"][1]["pointsIdx"] = [2, 9]
    trees.write(tmp_path / "open.json", label)
    trees.write(tmp_path / "short.json", {**label, "layoutHeight": "3"})
    dataset = open_dataset(tmp_path)
    assert dataset.samples[0].room.floor_polygon == pytest.approx(np.array(trees.BOX))
    assert [
        "one loop" in dataset.skipped[0].message,
        "layoutHeight" in str(dataset.skipped[1]),
    ] == [True, True]


def test_the_folder_is_recognised_though_its_labels_are_damaged(tmp_path):
    trees.write(tmp_path / "label_data/s_a_label.json", "")
    dataset = open_dataset(tmp_path)
    assert (dataset.format, dataset.skipped[0].name) == ("matterport", "s_a")
