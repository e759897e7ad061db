import subprocess
import sys

import pytest
from typer.testing import CliRunner

from panoplan.cli.main import app
from panoplan.datasets.reading import open_dataset
from panoplan.layout.home import Home


def test_synth_writes_a_dataset_and_resumes_it(tmp_path):
    options = "--width 128 --workers 1 --box 0 --square 0 --corners 5 --empty 1"
    command = ["synth", "-o", str(tmp_path), *options.split(), "--count"]
    assert CliRunner().invoke(app, [*command, "2"]).exit_code == 0
    assert "Rendered 1 of 3 rooms" in CliRunner().invoke(app, [*command, "3"]).output
    samples = open_dataset(tmp_path).samples
    assert [len(each.room.floor_polygon) for each in samples] == [5, 5, 5]
    assert all({"slanted", "empty"} <= set(each.tags) and each.image.exists() for each in samples)


def test_synth_writes_homes(tmp_path):
    options = "--homes --count 1 --width 128 --workers 1 --shoot guide --storeys 2"
    result = CliRunner().invoke(app, ["synth", "-o", str(tmp_path), *options.split()])
    assert "Rendered 1 of 1 homes" in result.output
    home = Home.load(tmp_path / "home-0-000000" / "home.json")
    assert len(home.storeys) == 2 and len(open_dataset(tmp_path).samples) == len(home.photos)


@pytest.mark.parametrize("options", ["--photos 9", "--homes --on-table 1", "--homes --shoot all"])
def test_options_that_would_do_nothing_are_refused(tmp_path, options):
    result = CliRunner().invoke(app, ["synth", "-o", str(tmp_path / "out"), *options.split()])
    assert result.exception.code == "bad_synth_setting" and not (tmp_path / "out").exists()


def test_rendering_needs_no_torch():
    code = "import sys, panoplan.synthetic.writing; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
