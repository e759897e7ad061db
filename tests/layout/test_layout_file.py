import json
from dataclasses import fields, replace
from pathlib import Path

import jsonschema
import numpy as np
import pytest

from panoplan.errors import LayoutError, LayoutWarning
from panoplan.geometry.room import Opening, Room
from panoplan.layout.layout import Layout, PhotoReference, Scale
from panoplan.layout.layout_file import (
    from_document,
    layout_bytes,
    read_layout,
    to_document,
    write_layout,
)
from panoplan.layout.layout_schema import SCHEMA_PATH, json_schema
from panoplan.layout.persons_work import holds_persons_work

# Never edit this file: it stands for the layouts that users have already saved.
VERSION_1 = Path(__file__).with_name("data") / "version-1.json"
MINIMAL = {
    "format_version": 1,
    "floor_polygon": [[-1, -1], [-1, 2], [3, 2], [3, -1]],
    "camera_height": 1.5,
    "room_height": 3,
}


def test_a_version_1_file_opens():
    record = read_layout(VERSION_1)
    room = record.room
    assert (room.area, room.camera_height, room.room_height) == (17, 1.5, 2.6)
    assert room.openings[1] == Opening("window", 5, 1.0, 2.5, 0.9, 2.1)
    assert (room.open_walls, room.doubtful_walls) == ({4}, {1})
    assert record.scale == Scale("estimated", "doors", (1.42, 1.6))
    assert record.taped_walls == {0}
    assert record.photo.path == VERSION_1.resolve().parents[1] / "photos" / "küche.jpg"
    assert (record.frame.height, record.frame.top, record.frame.levelling[2, 1]) == (
        1500,
        200,
        0.28,
    )
    assert (record.name, record.confidence, record.tags) == ("Küche", 0.83, ("empty",))
    assert (record.edited, record.checked, record.warnings[0].code) == (False, True, "stairs")


def test_everything_survives_a_round_trip_to_another_folder(tmp_path):
    record = read_layout(VERSION_1)
    photo = PhotoReference(tmp_path.resolve() / "in" / "a b.jpg", "b" * 64)
    record = record.rescaled(wall=0, length=4 / 3)
    record = replace(record, room=record.room.turned(0.3), photo=photo, other_keys={"listing": 7})
    path = tmp_path / "out" / "deeper" / "a.json"
    write_layout(record, path)
    assert json.loads(path.read_bytes())["photo"]["path"] == "../../in/a b.jpg"
    again = read_layout(path)
    for field in fields(Layout):
        ours, theirs = getattr(record, field.name), getattr(again, field.name)
        if field.name in ("room", "frame"):
            for part in fields(ours):
                assert np.array_equal(getattr(ours, part.name), getattr(theirs, part.name))
        elif field.name != "files_seen":
            assert ours == theirs


def test_the_published_schema_is_current_and_fits_what_is_written(record):
    schema = json.loads(SCHEMA_PATH.read_bytes())
    assert schema == json_schema(), "run: python -m panoplan.layout.layout_schema"
    written = json.loads(layout_bytes(record))
    assert set(written) == set(schema["properties"])
    for document in (written, MINIMAL, json.loads(VERSION_1.read_bytes())):
        jsonschema.validate(document, schema)


def test_corner_pixels_match_a_worked_example():
    room = Room(np.array([[3.0078125, 0.8097623], [3, -2], [-2, -2], [-2, 1]]), 1.6, 2.9809624)
    first = to_document(Layout(room))["corner_pixels"][0]
    assert first["ceiling"] == pytest.approx([724.64, 187.49], abs=0.01)
    assert first["floor"] == pytest.approx([724.64, 332.83], abs=0.01)


def test_a_minimal_file_opens_in_either_winding_and_closed():
    corners = MINIMAL["floor_polygon"]
    for polygon in (corners, [corners[0], *corners[:0:-1]], [*corners, corners[0]]):
        record = from_document(MINIMAL | {"floor_polygon": polygon})
        assert record.room.floor_polygon.tolist() == corners
        assert record.scale == Scale("measured", "typed")


