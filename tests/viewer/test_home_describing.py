"""What the page is told about a home."""

import json
from dataclasses import replace

import numpy as np
import pytest

from panoplan.viewer.home_describing import focus, home_preview, home_scene


@pytest.mark.parametrize(
    ("asked", "found"),
    [
        ((None, None), (1, "hall")),
        ((None, "bedroom"), (4, "bedroom")),
        ((2, "hall"), (2, "kitchen")),
        ((3, "kitchen"), (3, None)),
        ((99, "kitchen"), (2, "kitchen")),
        ((99, "gone"), (1, "hall")),
    ],
)
def test_the_focus_is_always_a_room_and_one_of_its_own_photos(small_home, asked, found):
    room, photo = focus(small_home, *asked)
    assert (room.id, photo and photo.name) == found


def test_a_room_is_described_in_its_storey_s_frame(small_home):
    scene = json.loads(json.dumps(home_scene(small_home, 2, None, "metric"), allow_nan=False))
    home = scene["home"]
    assert scene["viewpoint"]["position"] == [3.5, 2, 0]
    assert scene["corners"][0]["at"] == [2.12, 0] and all(c["visible"] for c in scene["corners"])
    assert {"Hall", "Kitchen", "Balcony"} <= {label["text"] for label in scene["plan"]["labels"]}
    assert [(room["id"], room["lift"]) for room in scene["model"]["rooms"]][-2:] == [
        (3, 0),
        (4, 2.9),
    ]
    assert (home["neighbours"], home["spots_in_sight"]) == ([1, 3], ["hall"])
    # Through the door, the photo shows only the hall's near end.
    beyond = np.reshape(home["beyond"], (-1, 2))
    assert len(beyond) and (beyond.min(axis=1) < 1e-3).all() and (beyond[:, 1] < 0.6).all()
    (suggestion,) = home["parts"][2]["suggestions"]
    assert (suggestion["text"], suggestion["degrees"]) == ("1. By Hall: possible", 90)


@pytest.mark.parametrize("room", [3, 5])
def test_a_room_with_no_photo_and_a_loose_one_are_described_too(small_home, room):
    scene = home_scene(small_home, room, None, "imperial")
    assert len(scene["walls"]) == 4 and (scene["viewpoint"] is None) == (room == 3)
    assert len(scene["model"]["rooms"]) == (4 if room == 3 else 1)


def test_a_preview_holds_only_what_changed(small_home):
    ground = small_home.storeys[0]
    hall, kitchen, _ = ground.rooms
    moved = replace(kitchen, room=kitchen.room.moved((0.5, 0)))
    after = replace(small_home, storeys=(replace(ground, rooms=(hall, moved)),))
    preview = home_preview(small_home, after, 1, "hall", "metric")
    assert [room["id"] for room in preview["changed"]] == [2] and preview["removed"] == [3]
    assert [room["id"] for room in preview["model"]["rooms"]] == [2]
