from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from panoplan.datasets.sample import TRUE_SCALE, Dataset, Sample, Selection
from panoplan.errors import LayoutWarning, PhotoError
from panoplan.evaluation.answers import Answer
from panoplan.evaluation.report import ModelFacts
from panoplan.evaluation.run import KEPT_EXAMPLES, RunSettings, evaluate_dataset
from panoplan.evaluation.summary import rank_correlation
from panoplan.geometry.room import Room
from panoplan.layout.layout import Layout, Scale
from tests.datasets import trees

ASSUMED = Scale()
BOX = Room(np.array(trees.BOX), 1.6, 2.8)


class Given:
    facts, other_fitters, needs_photos = ModelFacts(name="given"), (), False

    def __init__(self, records):
        self.records = records

    def answer(self, sample):
        if self.records[sample.name] is None:
            raise PhotoError("blank", "it is blank")
        return Answer(self.records[sample.name])


def evaluate(pairs, non_rooms=(), **settings):
    samples = tuple(
        replace(sample, name=str(i)) for i, (sample, _) in enumerate([*pairs, *non_rooms])
    )
    records = {str(i): record for i, (_, record) in enumerate([*pairs, *non_rooms])}
    dataset = Dataset(
        Path("set"), "panoplan", Selection(), samples[: len(pairs)], non_rooms=samples[len(pairs) :]
    )
    return evaluate_dataset(dataset, Given(records), RunSettings(**settings))


def label(room=BOX, *tags, scale=ASSUMED, **fields):
    return Sample("", Layout(room, scale, tags=tags), **fields)


def shrunk(room, share):
    """A room whose IoUs with this one, which must be star-shaped, are `share`."""
    return replace(room, floor_polygon=room.floor_polygon * share**0.5, openings=())


def test_the_group_average_is_unweighted(l_room):
    pairs = [
        (label(BOX, "primary", "closet", "empty"), Layout(shrunk(BOX, 0.9))),
        (label(BOX, "primary", "empty"), Layout(shrunk(BOX, 0.8))),
        (label(BOX, "secondary", "open_door_3"), Layout(shrunk(BOX, 0.7))),
        (label(l_room, "secondary"), Layout(shrunk(l_room, 0.4))),
    ]
    report = evaluate(pairs).report
    found = {
        division: {name: round(it.iou_3d, 6) for name, it in groups.items()}
        for division, groups in report.groups.items()
    }
    assert report.overall.iou_3d == pytest.approx(70)
    assert found["corners"] == {"4": 80, "6": 40, "average": 60}
    assert found["room_type"] == {"cuboid": 80, "manhattan_l": 40, "average": 60}
    assert found["pose"] == {"primary": 85, "secondary": 55, "average": 70}
    assert found["tags"] == {"closet": 90, "empty": 85}
    assert (report.openings, report.scale, report.confidence) == (None, None, None)


def test_openings_of_a_room_with_no_answer_are_missed(l_room):
    door_only = Layout(replace(l_room, openings=l_room.openings[:1]))
    truth = label(l_room, openings_labelled=True)
    openings = evaluate([(truth, door_only), (truth, None)]).report.openings
    overall = openings["overall"]
    assert (overall.precision, overall.recall, overall.f1) == (1, 0.25, 0.4)
    assert [openings[kind].f1 for kind in ("door", "window", "passage")] == [2 / 3, 0, None]


def test_scale_is_judged_only_where_it_is_true_and_was_estimated():
    def pair(true, found, scale=TRUE_SCALE, source="estimated"):
        estimate = Scale(source, "doors", (0.95 * found, 1.05 * found))
        answer = Layout(BOX.at_camera_height(found), estimate)
        return label(BOX.at_camera_height(true), scale=scale), answer

    pairs = [pair(1.25, 1.275), pair(1.6, 1.44), pair(1.0, 1.03)]
    pairs += [pair(1.6, 1.0, scale=Scale()), pair(1.6, 1.0, source="measured")]
    scale = evaluate(pairs).report.scale
    assert (scale.rooms, scale.median_error, scale.flat_median_error) == pytest.approx((3, 3, 28))
    assert scale.interval_coverage == pytest.approx(200 / 3)


def test_confidence_against_iou():
    given = {0.9: 0.8, 0.8: 0.9, 0.7: 0.7, 0.5: 0.7}
    pairs = [(label(), Layout(shrunk(BOX, iou), confidence=it)) for iou, it in given.items()]
    found = evaluate(pairs).report.confidence
    # Ranks 4, 3, 2, 1 against 3, 4, 1.5, 1.5.
    assert found.rank_correlation == pytest.approx(3.5 / np.sqrt(5 * 4.5))
    assert (found.mean_gap, found.mean_absolute_gap) == pytest.approx((5, 10))
    assert rank_correlation(np.ones(3), np.arange(3)) is None


def test_warnings_are_counted_with_and_without_their_tag():
    def warned(*codes):
        return Layout(BOX, warnings=tuple(LayoutWarning(code, "") for code in codes))

    stairs, park = label(BOX, "stairs"), label(BOX, "not_a_room")
    pairs = [
        (stairs, warned("stairs")),
        (stairs, warned()),
        (label(), warned("stairs", "not_a_room")),
    ]
    report = evaluate(pairs, [(park, warned("not_a_room")), (park, None), (park, warned())]).report
    found = {code: tuple(dict(it).values()) for code, it in report.warnings.items()}
    assert found == {"stairs": (2, 1, 4, 1), "not_a_room": (3, 2, 3, 1)}
    assert (report.overall.rooms, len(report.dataset.dropped)) == (3, 3)


def test_only_the_ends_of_a_long_run_are_kept_in_order(rng):
    shares = rng.permutation(np.arange(50, 90))
    pairs = [(label(), Layout(shrunk(BOX, share / 100))) for share in shares]
    evaluation = evaluate(pairs, threads=3, limit=35)
    assert [round(row.iou_3d) for row in evaluation.report.rooms] == shares[:35].tolist()
    ranked = sorted(shares[:35])
    assert [round(it.row.iou_3d) for it in evaluation.worst] == ranked[:KEPT_EXAMPLES]
    assert [round(it.row.iou_3d) for it in evaluation.best] == ranked[::-1][:KEPT_EXAMPLES]
