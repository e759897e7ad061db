import json
from dataclasses import replace

import numpy as np
import pytest

from panoplan import ExportError, Layout, LayoutError
from panoplan.layout.layout import PhotoReference
from panoplan.layout.rescaling import with_option_heights
from panoplan.panorama.loading import load_photo


@pytest.fixture
def layout(l_room):
    return Layout(l_room, model="fast@00000000", confidence=0.8)


def test_a_layout_gives_its_measures(layout):
    assert (layout.area, layout.perimeter, layout.room_height) == (17, 18, 2.6)
    assert (layout.walls[0].length, layout.openings[0].kind) == (4, "door")
    assert layout.volume == pytest.approx(44.2)
    assert layout.corner_pixels == layout.to_dict()["corner_pixels"]
    assert repr(layout) == (
        "<Layout: 17 m², 2.6 m high, 6 walls, 2 openings, scale assumed, confidence 0.80>"
    )


def test_rescaling_gives_a_measured_copy(layout):
    measured = layout.rescaled(wall=0, length="440 cm")
    assert (measured.camera_height, layout.camera_height) == (pytest.approx(1.65), 1.5)
    assert (measured.scale_source, measured.edited) == ("measured", True)


def test_the_extension_picks_the_format(layout, tmp_path):
    for name, format in (("A.SVG", "svg"), ("a.b.depth.png", "depth.png"), ("a.json", "json")):
        saved = layout.save(tmp_path / name, units="imperial")
        assert saved.read_bytes() == layout.to_bytes(format, units="imperial")
    assert len(list(tmp_path.glob("[!.]*"))) == 3
    assert Layout.load(tmp_path / "a.json").area == 17


def test_a_photo_from_memory_textures_the_exports(l_room, tmp_path):
    photo = load_photo(np.full((256, 512, 3), 90, np.uint8), check=False)
    record = Layout(l_room, frame=photo.frame, photo=PhotoReference(None, photo.sha256))
    layout = replace(record, loaded_photo=photo).rescaled(camera_height=1.4)
    assert b"image/jpeg" in layout.to_bytes("glb")
    with pytest.raises(ExportError, match="--image"):
        Layout.load(layout.save(tmp_path / "a.json")).to_bytes("glb")


def test_a_fresh_prediction_does_not_replace_a_correction(layout, tmp_path):
    path = layout.rescaled(camera_height=1.2).save(tmp_path / "a.json")
    with pytest.raises(ExportError, match="force=True"):
        layout.save(path)
    Layout.load(path).rescaled(camera_height=1.3).save(path)
    assert json.loads(path.read_bytes())["camera_height"] == 1.3
    assert Layout.load(layout.save(path, force=True)).camera_height == 1.5


def test_a_layout_loads_from_bytes_or_a_dict_and_takes_a_name(layout):
    data = layout.renamed("  Front   room ").to_bytes("json")
    for source in (data, data.decode().encode("utf-16"), json.loads(data)):
        assert (Layout.load(source).name, Layout.load(source).area) == ("Front room", 17)
    assert Layout.load(layout.to_dict() | {"floor_polygon": layout.floor_polygon}).area == 17
    for bad in (b"", b"{", {"floor_polygon": object()}):
        with pytest.raises(LayoutError):
            Layout.load(bad)


def test_wall_area_and_skirting_leave_out_what_has_none(layout):
    assert layout.net_wall_area == pytest.approx(18 * 2.6 - 0.9 * 2.05 - 1.5 * 1.2)
    assert layout.skirting_length == pytest.approx(18 - 0.9)
    opened = replace(layout, room=replace(layout.room, open_walls=frozenset({1})))
    assert opened.skirting_length == pytest.approx(18 - 0.9 - 3)


@pytest.mark.parametrize("older", [False, True])
def test_a_file_tells_what_was_changed_in_a_text_editor(layout, older):
    written = layout.to_dict()
    if older:
        del written["part_digests"], written["changes"], written["measurements"]
    named = Layout.load(written | {"name": "Hall", "listing_id": 7})
    assert (named.edited, named.only_notes_changed, named.reshaped) == (True, True, False)
    assert layout.with_notes_of(named).to_dict()["listing_id"] == 7
    assert not Layout.load(written | {"listing_id": 7}).edited
    higher = Layout.load(written | {"room_height": 3.1})
    assert with_option_heights(higher, 1.2, None).room_height == 3.1
    wider = Layout.load(written | {"floor_polygon": layout.floor_polygon * [1.1, 1]})
    assert (wider.only_notes_changed, Layout.load(wider.to_dict()).reshaped) == (False, True)
