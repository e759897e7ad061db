from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from panoplan.datasets.sample import Sample
from panoplan.evaluation import pixel_metrics
from panoplan.evaluation.answers import Answer
from panoplan.evaluation.matching import most_matches
from panoplan.evaluation.metrics import depth_scores, iou_2d, iou_3d
from panoplan.evaluation.openings import count_openings
from panoplan.evaluation.pixel_metrics import picture_of
from panoplan.evaluation.scoring import RoomScorer
from panoplan.geometry.frame import column_longitudes, plan_points, row_latitudes
from panoplan.geometry.polygon import cast_rays
from panoplan.geometry.room import Opening, Room
from panoplan.layout.layout import Layout
from tests.datasets import trees


def room(polygon, height=2.8):
    return Room(np.array(polygon), 1.6, height)


TRUTH = room([(-2, -2), (-2, 2), (2, 2), (2, -2)])
LONGER = room([(-2, -2), (-2, 3), (2, 3), (2, -2)], 3.0)
NOOK = room([(-1, -1), (-1, 4), (4, 4), (4, 2), (1, 2), (1, -1)])


def score(truth, prediction):
    return RoomScorer(Sample("a", Layout(truth))).answered(Answer(Layout(prediction)))[0]


@pytest.mark.parametrize(("true_scale", "scale"), [(1, 1), (0.9, 1.3)])
def test_the_reference_pair_at_any_scale(true_scale, scale):
    truth, prediction = TRUTH.scaled(true_scale), LONGER.scaled(scale)
    row = score(truth, prediction)
    assert (iou_2d(truth, prediction), iou_3d(truth, prediction)) == pytest.approx(
        (0.8, 0.7467), abs=5e-5
    )
    assert (row.iou_2d, row.iou_3d) == pytest.approx((80, 74.67), abs=5e-3)
    assert (row.rmse, row.delta_1) == pytest.approx((0.3201, 0.9308), abs=5e-5)
    assert (row.corner_error, row.pixel_error) == pytest.approx((1.702, 3.512), abs=5e-4)


@pytest.mark.parametrize("width", [256, 1024])
def test_the_closed_form_equals_the_depth_maps(width):
    def depth_map(room):
        latitudes = row_latitudes(width // 2)[:, None]
        plane = np.where(latitudes > 0, room.ceiling_z, 1.6) / np.abs(np.sin(latitudes))
        wall = cast_rays(room.floor_polygon, column_longitudes(width))[0] / np.cos(latitudes)
        return np.minimum(wall, plane)

    other = room(trees.SLANTED, 3.7).turned(1.0)
    first, second = depth_map(NOOK), depth_map(other)
    close = np.maximum(first / second, second / first) < 1.25
    expected = np.sqrt(((first - second) ** 2).mean()), close.mean()
    assert depth_scores(NOOK, other, width) == pytest.approx(expected)


def test_corners_four_pixels_off():
    truth, shifted = picture_of(TRUTH.turned(0.1)), picture_of(TRUTH.turned(0.1 + 4 * np.pi / 512))
    assert pixel_metrics.junction_f(truth, shifted) == 1
    assert pixel_metrics.wireframe_f(truth, shifted) == pytest.approx(2 / 3)
    assert pixel_metrics.plane_f(truth, shifted) == 1


def test_a_false_wall_costs_precision():
    row = score(TRUTH, room([(-2, -2), (-2, 2), (1, 2), (2, 2), (2, -2)]))
    assert (row.iou_3d, row.corner_count_error, row.corner_error) == (100, 1, None)
    # 8 of 10 points, 10 of 15 lines (of 12), and 6 of 7 planes.
    assert (row.junction, row.wireframe, row.plane) == pytest.approx((16 / 18, 20 / 27, 12 / 13))


def test_walls_that_straddle_the_true_ones_match_no_plane():
    assert score(TRUTH, TRUTH.turned(np.pi / 4)).plane == pytest.approx(2 / 6)


def test_hidden_floor_counts_only_against_the_full_truth():
    row = score(NOOK, room([(-1, -1), (-1, 4), (2, 4), (1, 2), (1, -1)]))
    assert (row.iou_2d, row.visible_iou_2d) == pytest.approx((100 * 11 / 16, 100), abs=0.01)
    assert (row.junction, row.wireframe, row.plane, row.delta_1) == (1, 1, 1, 1)


def test_a_traced_outline_is_scored_like_any_room():
    longitudes = column_longitudes(1024)
    row = score(TRUTH, room(plan_points(longitudes, cast_rays(TRUTH.floor_polygon, longitudes)[0])))
    assert (row.iou_3d, row.rmse, row.pixel_error) == pytest.approx((100, 0, 0), abs=0.01)
    assert row.junction == pytest.approx(2 * 4 / 1028)


def test_depth_is_undefined_for_a_camera_outside():
    beside = room(trees.BESIDE_CAMERA)
    row = score(beside, LONGER)
    assert (row.iou_2d, row.rmse, row.delta_1) == (pytest.approx(100 * 2 / 22), None, None)
    row = score(LONGER, beside)
    assert (row.iou_2d, row.rmse, row.delta_1) == (pytest.approx(100 * 2 / 22), None, 0)


def test_matching_finds_as_many_pairs_as_any_assignment(rng):
    for _ in range(40):
        allowed = rng.random((4, 5)) < 0.35
        best = max(allowed[range(4), columns].sum() for columns in permutations(range(5), 4))
        assert most_matches(allowed) == most_matches(allowed.T) == best


def counts(true, predicted, truth=TRUTH, prediction=TRUTH):
    def with_openings(room, openings):
        return replace(room, openings=tuple(Opening(*each, 0, 2) for each in openings))

    table = count_openings(with_openings(truth, true), with_openings(prediction, predicted))
    return {
        kind: (it.true, it.predicted, it.matched)
        for kind, it in table.items()
        if it.true + it.predicted
    }


def test_openings_match_by_longitude_at_half_overlap():
    door = [("door", 1, 1.5, 2.5)]
    assert counts(door, [("door", 1, 1.25, 2.75)], prediction=LONGER)["door"] == (1, 1, 1)
    assert counts(door, [("door", 1, 1.5, 2.05)])["door"] == (1, 1, 1)
    assert counts(door, [("door", 1, 1.5, 1.95)])["door"] == (1, 1, 0)
    assert counts(door, door * 2)["door"] == (1, 2, 1)
    assert counts([("window", 3, 1, 3)], [("window", 3, 1.2, 3.2)])["window"] == (1, 1, 1)
    assert counts(door, [("passage", 1, 1.5, 2.5)]) == {
        "door": (1, 0, 0),
        "passage": (0, 1, 0),
        "any_kind": (1, 1, 1),
    }
    assert counts([("door", 3, 1, 2)], [], truth=NOOK) == {}


def test_rooms_that_differ_in_the_last_bit_overlap_fully():
    first = [
        (-4.2111711305251704, 2.1144846835094837),
        (1.3106582712168784, 4.777477123239786),
        (4.089482883307481, -0.9845352716885054),
        (-1.4323465184345687, -3.647527711418807),
    ]
    second = [
        (-1.4323465184345687, -3.6475277114188076),
        (-4.2111711305251704, 2.1144846835094837),
        (1.3106582712168782, 4.777477123239785),
        (4.089482883307478, -0.9845352716885056),
    ]
    assert iou_3d(Room(first, 1, 2), Room(second, 1, 2)) == pytest.approx(1)
