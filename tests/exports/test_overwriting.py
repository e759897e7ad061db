"""We replace only what we wrote and nobody has changed, or the file that was loaded."""

import json
from dataclasses import replace

import pytest
from PIL import Image

from panoplan import ExportError, Home, Layout
from panoplan.drawing.sheet_settings import SheetSettings
from panoplan.exports.options import ExportOptions
from panoplan.exports.overwriting import write_files
from panoplan.exports.updating import update_outputs


def refused(layout, path):
    before = path.read_bytes()
    with pytest.raises(ExportError, match="force=True") as caught:
        layout.save(path)
    assert path.read_bytes() == before
    return caught.value.code


@pytest.fixture
def prediction(l_room):
    return lambda: Layout(l_room, model="fast@00000000", confidence=0.9)


def test_our_own_file_is_replaced_until_someone_changes_it(prediction, tmp_path):
    path = prediction().save(tmp_path / "a.csv")
    metric = path.read_bytes()
    assert prediction().save(path, units="imperial").read_bytes() != metric
    path.write_bytes(path.read_bytes() + b"my row")
    assert refused(prediction(), path) == "would_overwrite"
    assert prediction().save(path, force=True).read_bytes() == metric


def test_a_rescaled_prediction_replaces_no_correction_other_json_or_photo(prediction, tmp_path):
    corrected = prediction().save(tmp_path / "a.json")
    Layout.load(corrected).renamed("Den").save(corrected)
    (tmp_path / "b.json").write_text('{"title": "mine"}')
    Image.new("RGB", (8, 8)).save(tmp_path / "c.depth.png")
    layout = prediction().rescaled(camera_height=1.2)
    codes = [refused(layout, tmp_path / name) for name in ("a.json", "b.json", "c.depth.png")]
    assert codes == ["would_overwrite_edits", "would_overwrite_edits", "would_overwrite_photo"]


def test_a_key_that_was_added_is_not_saved_over(prediction, tmp_path):
    path = tmp_path / "a.json"
    path.write_text(json.dumps(prediction().to_dict()))
    prediction().save(path)
    path.write_text(json.dumps(prediction().to_dict() | {"listing_id": 17}))
    assert refused(prediction(), path) == "would_overwrite_edits"
    Layout.load(path).rescaled(camera_height=1.2).save(path)
    assert json.loads(path.read_bytes())["listing_id"] == 17


def test_a_loaded_file_is_replaced_only_while_it_is_as_loaded(prediction, tmp_path):
    path = prediction().renamed("Den").save(tmp_path / "a.json")
    mine, theirs = Layout.load(path), Layout.load(path)
    for height in (1.2, 1.3):
        theirs.rescaled(camera_height=height).save(path)
    assert refused(replace(mine, checked=True), path) == "would_overwrite_edits"


def test_one_refusal_writes_nothing(tmp_path):
    (tmp_path / "a.mtl").write_text("mine")
    with pytest.raises(ExportError, match=r"a\.mtl"):
        write_files({tmp_path / "a.obj": b"mesh", tmp_path / "a.mtl": b"material"})
    assert [path.name for path in tmp_path.iterdir()] == ["a.mtl"]


def test_a_home_follows_the_same_rule(small_home, tmp_path):
    home = replace(small_home, model="fast@00000000", files_seen={})
    path = home.save(tmp_path / "home.json")
    replace(Home.load(path), name="Elm Road", edited=True).save(path)
    assert refused(home, path) == "would_overwrite_edits"
    assert home.save(tmp_path / "plan.csv").read_bytes() == home.to_bytes("csv")


def test_a_homes_storeys_follow_it_and_keep_their_sheet(small_home, tmp_path):
    Image.new("RGB", (8, 8), "red").save(logo := tmp_path / "logo.png")
    base, options = tmp_path / "out/home", ExportOptions(sheet=SheetSettings("Elm Road", logo=logo))
    first = update_outputs(small_home, base, ["svg"], options)
    assert [path.name for path in first.files] == ["home-1.svg", "home-2.svg"]
    assert not update_outputs(small_home, base, ["svg"], options).changed

    logo.unlink()
    bungalow = replace(small_home, storeys=small_home.storeys[:1])
    (plan,) = update_outputs(bungalow, base, [], ExportOptions()).files
    assert list(base.parent.glob("*.svg")) == [plan]
    assert all(part in plan.read_bytes() for part in (b"Elm Road", b"<image"))

    plan.write_text("retouched")
    files = update_outputs(small_home, base, ["svg"], ExportOptions()).files
    assert [path.name for path in files] == ["home.panoplan-1.svg", "home.panoplan-2.svg"]
    assert plan.read_text() == "retouched"