def test_walls_and_openings_keep_their_place_in_a_counter_clockwise_file():
    record = from_document(
        MINIMAL
        | {
            "floor_polygon": [[-1, -1], [3, -1], [3, 2], [-1, 2]],
            "walls": [{"measured": True}, {"open": True}, {}, {}],
            "openings": [{"kind": "door", "wall": 0, "span": [0.5, 1.5], "bottom": 0, "top": 2}],
        }
    )
    room, (door,) = record.room, record.room.openings
    ends = [room.point_on_wall(door.wall, at).tolist() for at in (door.start, door.end)]
    assert ends == [[0.5, -1], [-0.5, -1]]
    assert [(wall.start, wall.end) for wall in room.walls if wall.open] == [((3, 2), (3, -1))]
    assert record.taped_walls == {door.wall}


@pytest.mark.parametrize(
    ("change", "code", "cause"),
    [
        ({"format_version": 2}, "newer_format", "upgrade"),
        ({"camera_height": "1,5"}, "bad_layout", "camera_height"),
        ({"camera_height": True}, "bad_layout", "camera_height"),
        ({"room_height": 1e999}, "bad_layout", "finite"),
        ({"room_height": 1}, "bad_heights", "ceiling"),
        ({"floor_polygon": [[0, 0], [1, 1], [1, 0], [0, 1]]}, "walls_cross", "cross"),
        ({"floor_polygon": [[0, 0], [1], [1, 0]]}, "bad_layout", r"floor_polygon\[1\]"),
        ({"floor_polygon": [[0, 0]] * 3000}, "bad_layout", "at most"),
        ({"walls": [{"open": True}]}, "bad_layout", "4 corners"),
        ({"levelling": [[-1, 0, 0], [0, 1, 0], [0, 0, 1]]}, "bad_layout", "rotation"),
        ({"photo": {"width": 60_000, "height": 30_000}}, "bad_layout", "pixels"),
        ({"photo": {"path": 3}}, "bad_layout", "photo.path"),
        ({"camera_height_interval": [2, 1]}, "bad_layout", "interval"),
    ],
)
def test_a_bad_document_is_refused_with_its_cause(change, code, cause):
    with pytest.raises(LayoutError, match=cause) as caught:
        from_document(MINIMAL | change)
    assert caught.value.code == code


@pytest.mark.parametrize(
    "change",
    [
        {"confidence": float("nan")},
        {"name": "x" * 201},
        {"warnings": (LayoutWarning("long", "x" * 2001),)},
    ],
)
def test_what_could_not_be_read_back_is_not_written(record, change):
    with pytest.raises(LayoutError):
        layout_bytes(replace(record, **change))


def test_a_photo_whose_name_is_not_unicode_is_found_again(record, tmp_path):
    photo = PhotoReference(tmp_path.resolve() / "k\udcfcche.jpg")
    write_layout(replace(record, photo=photo), tmp_path / "a.json")
    assert read_layout(tmp_path / "a.json").photo == photo


def test_which_files_hold_a_persons_work(record, tmp_path):
    path = tmp_path / "a.json"
    assert not holds_persons_work(path)
    written = to_document(replace(record, name=None))
    wider = [[x * 1.01, y * 1.01] for x, y in written["floor_polygon"]]
    cases = [
        ({}, False),
        ({"edited": True}, True),
        ({"checked": True}, True),
        ({"model": None}, True),
        ({"format_version": 2}, True),
        ({"tags": ["sold"]}, True),
        ({"listing_id": 7}, True),
        # Changed in a text editor, with the flag left alone.
        ({"floor_polygon": wider}, True),
        ({"openings": []}, True),
        ({"name": "Hall"}, True),
    ]
    for change, expected in cases:
        path.write_text(json.dumps(written | change), encoding="utf-16")
        assert holds_persons_work(path) == expected, change
