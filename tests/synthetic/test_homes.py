"""A rendered home's labels, plan and photos all describe one building."""

from collections import Counter
from itertools import combinations
from math import dist

import cv2
import numpy as np
import pytest
import shapely

from panoplan.errors import SettingsError
from panoplan.geometry.frame import plan_points, row_latitudes
from panoplan.synthetic.homes import HomeSettings, build_home
from panoplan.synthetic.render.raycast import View, cast
from panoplan.synthetic.render.scene import CENTRE, HALF

WIDTH = 256
LATITUDES = row_latitudes(WIDTH // 2)[:, None]


@pytest.fixture(scope="module")
def guided():
    return [build_home(1, index, HomeSettings(shoot="guide")) for index in range(14)]


def depth_seen(home, shot):
    view = View.sphere((*shot.position, shot.elevation), WIDTH, -shot.heading)
    return cast(home.stage.solids, view)[0]


def test_nothing_shows_beyond_a_label_except_through_its_openings(guided, compare_with_label):
    checked = 0
    for home in guided:
        for shot in home.shots[::3]:
            if not {"stairs", "balcony"} & set(shot.tags):
                depth = depth_seen(home, shot)
                leaks, on_label, _ = compare_with_label(depth * np.cos(LATITUDES), shot.room)
                assert leaks <= 3 and on_label > 0.1 and depth.min() > 0.1, shot.tags
                checked += 1
    assert checked > 30


def test_each_label_is_its_room_of_the_plan_seen_from_the_photo(guided):
    for home in guided:
        truth = home.truth()
        assert len(truth.photos) == len(home.shots)
        for photo, shot in zip(truth.photos, home.shots, strict=True):
            if "on_steps" in shot.tags:
                assert photo.room is None
                continue
            seen = truth.layout_of(photo).room
            assert seen.floor_polygon == pytest.approx(shot.room.floor_polygon, abs=1e-6)
            assert seen.contains_camera


def test_rooms_stand_a_wall_apart_and_share_their_doors(guided):
    for storey in (storey for home in guided for storey in home.truth().storeys):
        rooms = {room.id: room.room for room in storey.rooms}
        for first, second in combinations(rooms.values(), 2):
            assert first.shape.distance(second.shape) > 0.075
        for number, ids in storey.connections.items():
            (here, near), (there, far) = (
                (rooms[id], next(o for o in rooms[id].openings if o.id == number)) for id in ids
            )
            gap = here.point_on_wall(near.wall, near.start) - there.point_on_wall(far.wall, far.end)
            assert np.hypot(*gap) < 0.5 and near.width == pytest.approx(far.width)
            assert near.leaf == (far.leaf and far.leaf.from_behind())


def test_an_open_leaf_stands_where_its_label_hangs_it(guided):
    checked = 0
    for home in guided:
        for built in home.truth().storeys[0].rooms:
            room, solids = built.room, home.stage.solids
            for door in room.openings:
                if (
                    door.leaf
                    and door.leaf.hinge
                    and door.leaf.opens == "in"
                    and door.id != home.truth().entrance
                ):
                    ends = [room.point_on_wall(door.wall, x) for x in (door.start, door.end)]
                    hinge = ends[door.leaf.hinge == "end"]
                    sizes = solids[:, HALF : HALF + 2] - (door.width / 2, 0.02)
                    for middle in solids[abs(sizes).max(axis=1) < 1e-4, CENTRE : CENTRE + 2]:
                        if abs(dist(middle, hinge) - door.width / 2) < 0.03:
                            checked += room.shape.contains(shapely.Point(middle))
    assert checked > 30


def test_by_the_guide_every_room_is_shot_and_each_photo_sees_an_earlier_one(guided):
    linked = []
    for home in guided:
        assert {shot.room_id for shot in home.shots} == {room.id for room in home.truth().rooms}
        assert len(home.shots) < 2.5 * len(home.truth().rooms)
        for index, shot in enumerate(home.shots):
            earlier = [each for each in home.shots[:index] if each.storey == shot.storey]
            if earlier and "on_steps" not in shot.tags:
                camera, depth = np.array(shot.position), depth_seen(home, shot)[WIDTH // 4]
                ways = np.array([each.position for each in earlier]) - camera
                turns = (np.arctan2(*ways.T) - shot.heading) / (2 * np.pi) + 0.5
                linked.append((depth[(turns % 1 * WIDTH).astype(int)] > np.hypot(*ways.T)).any())
    assert np.mean(linked) > 0.95


def test_homes_have_what_homes_have(guided):
    rooms = [room for home in guided for room in home.truth().rooms]
    types = Counter(room.type for room in rooms)
    assert {"living", "kitchen", "bedroom", "bathroom", "hall", "closet", "balcony"} <= set(types)
    fixtures = [(room, fixture) for room in rooms for fixture in room.room.fixtures]
    assert len({fixture.kind for _, fixture in fixtures}) == 6
    for room, fixture in fixtures:
        front = fixture.centre + plan_points(fixture.facing, fixture.depth / 2 - 0.05)
        assert shapely.contains_xy(room.room.shape, *front)
    assert Counter(fixture.kind for _, fixture in fixtures)["wc"] > 0.85 * types["bathroom"]


def test_storeys_stack_on_their_stairs():
    home = build_home(2, 0, HomeSettings(shoot="dense", storeys=3))
    storeys = home.truth().storeys
    stairs = [[f for f in s.rooms[0].room.fixtures if f.kind == "stairs"] for s in storeys]
    assert len(storeys) == 3 and stairs[0] == stairs[1] == stairs[2] != []
    assert storeys[1].elevation > storeys[0].rooms[0].room_height + 0.2
    for shot in home.shots:
        if "on_steps" in shot.tags:
            assert depth_seen(home, shot)[-1].max() == pytest.approx(home.camera_height, abs=0.01)


def test_a_large_shoot_has_the_photos_asked_for_and_room_for_them():
    home = build_home(0, 0, HomeSettings(photos=150))
    assert len({(shot.storey, shot.position) for shot in home.shots}) == 150
    assert home.truth().area > 220


def test_a_photo_depends_on_its_seed_index_and_name_alone():
    settings = HomeSettings(width=128, shoot="scattered", photos=3)
    first, again = build_home(3, 1, settings), build_home(3, 1, settings)
    in_order = [first.render(shot) for shot in first.shots]
    assert in_order[0].shape == (64, 128, 3) and in_order[0].dtype == np.uint8
    assert np.array_equal(again.render(again.shots[2]), in_order[2])
    assert again.render(again.shots[0], width=256).shape == (128, 256, 3)
    assert len({shot.room.camera_height for shot in first.shots}) == 3


def test_the_sample_home_is_the_documented_render(repository):
    """It also pins what a seed gives. If that must change, raise RENDERER_VERSION."""
    home = build_home(145, 0, HomeSettings(256, "guide", storeys=1, empty=0, flaws=False))
    truth = home.truth()
    assert (truth.area, truth.camera_height) == pytest.approx((39.875, 1.421), abs=1e-3)
    names, folder = {room.id: room.name for room in truth.rooms}, repository / "examples" / "home"
    assert {path.stem for path in folder.glob("*.jpg")} == set(names.values())
    for shot in home.shots:
        sample = cv2.imread(str(folder / f"{names[shot.room_id]}.jpg"))[..., ::-1]
        pair = sample, home.render(shot)
        small = (cv2.resize(image, (64, 32), interpolation=cv2.INTER_AREA) for image in pair)
        assert sample.shape == (1024, 2048, 3) and cv2.absdiff(*small).mean() < 5


@pytest.mark.parametrize(
    "settings",
    [{"width": 100}, {"shoot": "all"}, {"storeys": 4}, {"photos": 0}, {"photos": 601},
     {"photos": 9, "shoot": "guide"}, {"empty": 2}],
)  # fmt: skip
def test_impossible_settings_are_refused(settings):
    with pytest.raises(SettingsError) as refusal:
        HomeSettings(**settings)
    assert refusal.value.code == "bad_synth_setting"
