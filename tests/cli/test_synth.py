from typer.testing import CliRunner

from panoplan.cli.main import app
from panoplan.datasets.reading import open_dataset


def test_synth_writes_a_dataset_and_resumes_it(tmp_path):
    options = "--width 128 --workers 1 --box 0 --square 0 --corners 5 --empty 1"
    command = ["synth", "-o", str(tmp_path), *options.split(), "--count"]
    assert CliRunner().invoke(app, [*command, "2"]).exit_code == 0
    assert "Rendered 1 of 3 rooms" in CliRunner().invoke(app, [*command, "3"]).output
    samples = open_dataset(tmp_path).samples
    assert [len(each.room.floor_polygon) for each in samples] == [5, 5, 5]
    assert all({"slanted", "empty"} <= set(each.tags) and each.image.exists() for each in samples)
