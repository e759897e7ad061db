"""The overlay, the depth map and the markers, which all lie on the photo's own pixels."""

import io
import json
import subprocess
from dataclasses import replace

import numpy as np
import pytest
import shapely
from PIL import Image

from panoplan.exports.exporters import export_bytes
from panoplan.exports.options import ExportOptions
from panoplan.exports.outlines import LINE_COLOURS, opening_corners, wall_corners
from panoplan.geometry.frame import PhotoFrame

OPTIONS = ExportOptions()


def picture(record, format):
    return np.asarray(Image.open(io.BytesIO(export_bytes(record, format, OPTIONS)))).astype(int)


def test_overlay_draws_on_the_edges_and_nowhere_else(record, photographed, frame):
    record = photographed(record, frame)
    room, drawn = record.room, picture(record, "png")
    photo = np.asarray(Image.open(record.photo.path))
    assert drawn.shape == photo.shape
    edges = [("wall", wall_corners(room, wall)[2:]) for wall in range(6)]
    edges += [(each.kind, opening_corners(room, each)[:2]) for each in room.openings]
    for kind, (start, end) in edges:
        points = start + np.array([[0.3], [0.45], [0.6]]) * (end - start)
        for x, y in frame.to_pixels(points).round().astype(int):
            if 2 < y < frame.height - 16:  # Above the caption.
                near = drawn[y - 1 : y + 2].take(range(x - 1, x + 2), axis=1, mode="wrap")
                assert np.abs(near - LINE_COLOURS[kind]).max(axis=-1).min() < 60
    changed = np.abs(drawn - photo).max(axis=-1)[20:-16] > 3  # Between the name and the caption.
    assert changed.mean() < 0.1
    # A line that went the wrong way round at the seam would fill a row.
    assert changed.mean(axis=1).max() < 0.6
    assert changed[:, 0].any()
    assert changed[:, -1].any()


def test_overlay_of_a_large_photo_is_2048_wide(record, photographed):
    record = photographed(record, PhotoFrame(2560, 320, 1280, 480))
    drawn = picture(record, "png")
    assert drawn.shape == (256, 2048, 3)
    assert drawn[128, 1024] == pytest.approx([128, 228, 128], abs=2)


def test_depth_puts_every_pixel_on_the_rooms_surface(record, frame):
    record = replace(record, frame=frame)
    data = export_bytes(record, "depth.png", OPTIONS)
    assert Image.open(io.BytesIO(data)).mode == "I;16"
    depth = picture(record, "depth.png")
    assert depth.shape == (frame.height, frame.width)
    rows, columns = np.mgrid[: frame.height : 7, : frame.width : 7]
    points = frame.to_directions(columns, rows) * depth[rows, columns, None] / 1000
    plan, z = shapely.points(points[..., :2]), points[..., 2]
    assert shapely.distance(record.room.shape, plan).max() < 0.002
    assert -1.501 < z.min() < z.max() < 1.101
    to_surface = [shapely.distance(record.room.shape.exterior, plan), z + 1.5, 1.1 - z]
    assert np.abs(to_surface).min(axis=0).max() < 0.002


def test_depth_is_unknown_through_a_passage(record, awkward_room):
    record = replace(record, room=awkward_room, frame=PhotoFrame.whole(512, 256))
    depth = picture(record, "depth.png")
    through, above = record.frame.to_pixels([[-0.4, -2, 0], [-0.4, -2, 0.9]]).round().astype(int)
    assert depth[through[1], through[0]] == 0
    assert depth[above[1], above[0]] == pytest.approx(2229, abs=10)


def test_markers_are_a_module_that_outlines_each_wall(record, frame):
    record = replace(record, frame=frame)
    source = export_bytes(record, "markers.js", OPTIONS)
    program = (
        source.replace(b"export default", b"const markers =")
        + b"console.log(JSON.stringify(markers))"
    )
    run = subprocess.run(
        ["node", "--input-type=module"], input=program, capture_output=True, check=True
    )
    markers = {marker["id"]: marker for marker in json.loads(run.stdout)}
    assert len(markers) == 6 + 6 + 2
    corners = frame.to_pixels(record.room.corners_3d()) + 0.5
    for wall in range(6):
        outline = markers[f"wall-{wall + 1}"]["polylinePixels"]
        assert outline[0] == outline[-1] == pytest.approx(corners[wall, 0], abs=0.01)
    assert [markers[f"length-{number}"]["html"] for number in (1, 3)] == ["4.00 m", "1.50 m"]
    assert markers["window-2"]["tooltip"].startswith("Window: 1.50 m × 1.20 m")
