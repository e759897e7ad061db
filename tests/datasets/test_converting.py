import json

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from panoplan.cli.main import app
from panoplan.datasets.reading import open_dataset
from tests.datasets import trees


def convert(*arguments):
    return CliRunner().invoke(app, ["convert", *map(str, arguments)])


def test_there_and_back(tmp_path):
    trees.label_cor(tmp_path / "in/test", "a", trees.WALK, 2048)
    trees.label_cor(tmp_path / "in/test", "no photo.v2", trees.WALK, None)
    assert convert(tmp_path / "in", "-o", tmp_path / "ours").exit_code == 0
    document = json.loads((tmp_path / "ours/test/a.json").read_text(encoding="utf-8"))
    assert document["photo"]["path"] == "../../in/test/img/a.png"
    assert document["corner_pixels"][3]["floor"] == pytest.approx([1426.5, 830.5], abs=0.01)

    assert convert(tmp_path / "ours", "-o", tmp_path / "back", "--to", "label_cor").exit_code == 0
    for name in ("a", "no photo.v2"):
        lines = np.loadtxt(tmp_path / f"back/test/label_cor/{name}.txt")
        assert lines[1::2] == pytest.approx(np.array(trees.WALK)[:, ::2], abs=0.01)
    with Image.open(tmp_path / "back/test/img/a.png") as image:
        assert image.size == (1024, 512)
    heights = [it.room.room_height for it in open_dataset(tmp_path / "back", "test").samples]
    assert heights == pytest.approx([3.098, 3.098], abs=1e-3)


def test_zind_keeps_its_facts_and_names_its_bad_label(tmp_path):
    result = convert(trees.zind_tree(tmp_path / "zind"), "-o", tmp_path / "out")
    assert result.exit_code == 1
    assert "skipped 0001/floor_01_partial_room_01_pano_6: the walls cross" in result.stderr
    assert "7 converted" in result.stdout and "1 dropped, 1 skipped" in result.stdout
    samples = {each.name: each for each in open_dataset(tmp_path / "out").samples}
    sample = samples["0001/floor_01_partial_room_01_pano_2"]
    assert (sample.layout.name, sample.tags[0], sample.has_true_scale) == (
        "kitchen",
        "secondary",
        True,
    )
    assert sample.room.floor_polygon == pytest.approx(np.array(trees.L_SHAPE))


def test_nothing_else_is_overwritten_unasked(tmp_path):
    trees.label_cor(tmp_path / "in", "a", trees.WALK, None)
    arguments = tmp_path / "in", "-o", tmp_path / "out"
    assert [convert(*arguments).exit_code for _ in range(2)] == [0, 0]
    target = tmp_path / "out/a.json"
    first = target.read_bytes()
    target.write_bytes(corrected := first.replace(b'"edited": false', b'"edited": true'))
    result = convert(*arguments)
    assert (result.exit_code, "--force" in result.stderr, target.read_bytes()) == (
        1,
        True,
        corrected,
    )
    assert (convert(*arguments, "--force").exit_code, target.read_bytes()) == (0, first)


def test_names_that_differ_only_in_case_get_a_file_each(tmp_path):
    paths = {1: "panos/Pano.jpg", 2: "panos/pano.jpg"}
    records = {n: trees.zind_record(n, trees.BOX, image_path=path) for n, path in paths.items()}
    convert(trees.zind_home(tmp_path, "000", records, photos=False), "-o", tmp_path / "out")
    assert sorted(it.name for it in tmp_path.glob("out/*.json")) == ["Pano.json", "pano~2.json"]
