import json

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from panoplan import PanoplanError, SettingsError
from panoplan.benchmark import measuring, running
from panoplan.benchmark.measuring import Bench, Row, run_command, warm_seconds
from panoplan.benchmark.running import Results, run_benchmark
from panoplan.benchmark.sections import SECTIONS, choose_sections
from panoplan.cli.main import app


@pytest.fixture(autouse=True)
def yardstick_of_a_tenth(monkeypatch):
    for module in (measuring, running):
        monkeypatch.setattr(module, "yardstick_seconds", lambda: 0.1)
    monkeypatch.setattr(Bench, "horizonnet", 0.5)


def test_seconds_become_yardsticks_and_a_multiple_of_horizonnet(tmp_path):
    row = Bench(tmp_path, []).row("photo", 0.25, 3.0, to_layout=True)
    assert (row.value, row.times_horizonnet, row.met) == (2.5, 2, True)
    assert Bench(tmp_path, []).row("photo", 0.31, 3.0).met is False


def test_the_first_call_is_left_out_of_a_warm_time(monkeypatch):
    monkeypatch.setattr(measuring, "timed", lambda call: call)
    assert warm_seconds([100, 3, 1, 2]) == 2


def test_inputs_have_their_size_and_differ(tmp_path):
    first, second = (Image.open(Bench(tmp_path, []).photo(2304, each)) for each in (0, 1))
    assert first.size == second.size == (2304, 1152)
    assert np.abs(np.asarray(first, int) - second).mean() > 10


def test_a_command_is_watched_and_its_failure_is_no_result():
    assert 5 < run_command("--help", watch_memory=True).peak_megabytes < 200
    with pytest.raises(PanoplanError, match="not a section"):
        run_command("benchmark", "--only", "nothing")


def test_sections_are_chosen_by_name():
    assert choose_sections(["Ray, photo"]) == [SECTIONS["photo"], SECTIONS["ray"]]
    assert choose_sections(["all"]) == list(SECTIONS.values())
    assert SECTIONS["long"] not in choose_sections([])
    with pytest.raises(SettingsError):
        choose_sections(["fotos"])


def test_tables_show_misses_gaps_and_a_busy_machine():
    rows = [Row("slow", 3.456, limit=3, seconds=0.3456), Row("viewer", None, note="no browser")]
    text = Results("A machine", ["fast@1"], 0.1, 0.2, {"Title": rows}).to_markdown()
    assert "| slow | 3.46 yardsticks | 346 ms | ≤ 3, missed |" in text
    assert "not measured: no browser" in text
    assert "busy" in text


def test_the_command_measures_a_training_run(make_model, tmp_path):
    files = ["--json", tmp_path / "speed.json", "--markdown", tmp_path / "speed.md"]
    arguments = ["benchmark", "--only", "photo", "--model", make_model(), *files]
    assert CliRunner().invoke(app, list(map(str, arguments))).exit_code == 0
    results = json.loads((tmp_path / "speed.json").read_bytes())
    _, small, large = results["sections"][SECTIONS["photo"].title]
    assert small["measure"] == f"{make_model().name}: 2048×1024 JPEG to layout, warm"
    assert large["value"] == pytest.approx(large["seconds"] / 0.1)
    assert str(make_model().parent) not in (tmp_path / "speed.md").read_text(encoding="utf-8")


def test_a_section_that_cannot_run_says_why(make_model, monkeypatch):
    def refuse(bench):
        yield Row("first", 1.0)
        raise PanoplanError("command_failed", "it broke")

    monkeypatch.setattr(running, "resolve_name", lambda _: refuse)
    (rows,) = run_benchmark(choose_sections(["start"]), [str(make_model())]).sections.values()
    assert [(row.value, row.note) for row in rows] == [(1.0, None), (None, "it broke")]
