import json
from dataclasses import replace

import numpy as np
import pytest

from panoplan import ExportError, Layout
from panoplan.layout.layout import PhotoReference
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
    assert len(list(tmp_path.iterdir())) == 3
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
