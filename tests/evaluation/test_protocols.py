from dataclasses import replace
from typing import ClassVar

import numpy as np
import pytest

from panoplan.errors import SettingsError
from panoplan.evaluation.job import Job
from panoplan.evaluation.protocols import PROTOCOLS
from panoplan.evaluation.report_tables import protocol_tables
from panoplan.geometry.frame import PhotoFrame
from panoplan.geometry.room import Room
from panoplan.inference import predictor
from panoplan.inference.model_spec import ModelSpec
from panoplan.layout.layout import Layout
from panoplan.walls.evidence import Evidence
from panoplan.walls.fitters import resolve_fitter
from panoplan.walls.targets import room_evidence
from tests.datasets import trees

BOX = Room(np.array(trees.BOX), 1.6, 2.8)


class SeesABox:
    """Stands for a model whose evidence, for any photo, is exactly `BOX`'s."""

    levelled: ClassVar[set[bool]] = set()
    spec, model_id = ModelSpec("box", 1024, 512, parameters=7, budget="none"), "box@0"
    evidence: Evidence = room_evidence(BOX, 1024)

    def __init__(self, model, threads):
        assert threads == 1

    def analyse(self, source, level):
        self.levelled.add(level)
        return predictor.Analysis(self.evidence, 0.0, None, PhotoFrame.whole())

    def fit(self, analysis, fitter):
        return resolve_fitter(fitter)(analysis.evidence)

    def predict(self, analysis, fitter):
        return Layout(self.fit(analysis, fitter))


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("datasets")
    trees.zind_tree(root / "zind")
    shapes = [trees.BOX, trees.BOX, trees.L_SHAPE, trees.SLANTED]
    for index, shape in enumerate(shapes):
        for scene in (0, 3250):
            trees.structured3d_room(root / "structured3d", scene, index, trees.walk_of(shape))
    for index, split in enumerate(["test", "test", "valid", "train"]):
        trees.label_cor(root / "corners" / split, f"pano_{index}", trees.walk_of(shapes[index]))
    return root


ZIND_DROPPED = {"camera_outside": 1, "no_layout": 1, "no_photo": 1}
SIMPLE_DROPPED = {"not_simple": 1, "camera_outside": 2, "no_layout": 1, "no_photo": 1}
# Folder, kept, published, dropped by cause, and the table's rows.
EXPECTED = {
    "ibarle-table1": ("zind", 4, "not stated", ZIND_DROPPED, ["4", "5", "6", "average"]),
    "ibarle-table2": (
        "zind",
        4,
        "not stated",
        ZIND_DROPPED,
        ["cuboid", "manhattan_l", "non_manhattan", "average"],
    ),
    "ibarle-table3": ("zind", 4, "not stated", ZIND_DROPPED, ["primary", "secondary", "average"]),
    "ibarle-table4": ("zind", 4, "not stated", ZIND_DROPPED, ["overall"]),
    "ibarle-table5": ("zind", 2, "3,170", SIMPLE_DROPPED, ["overall"]),
    "ricoh-table1-atlanta": ("corners", 3, "not stated", {}, ["overall"]),
    "ricoh-table1-real": ("corners", 4, "52", {}, ["overall"]),
    "ricoh-table2": (
        "structured3d",
        3,
        "75",
        {"not_drawn": 1},
        ["manhattan", "non_manhattan", "overall"],
    ),
    "ricoh-table3": ("corners", 2, "166", {}, ["overall", "overall, cuboid"]),
}


@pytest.mark.parametrize("name", PROTOCOLS)
def test_each_protocol_fixes_its_rooms_alignment_fitting_and_groups(root, name, monkeypatch):
    monkeypatch.setattr(predictor, "Predictor", SeesABox)
    SeesABox.levelled.clear()
    folder, kept, published, dropped, rows = EXPECTED[name]
    report = Job(root / folder, protocol=name, threads=1).run().report
    ricoh = name.startswith("ricoh")
    assert SeesABox.levelled == {ricoh}
    assert report.model.fitters[0] == ("adaptive" if ricoh else "raw")
    assert max(row.iou_3d for row in report.rooms) > 99
    assert (report.overall.junction is not None) == ricoh == ("raw" in report.fitters)
    counts, scores = protocol_tables(report)
    assert counts.rows[0] == ["kept", str(kept), published]
    causes = {row[0][9:]: int(row[1]) for row in counts.rows if row[0].startswith("dropped: ")}
    assert causes == dropped
    assert [row[0] for row in scores.rows] == [*rows, "published"]
    assert {len(row) for row in scores.rows} == {len(scores.header)}


def test_zind_simples_published_groups_add_up():
    protocol = PROTOCOLS["ibarle-table5"]
    assert sum(protocol.published_groups.values()) == protocol.published_rooms


def test_a_protocol_refuses_other_rooms(root):
    job = Job(root / "corners", protocol="ibarle-table1")
    with pytest.raises(SettingsError, match="needs a zind dataset"):
        job.run()
    with pytest.raises(SettingsError, match="fixes the rooms"):
        replace(job, split="train")
    with pytest.raises(SettingsError, match="no protocol"):
        replace(job, protocol="table1").run()
