import numpy as np
import pytest

from panoplan.datasets.homes import open_homes
from panoplan.datasets.reading import open_dataset
from panoplan.errors import DatasetError
from tests.datasets import trees


def numbers(entries):
    return [int(each.name.rpartition("_")[2]) for each in entries]


def read_one(tmp_path, record, layout=None, **home):
    trees.zind_home(tmp_path, "000", {15: record}, **home)
    (sample,) = open_dataset(tmp_path / "000", layout=layout).samples
    return sample


def test_the_sample_homes_worked_example(tmp_path):
    vertices = [[1.482158, -1.092968], [1.482158, 1.2], [-1.0, 1.2], [-1.0, -1.092968]]
    record = trees.zind_record(15, [], ceiling_height=1.631486, layout_raw={"vertices": vertices})
    record["floor_plan_transformation"]["scale"] = 0.404226
    sample = read_one(tmp_path, record, scale=3.550088, photos=False)
    ceiling, floor = sample.layout.frame.to_pixels(sample.room.corners_3d())[0]
    assert (*ceiling, *floor) == pytest.approx((151.95, 201.66, 151.95, 336.57), abs=0.01)
    heights = sample.room.camera_height, sample.room.room_height
    assert heights == pytest.approx((1.435, 2.341), abs=1e-3)
    assert (sample.name, sample.layout.name) == ("floor_01_partial_room_01_pano_15", "kitchen")
    assert (sample.image, sample.has_true_scale, sample.tags) == (None, True, ("primary",))


def test_a_floor_with_no_scale_assumes_the_usual_camera(tmp_path):
    sample = read_one(tmp_path, trees.zind_record(15, trees.L_SHAPE), scale=None)
    assert sample.room.floor_polygon == pytest.approx(np.array(trees.L_SHAPE))
    assert (sample.room.camera_height, sample.has_true_scale) == (1.6, False)


@pytest.mark.parametrize("layout", ["raw", "complete"])
def test_openings_are_triples_in_either_winding(tmp_path, layout):
    stored = trees.zind_layout(trees.BOX if layout == "raw" else trees.BOX[:1] + trees.BOX[:0:-1])
    stored["doors"] = [[2 / 1.6, 1 / 1.6], [2 / 1.6, 0], [-1, 0.25]]
    stored["windows"] = [[0, 3 / 1.6], [-2 / 1.6, 3 / 1.6], [-0.5, 0.25]]
    stored["openings"] = [[-2 / 1.6, -2 / 1.6], [0, -2 / 1.6], [-1, 0.7501]]
    record = trees.zind_record(15, trees.BOX, **{f"layout_{layout}": stored})
    sample = read_one(tmp_path, record, layout)
    found = {it.kind: (it.wall, it.start, it.end, it.bottom, it.top) for it in sample.room.openings}
    assert found["door"] == pytest.approx((0, 2, 3, 0, 2))
    assert found["window"] == pytest.approx((1, 2, 4, 0.8, 2))
    assert found["passage"] == pytest.approx((3, 0.5, 2.5, 0, 2.8))
    assert sample.openings_labelled and not sample.layout.warnings


def test_what_a_room_can_not_hold_is_noted(tmp_path):
    stored = trees.zind_layout([*trees.BOX, trees.BOX[0]])
    stored["internal"] = [[[0.5, 0.5], [0.6, 0.5], [0.6, 0.6]]]
    stored["doors"] = [[0.5, 0.5], [0.6, 0.5], [-1, 0.25]]
    sample = read_one(tmp_path, trees.zind_record(15, [], layout_raw=stored))
    assert sample.room.floor_polygon == pytest.approx(np.array(trees.BOX))
    codes = [note.code for note in sample.layout.warnings]
    assert codes == ["repeated_corner", "islands_left_out", "opening_left_out"]


def test_splits_layouts_and_tags(tmp_path):
    root = trees.zind_tree(tmp_path)
    assert [it.name for it in open_dataset(root, "train").samples] == [
        "0000/floor_01_partial_room_01_pano_1"
    ]
    raw = open_dataset(root, "test")
    assert (numbers(raw.samples), numbers(raw.skipped)) == ([1, 2, 3, 4, 5, 8], [6])
    assert raw.samples[1].tags == ("secondary", "camera_outside", "ceiling_not_flat")
    visible = open_dataset(root, "test", layout="visible")
    assert [it.room.area for it in visible.samples] == pytest.approx([17, 22.5])
    assert (len(visible.dropped), visible.skipped) == (6, ())


def test_zind_simple_follows_its_six_rules_and_no_flag(tmp_path):
    simple = open_dataset(trees.zind_tree(tmp_path), "test", subset="simple")
    assert (numbers(simple.samples), numbers(simple.skipped)) == ([1, 2], [6])
    assert dict(zip(numbers(simple.dropped), (it.code for it in simple.dropped), strict=True)) == {
        3: "not_simple",
        4: "camera_outside",
        5: "camera_outside",
        7: "no_layout",
        8: "no_photo",
    }


def test_horizonnets_subset_is_visible_primary_inside_and_flat(tmp_path):
    (sample,) = open_dataset(trees.zind_tree(tmp_path), "test", subset="horizonnet").samples
    assert sample.room.area == pytest.approx(17)


def test_a_split_or_subset_names_the_file_that_it_lacks(tmp_path):
    trees.zind_home(tmp_path, "000", {1: trees.zind_record(1, trees.BOX)})
    with pytest.raises(DatasetError, match="zind_partition"):
        open_dataset(tmp_path, "test")
    with pytest.raises(DatasetError, match="simplicity_labels"):
        open_dataset(tmp_path, subset="simple")


def test_a_bad_home_or_record_costs_no_other(tmp_path):
    two_numbers = {**trees.zind_layout(trees.BOX), "doors": [[0, 1], [1, 1]]}
    records = {
        1: trees.zind_record(1, trees.BOX),
        2: trees.zind_record(2, trees.BOX, ceiling_height=0.9),
        3: trees.zind_record(3, trees.BOX, image_path="../../pano_3.jpg"),
        4: trees.zind_record(4, trees.BOX, layout_raw=two_numbers),
        5: trees.zind_record(1, trees.L_SHAPE),
        6: None,
    }
    trees.zind_home(tmp_path, "0000", records, photos=False)
    trees.write(tmp_path / "0001" / "zind_data.json", '{"merger": {')
    dataset = open_dataset(tmp_path)
    assert numbers(dataset.samples) == [1]
    codes = ["bad_heights", "bad_label", "bad_label", "duplicate_name", "bad_label", "bad_json"]
    assert [each.code for each in dataset.skipped] == codes
    assert dataset.skipped[-1].name == "0001/zind_data.json"


def test_a_whole_home_has_its_poses_and_floors(tmp_path):
    # The public sample's pano_15, whose first vertex lands at (0.51263, -0.59226) on ZInD's plan.
    pose = {"translation": [1.109603, -1.036971], "rotation": 179.7212, "scale": 0.404226}
    record = trees.zind_record(15, trees.BOX, floor_plan_transformation=pose)
    record["layout_raw"]["vertices"][0] = [1.482158, -1.092968]
    trees.zind_home(tmp_path, "0000", {15: record}, scale=3.550088)
    (home,) = open_homes(tmp_path)
    ((photo,), (room,)) = home.truth.photos, home.truth.rooms
    assert (home.name, home.truth.storeys[0].name, room.type) == ("0000", "floor_01", "kitchen")
    assert photo.camera_height == pytest.approx(1.435, abs=1e-3)
    assert room.floor_polygon[0] / 3.550088 == pytest.approx([-0.51263, -0.59226], abs=1e-4)
