import numpy as np
import pytest

from panoplan.errors import DatasetError, FitError, SettingsError
from panoplan.evaluation.job import Job
from panoplan.evaluation.metrics import iou_3d
from panoplan.geometry.frame import wrap_angle
from panoplan.inference.predictor import Predictor
from panoplan.layout.layout import Layout
from panoplan.layout.layout_file import write_layout
from panoplan.walls.fitters import FITTERS


@pytest.fixture
def rooms(tmp_path, make_photo, l_room):
    make_photo(tmp_path / "a.jpg", width=1024)
    write_layout(Layout(l_room), tmp_path / "a.json")
    return tmp_path


def never_fits(evidence):
    raise FitError("no_fit", "nothing fits")


def test_a_model_scores_as_its_predictions_do(rooms, make_model, l_room, monkeypatch):
    monkeypatch.setitem(FITTERS, "never", "tests.evaluation.test_model_answers:never_fits")
    for name in ("absent", "empty"):
        write_layout(Layout(l_room), rooms / f"{name}.json")
    (rooms / "empty.jpg").touch()
    report = Job(rooms, model=make_model(), fitters=("polygon", "never")).run().report
    expected = 100 * iou_3d(l_room, Predictor(make_model(), 1).predict(rooms / "a.jpg").room)
    row, refused = report.rooms
    assert (row.iou_3d, report.overall.iou_3d) == pytest.approx((expected, expected / 2))
    assert row.fitters["raw"].iou_3d == pytest.approx(expected, abs=2)
    assert (row.fallback_fits, row.fitters["never"].fallback_fits) == (0, 100)
    assert (refused.error.code, refused.fitters["raw"].iou_3d) == ("empty_file", 0)
    assert [(it.name, it.code) for it in report.dataset.dropped] == [("absent", "no_photo")]


def test_a_posed_photos_answer_comes_back_to_the_labels_frame(rooms, make_model):
    """The toy model's room follows the photo's walls, so it must still do so after any pose."""

    def placed(**options):
        return Job(rooms, model=make_model(), threads=1, **options).run().worst[0].placed

    plain = placed()
    for seed in range(3):
        posed = placed(tilt_degrees=12, seed=seed)
        turn = wrap_angle(posed.room.direction - plain.room.direction, np.pi / 2)
        assert (np.degrees(turn), posed.tilt_degrees) == pytest.approx((0, 0), abs=1)


def test_a_run_that_can_not_work_stops_before_it_starts(rooms, make_model):
    for options in ({"fitters": ("magic",)}, {"tilt_degrees": float("nan")}, {"limit": 0}):
        with pytest.raises(SettingsError):
            Job(rooms, model=make_model(), **options).run()
    (rooms / "a.jpg").unlink()
    with pytest.raises(DatasetError, match="only --predictions"):
        Job(rooms, model=make_model()).run()
