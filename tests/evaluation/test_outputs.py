import json
from dataclasses import replace
from html.parser import HTMLParser
from unittest.mock import Mock

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from panoplan.cli.main import app
from panoplan.datasets.sample import Sample
from panoplan.evaluation import figure
from panoplan.evaluation.answers import Answer
from panoplan.evaluation.run import Example
from panoplan.evaluation.scoring import RoomScorer
from panoplan.layout.layout import Layout
from panoplan.layout.layout_file import write_layout
from tests.datasets import trees

MARKUP = "<script>[/bold]"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def evaluate(*arguments):
    return CliRunner().invoke(app, ["evaluate", *map(str, arguments)])


def test_every_output_of_the_command(tmp_path, l_room):
    smaller = replace(l_room, floor_polygon=l_room.floor_polygon * 0.9, openings=())
    for name, answer in [("right", l_room), ("small", smaller), ("unanswered", None)]:
        write_layout(
            Layout(l_room, tags=(MARKUP,) if answer else ()), tmp_path / f"set/{name}.json"
        )
        if answer:
            write_layout(Layout(answer, confidence=0.8), tmp_path / f"out/{name}.json")
    trees.photo(tmp_path / "set/small.jpg", 512)
    trees.write(tmp_path / "set/cut.json", "{")
    files = {
        key: tmp_path / name
        for key, name in [("--json", "r.json"), ("--html", "r.html"), ("--sheet", "s.png")]
    }
    options = [each for pair in files.items() for each in pair]
    result = evaluate(
        tmp_path / "set", "--predictions", tmp_path / "out", "--label", MARKUP, *options
    )

    assert result.exit_code == 1
    assert "skipped cut: not valid JSON" in result.stderr and "unanswered" in result.stderr
    assert "60.33" in result.stdout and f"{MARKUP} on set" in result.stdout
    text = files["--json"].read_text(encoding="utf-8")
    overall = json.loads(text)["overall"]
    assert (overall["iou_2d"], overall["iou_3d"]) == pytest.approx((181 / 3, 181 / 3))
    assert overall["corner_count_error"] == 0 and tmp_path.name not in text
    page = Page(files["--html"].read_text(encoding="utf-8"))
    assert "script" not in page.tags and MARKUP in page.text and "60.33" in page.text
    assert [link[:23] for link in page.links] == ["data:image/jpeg;base64,"] * 3
    with Image.open(files["--sheet"]) as sheet:
        assert sheet.height > 3 * figure.FIGURE_SIZE[1]


def test_the_figure_draws_each_room_where_the_photo_has_it(l_room):
    sample = Sample("a", Layout(l_room))
    far = replace(l_room, floor_polygon=l_room.floor_polygon * 2, openings=())
    drawn = figure.draw_example(Example(sample, *RoomScorer(sample).answered(Answer(Layout(far)))))
    top = (drawn.height - 384) // 2
    ahead = np.asarray(drawn, int)[top + 192 : top + 384, drawn.width - drawn.height - 384]
    for colour, distance in [(figure.TRUTH, 2.5), (figure.PREDICTION, 5)]:
        row = np.flatnonzero(np.abs(ahead - colour).sum(axis=1) < 100).mean() + 0.5
        assert row == pytest.approx(np.arctan(1.5 / distance) / np.pi * 384, abs=2)


def test_an_output_never_lands_on_a_label_or_a_photo(tmp_path, l_room):
    write_layout(Layout(l_room), tmp_path / "a.json")
    trees.photo(tmp_path / "a.jpg", 64)
    calls = [("--json", "a.json"), ("--sheet", "a.jpg"), ("--sheet", "a.pdf"), ("--html", "")]
    results = [
        evaluate(tmp_path, "--predictions", tmp_path, key, tmp_path / name) for key, name in calls
    ]
    codes = [result.exception.code for result in results]
    assert codes == ["would_overwrite", "would_overwrite", "bad_option", "write_failed"]
    again = tmp_path, "--predictions", tmp_path, "--json", tmp_path / "report.json"
    assert [evaluate(*again).exit_code for _ in range(2)] == [0, 0]


def test_a_pipe_that_is_not_unicode_takes_the_tables(tmp_path, l_room):
    write_layout(Layout(l_room), tmp_path / "a.json")
    arguments = ["evaluate", str(tmp_path), "--predictions", str(tmp_path), "--label", "客厅"]
    result = CliRunner(charset="cp1252").invoke(app, arguments)
    assert (result.exit_code, "100.00" in result.stdout) == (0, True)


def test_the_scores_outlive_a_closed_pipe_or_a_failed_write(tmp_path, l_room, monkeypatch):
    write_layout(Layout(l_room), tmp_path / "a.json")
    arguments = tmp_path, "--predictions", tmp_path, "--json"
    result = evaluate(*arguments, tmp_path / "a.json/report.json")
    assert (result.exception.code, "100.00" in result.stdout) == ("write_failed", True)
    monkeypatch.setattr("panoplan.cli.evaluate_report.print_table", Mock(side_effect=OSError))
    evaluate(*arguments, tmp_path / "report.json")
    assert json.loads((tmp_path / "report.json").read_bytes())["overall"]["iou_3d"] == 100
