"""Labels tell the truth about the scenes, and a seed always gives the same room."""

from collections import Counter

import cv2
import numpy as np
import pytest
import shapely

from panoplan.errors import SettingsError
from panoplan.geometry.frame import (
    column_longitudes,
    plan_longitude,
    row_latitudes,
    wrap_angle,
)
from panoplan.geometry.polygon import cast_rays, edge_vectors
from panoplan.synthetic.dice import Dice
from panoplan.synthetic.generate import SynthSettings, build_scene, render_room
from panoplan.synthetic.render.raycast import View, cast

WIDTH = 256
LONGITUDES, LATITUDES = column_longitudes(WIDTH), row_latitudes(WIDTH // 2)[:, None]


def scenes(count, **settings):
    return [build_scene(Dice(f"test {i}"), SynthSettings(**settings)) for i in range(count)]


def flat_distances(scene, interior, yaw=0.0):
    """How far away, in plan, each pixel's surface is."""
    depth, _ = cast(np.array(scene.solids, np.float32), View.sphere(interior.camera, WIDTH, yaw))
    return depth * np.cos(LATITUDES)


@pytest.fixture(scope="module")
def usual():
    return scenes(300)


def test_nothing_shows_beyond_the_label_except_through_its_openings(usual, compare_with_label):
    through = 0
    for index, (scene, interior) in enumerate(usual[:80]):
        if "sloped_ceiling" in interior.tags:
            continue
        room = interior.room.turned(index)
        seen = flat_distances(scene, interior, yaw=index)
        leaks, on_label, beyond = compare_with_label(seen, room)
        assert leaks <= 3 and on_label > 0.15, index
        through += beyond
    assert through > 10_000


def test_the_mix_of_rooms(usual):
    shares = Counter(tag for _, interior in usual for tag in interior.tags)
    expected = {"box": 0.4, "square": 0.35, "slanted": 0.25, "empty": 0.1, "hall": 0.08}
    for tag, share in (expected | {"two_level_ceiling": 0.1}).items():
        assert shares[tag] / len(usual) == pytest.approx(share, abs=0.06), tag
    for tag in ("sloped_ceiling", "stairs", "camera_in_doorway", "corridor", "closet"):
        assert 0 < shares[tag] < 0.08 * len(usual), tag
    assert shares["primary"] + shares["secondary"] == len(usual)
    assert sum(not all(w.seen for w in interior.room.walls) for _, interior in usual) > 30


def test_sizes_are_true_to_life(usual):
    doors = []
    for _, interior in usual:
        room = interior.room
        assert 1.1 <= room.camera_height <= 1.75
        assert 2.25 <= room.room_height <= 4.5
        assert room.contains_camera
        gap = room.shape.exterior.distance(shapely.Point(0, 0))
        assert gap < 0.2 if "camera_in_doorway" in interior.tags else gap >= 0.4
        doors += [each.height for each in room.openings if each.kind == "door"]
    assert min(doors) >= 1.98
    assert np.mean(np.array(doors) > 2.13) == pytest.approx(0.1, abs=0.05)


def test_furniture_hides_much_of_the_floor_line_but_never_the_camera(usual):
    hidden = []
    for scene, interior in usual[:100]:
        seen, room = flat_distances(scene, interior), interior.room
        if "camera_in_doorway" not in interior.tags:
            assert (seen / np.cos(LATITUDES)).min() > 0.15
        if "empty" not in interior.tags:
            distance, _ = cast_rays(room.floor_polygon, LONGITUDES)
            rows = (room.boundary_latitudes(LONGITUDES)[1] < LATITUDES).sum(axis=0) - 1
            hidden.append(np.mean(seen[rows, np.arange(WIDTH)] < distance - 0.07))
    assert 0.55 < np.median(hidden) < 0.8


@pytest.mark.parametrize(
    ("shape", "corners"),
    [("box", 4), *(("square", n) for n in (6, 8, 12)), *(("slanted", n) for n in (4, 5, 7, 10))],
)
def test_shape_and_corner_count_can_be_chosen(shape, corners):
    weights = {"box": 0, "square": 0, "slanted": 0, shape: 1}
    for _, interior in scenes(6, corners=corners, empty=1, **weights):
        room = interior.room
        bearings = plan_longitude(edge_vectors(room.floor_polygon)) - room.direction
        skew = np.degrees(abs(wrap_angle(bearings, np.pi / 2))).max()
        assert len(room.floor_polygon) == corners
        assert {shape, "empty"} <= set(interior.tags)
        assert skew > 10 if shape == "slanted" else skew < 1e-6


def test_a_camera_on_a_table_is_low():
    assert all(0.8 <= each.room.camera_height <= 1.1 for _, each in scenes(10, on_table=1))


def test_outdoor_scenes_are_flagged_and_open_to_the_sky():
    for scene, interior in scenes(8, outdoors=1):
        assert interior.tags == ("not_a_room",)
        assert (flat_distances(scene, interior)[10:40] > 100).mean() > 0.2


def test_balconies_are_rooms_with_a_door_and_one_wall():
    for _, interior in scenes(3, balconies=1):
        assert interior.type == "balcony" and len(interior.room.open_walls) == 3
        assert any(each.leaf for each in interior.room.openings)


def test_rooms_are_labelled_with_their_types_leaves_and_fixtures(usual):
    bathrooms = [interior.room for _, interior in usual if interior.type == "bathroom"]
    with_wc = [any(each.kind == "wc" for each in room.fixtures) for room in bathrooms]
    assert np.mean(with_wc) > 0.8
    leaves = {each.leaf for _, interior in usual for each in interior.room.openings}
    assert len(leaves) == 8  # None, sliding, two doubles and four singles.


def test_a_room_depends_on_its_seed_and_index_alone():
    small = SynthSettings(width=128)
    first, other, again = (render_room(7, index, small) for index in (1, 2, 1))
    assert first.image.shape == (64, 128, 3) and first.image.dtype == np.uint8
    assert np.array_equal(first.image, again.image)
    assert other.room.area != first.room.area != render_room(8, 1, small).room.area
    larger = render_room(7, 1, SynthSettings(width=200, flaws=False))
    assert np.array_equal(larger.room.floor_polygon, first.room.floor_polygon)


@pytest.mark.parametrize(
    ("index", "area", "quarters"),
    [
        (0, 6.3337, [178, 175, 161, 185, 181, 168, 187, 185, 170, 184, 180, 167]),
        (1, 84.9918, [144, 144, 135, 135, 134, 127, 141, 141, 128, 139, 129, 106]),
        (2, 23.3230, [138, 137, 142, 152, 153, 164, 146, 146, 156, 152, 153, 160]),
    ],
)
def test_seeds_still_give_the_rooms_that_the_shipped_weights_learned(index, area, quarters):
    """If this must change, raise RENDERER_VERSION and train the weights again."""
    rendered = render_room(0, index, SynthSettings(width=256))
    colours = cv2.resize(rendered.image, (4, 1), interpolation=cv2.INTER_AREA)
    assert rendered.room.area == pytest.approx(area, abs=1e-4)
    assert colours.ravel().tolist() == pytest.approx(quarters, abs=2)


@pytest.mark.parametrize(
    "settings",
    [
        {"width": 1001}, {"width": 64}, {"width": 4096, "supersample": 2}, {"supersample": 0},
        {"empty": 10}, {"outdoors": float("nan")}, {"box": -1}, {"slanted": float("nan")},
        {"square": float("inf")}, {"box": 0, "square": 0, "slanted": 0}, {"corners": 3},
        {"corners": 13}, {"corners": 5, "slanted": 0},
    ],
)  # fmt: skip
def test_impossible_settings_are_refused(settings):
    with pytest.raises(SettingsError) as refusal:
        SynthSettings(**settings)
    assert refusal.value.code == "bad_synth_setting"
