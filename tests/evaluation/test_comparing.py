import csv
import io

import numpy as np
import pytest
from typer.testing import CliRunner

from panoplan.cli.main import app
from panoplan.evaluation.intervals import paired_difference
from panoplan.evaluation.report import DatasetFacts, ModelFacts, Report, RoomRow, Scores
from panoplan.evaluation.summary import row_means


def save(path, scores, label="run", area=10.0, fitters=("viterbi",)):
    rows = [
        RoomRow(
            name=f"room {index}",
            groups={"corners": "4" if index < 3 else "6"},
            tags=[],
            true_area=area,
            iou_3d=score,
            fitters={"manhattan": Scores(iou_3d=score - 2)},
        )
        for index, score in enumerate(scores)
    ]
    dataset = DatasetFacts(
        name="set",
        format="panoplan",
        split=None,
        layout=None,
        subset=None,
        kept=len(rows),
        skipped=[],
        dropped=[],
        notes=[],
    )
    model = ModelFacts(name=label, parameters=81_570_348, budget="4 min", fitters=list(fitters))
    Report(label=label, overall=row_means(rows), model=model, dataset=dataset, rooms=rows).save(
        path
    )
    return str(path)


def compare(*arguments):
    return CliRunner().invoke(app, ["compare", *arguments, "--metric", "iou_3d"])


def cells(*arguments):
    lines = csv.DictReader(io.StringIO(compare(*arguments, "--format", "csv").stdout))
    return {(line["variant"], line["group"]): line for line in lines}


def test_one_run_each_gives_the_paired_t_interval(tmp_path):
    base = save(tmp_path / "a.json", [10, 50, 90, 30, 70], "base")
    other = save(tmp_path / "b.json", [11, 52, 93, 34, 75, 0], "other")
    found = cells(base, other, "--by", "corners")
    line, reach = found["other", "all"], 2.776 * np.sqrt(2.5 / 5)
    numbers = [float(line[key]) for key in ("mean", "difference", "low", "high")]
    assert numbers == pytest.approx([53, 3, 3 - reach, 3 + reach], abs=1e-3)
    assert (line["rooms"], line["parameters"], line["budget"]) == ("5", "81570348", "4 min")
    gains = [float(found["other", group]["difference"]) for group in ("4", "6", "average")]
    assert gains == [2, 4.5, 3.25]
    text = compare(base, other).stdout
    assert "| other | 4 min | 81.6 M | 53.00 | +3.00 (+1.04, +4.96) |" in text
    assert "not in every report: 1" in text


def test_seeds_are_pooled_only_when_asked_and_widen_the_interval(tmp_path):
    base = save(tmp_path / "base.json", [10, 50, 90])
    seeds = [
        save(tmp_path / f"seed{gain}.json", np.array([10, 50, 90]) + gain) for gain in (1, 2, 3)
    ]
    assert len(cells(base, *seeds)) == 4
    line = cells(base, f"new={tmp_path}/seed*.json")["new", "all"]
    numbers = [float(line[key]) for key in ("seeds", "seed_deviation", "difference", "high")]
    assert numbers == pytest.approx([3, 1, 2, 2 + 4.303 / np.sqrt(3)], abs=1e-3)


def test_rooms_without_a_value_are_not_paired():
    found = paired_difference(np.array([[1, np.nan, 5]]), np.array([[0, 9, np.nan]]), [[0, 1, 2]])
    assert (found.mean, found.low) == (1, None)


def test_each_fitter_is_a_row(tmp_path):
    found = cells(save(tmp_path / "a.json", [60, 80], fitters=("adaptive", "manhattan")))
    assert {name: line["mean"] for (name, _), line in found.items()} == {
        "run (adaptive)": "70.0",
        "run (manhattan)": "68.0",
    }


def test_names_stay_text(tmp_path):
    report = save(tmp_path / "a.json", [60, 80], "=a|b_c & <i>\\x")
    assert r"| =a\|b\_c \& \<i\>\\x |" in compare(report).stdout
    assert next(iter(cells(report)))[0].startswith("'=a")
    assert compare(report, "-o", str(tmp_path / "t.tex")).exit_code == 0
    latex = (tmp_path / "t.tex").read_text(encoding="utf-8")
    assert r"=a\textbar{}b\_c \& \textless{}i\textgreater{}\textbackslash{}x & 4 min" in latex


def test_what_can_not_be_compared_is_refused(tmp_path):
    first = save(tmp_path / "a.json", [60, 80])
    other_rooms = save(tmp_path / "b.json", [60, 80], area=12)
    other_fitter = save(tmp_path / "c.json", [60, 80], fitters=("raw",))
    (tmp_path / "d.json").write_text("[]")
    calls = [
        (first, other_rooms),
        (f"x={first}", f"x={other_fitter}"),
        (str(tmp_path / "d.json"),),
        (first, "--by", "size"),
    ]
    codes = [compare(*each).exception.code for each in calls]
    assert codes == ["not_comparable", "not_comparable", "not_a_report", "bad_option"]
