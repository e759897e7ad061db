import numpy as np
import pytest

from panoplan.errors import DatasetError, SettingsError
from panoplan.evaluation.file_answers import read_prediction
from panoplan.evaluation.job import Job
from panoplan.geometry.frame import PhotoFrame
from panoplan.geometry.room import Room
from panoplan.layout.layout import Layout
from panoplan.layout.layout_file import write_layout
from tests.datasets import trees


def uv(walk):
    return [[x / 1024, y / 512] for x, *rows in walk for y in rows]


def read(tmp_path, document):
    return read_prediction(trees.write(tmp_path / "a.json", document), PhotoFrame.whole()).room


def test_horizonnets_worked_example(tmp_path):
    first = [[0.01464844, 0.30083308], [0.01464844, 0.70893550]]
    others = uv(trees.walk_of([(-2, 2), (2, 2), (2, 2), (2, -2)], height=3.082))
    room = read(tmp_path, {"z0": 50.0, "z1": -53.993988, "uv": first + others})
    assert room.floor_polygon[0] == pytest.approx((-0.196, -2.055), abs=1e-3)
    assert (room.room_height, len(room.floor_polygon)) == (pytest.approx(3.082, abs=1e-3), 4)
    pixels = PhotoFrame.whole().to_pixels(room.corners_3d())[0]
    assert pixels.ravel() == pytest.approx((15, 154.03, 15, 362.97), abs=0.01)


@pytest.mark.parametrize("planes", [(127.5, -170), (170, 127.5)])
def test_atlantanets_centimetres_and_sorted_corners(tmp_path, planes):
    walk = sorted(trees.walk_of(trees.SLANTED))
    room = read(tmp_path, {"z0": planes[0], "z1": planes[1], "uv": uv(walk)})
    assert (room.area, room.room_height) == pytest.approx((21.375, 2.8))


def test_lgt_nets_points_are_on_the_floor_though_their_y_is_up(tmp_path):
    polygon = [(3, 0.8), (3, -2), (-1, -2), (-1, 0.8)]
    document = trees.matterport_label(polygon, 2.9, y=1.6) | {"cameraCeilingHeight": 1.3}
    assert document["layoutPoints"]["points"][0]["xyz"] == [3, 1.6, -0.8]
    room = read(tmp_path, document)
    assert (room.floor_polygon == np.array(polygon)).all()
    assert room.room_height == 2.9


def test_every_kind_of_file_scores_and_no_answer_scores_zero(tmp_path):
    names = ["atlanta", "broken", "horizon", "lgt", "missing", "ours", "text"]
    walk, out = trees.walk_of(trees.BOX), tmp_path / "out"
    for name in names:
        trees.label_cor(tmp_path / "set", name, walk, None)
    trees.write(out / "atlanta.json", {"z0": 127.5, "z1": -170, "uv": uv(walk)})
    trees.write(out / "broken.json", {"z0": 50, "z1": -60, "uv": uv(trees.walk_of(trees.CROSSED))})
    trees.write(out / "horizon.json", {"z0": 50, "z1": -50 / 0.75, "uv": uv(walk)})
    trees.write(out / "lgt_pred.json", trees.matterport_label(trees.BOX, y=1.6))
    trees.write(out / "text.txt", trees.corner_lines(walk))
    write_layout(Layout(Room(np.array(trees.BOX), 1.6, 2.8).scaled(0.8)), out / "img/ours.json")
    report = Job(tmp_path / "set", predictions=out, threads=2).run().report
    assert [row.name for row in report.rooms] == names
    assert [row.iou_3d for row in report.rooms] == pytest.approx([100, 0, 100, 100, 0, 100, 100])
    assert [row.error.code for row in report.rooms if row.error] == ["walls_cross", "no_prediction"]
    overall = report.overall
    assert (overall.iou_2d, overall.delta_1, overall.rmse) == pytest.approx(
        (500 / 7, 5 / 7, 0), abs=1e-6
    )
    assert (overall.rooms, overall.answered) == (7, 5)


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("0001/floor_01_partial_room_01_pano_1", [0, 100]),
        ("0001/panos/floor_01_partial_room_01_pano_1", [0, 100]),
        ("0001_floor_01_partial_room_01_pano_1_pred", [0, 100]),
        ("floor_01_partial_room_01_pano_1", [0, 0]),
        ("0002/floor_01_partial_room_01_pano_1", [0, 0]),
    ],
)
def test_a_file_answers_only_for_the_room_that_it_names(tmp_path, file, expected):
    for home in ("0000", "0001"):
        trees.zind_home(tmp_path / "zind", home, {1: trees.zind_record(1, trees.BOX)})
    trees.write(tmp_path / f"out/{file}.json", trees.matterport_label(trees.BOX))
    report = Job(tmp_path / "zind", predictions=tmp_path / "out").run().report
    assert [row.iou_3d for row in report.rooms] == pytest.approx(expected)


def test_refusals(tmp_path):
    trees.label_cor(tmp_path, "a", trees.WALK, None)
    with pytest.raises(DatasetError, match="no such folder"):
        Job(tmp_path, predictions=tmp_path / "absent").run()
    with pytest.raises(SettingsError, match="as they are"):
        Job(tmp_path, predictions=tmp_path, tilt_degrees=0)
