from dataclasses import replace

import numpy as np
import pytest

from panoplan.errors import SettingsError
from panoplan.geometry.frame import wrap_angle
from panoplan.joining import gathering, links
from panoplan.joining.place import MAX_PHOTOS, place
from panoplan.joining.placing import Placing
from panoplan.layout.layout import ROOM_TYPES

QUARTER = np.pi / 2
STANDS = [
    (2.5, 0.5, 0),
    (3.7, 0.6, QUARTER),
    (5.1, 0.4, 0),
    (2.0, 2.3, 2 * QUARTER),
    (0.9, 3.0, QUARTER),
    (5.5, 2.4, 3 * QUARTER),
    (3.7, 2.2, 0),
]


@pytest.fixture(scope="module")
def photos(make_flat):
    flat = make_flat()
    return [flat.photo(*stand) for stand in STANDS]


@pytest.fixture(scope="module")
def cache():
    """Shared, so that each pair is scored once for all these tests."""
    return {}


def misses(part, stands, yaw=0.3):
    """How far each photo is from its stand, once the first is put on its own."""
    first = part.poses[0]
    turn = np.exp(1j * (stands[0][2] - yaw - first.heading))
    found = {
        index: (complex(*pose.position[::-1]) - complex(*first.position[::-1])) * turn
        for index, pose in part.poses.items()
    }
    origin = complex(stands[0][1], stands[0][0])
    return [abs(origin + found[index] - complex(y, x)) for index, (x, y, *_) in enumerate(stands)]


def test_a_flat_comes_out_at_its_true_size(photos, cache):
    placing = place(photos, cache=cache)
    (storey,) = placing.storeys
    assert not placing.loose
    assert max(misses(storey, STANDS)) < 0.03
    turns = [storey.poses[index].heading - stand[2] for index, stand in enumerate(STANDS)]
    assert np.abs(wrap_angle(np.subtract(turns, turns[0]))).max() < 0.01
    assert abs(wrap_angle(turns[0] + 0.3, QUARTER)) < 0.01, "the axes follow the walls"


def test_order_and_threads_change_nothing(photos, cache):
    forwards = place(photos, cache=cache).storeys[0].poses
    backwards = place(photos[::-1], threads=2).storeys[0].poses
    assert forwards == {len(photos) - 1 - index: pose for index, pose in backwards.items()}


def test_a_new_photo_costs_only_its_own_pairs(photos, monkeypatch):
    stored, scored, reports = {}, [], []
    place(photos[:3], cache=stored)
    score_pair = links.score_pair
    monkeypatch.setattr(links, "score_pair", lambda *pair: scored.append(0) or score_pair(*pair))
    again = place(photos[:4], progress=lambda *report: reports.append(report), cache=stored)
    assert len(scored) == 3
    assert reports[-1] == (6, 6)
    assert again == place(photos[:4])


def test_many_photos_join_without_scoring_every_pair(photos, cache, monkeypatch):
    monkeypatch.setattr(gathering, "PAIRS_PER_PHOTO", 2)
    monkeypatch.setattr(gathering, "_FIRST_PARTNERS", 1)
    stored = {}
    placing = place(photos, cache=stored)
    assert len(stored) < 21
    assert max(misses(placing.storeys[0], STANDS)) < 0.05


@pytest.mark.parametrize("height", [0.5, 1.25])
def test_a_moved_tripod_is_allowed_for(make_flat, photos, cache, height):
    stand = (1.4, 1.9, 0, height)
    (storey,) = place([*photos, make_flat().photo(*stand)], cache=cache).storeys
    pose = storey.poses[len(photos)]
    assert pose.camera_height == pytest.approx(height, abs=0.03)
    assert (pose.floor_level, pose.on_steps) == (pytest.approx(0, abs=0.03), False)
    assert max(misses(storey, [*STANDS, stand])) < 0.04


def test_a_photo_that_faces_no_wall_is_placed(make_flat, photos, cache):
    stand = (1.4, 1.9, 0.5)
    (storey,) = place([*photos, make_flat().photo(*stand)], cache=cache).storeys
    turn = storey.poses[len(photos)].heading - storey.poses[0].heading
    assert abs(wrap_angle(turn - 0.5)) < 0.01
    assert max(misses(storey, [*STANDS, stand])) < 0.04


def test_a_repeat_points_to_the_surer_photo(make_flat, photos, cache):
    again = make_flat().photo(2.0, 2.3, QUARTER, confidence=0.6)
    (storey,) = place([*photos, again, photos[4]], cache=cache).storeys
    repeated = {index: pose.repeat_of for index, pose in storey.poses.items()}
    assert {index: of for index, of in repeated.items() if of is not None} == {7: 3, 8: 4}


def test_two_homes_with_one_plan_stay_apart(make_flat, photos, cache):
    other = make_flat(seed=1)
    strangers = [other.photo(*STANDS[index]) for index in (0, 1, 3)]
    placing = place([*photos, *strangers], cache=cache)
    assert [list(part.poses) for part in placing.storeys] == [list(range(7))]
    assert [list(loose.part.poses) for loose in placing.loose] == [[7, 8, 9]]


@pytest.mark.parametrize("kitchens", [1, 2])
def test_a_shut_door_is_no_evidence_where_there_are_two_kitchens(make_flat, kitchens):
    kitchen = np.array([kind == "kitchen" for kind in ROOM_TYPES], float)
    flat, other = make_flat(shut=[1]), make_flat(seed=1)
    photos = [flat.photo(*stand, types=kitchen * (stand == STANDS[3])) for stand in STANDS]
    photos += [other.photo(*stand, types=kitchen * (kitchens - 1)) for stand in STANDS[3:5]]
    assert (6 in place(photos).storeys[0].poses) == (kitchens == 1)


def test_a_room_behind_a_shut_door_fills_the_only_gap(make_flat):
    flat = make_flat(shut=[1])
    (storey,) = place([flat.photo(*stand) for stand in STANDS]).storeys
    assert len(storey.poses) == len(STANDS)
    assert max(misses(storey, STANDS)) < 0.05


def test_a_room_that_fits_two_doors_stays_loose_with_both(make_flat):
    flat = make_flat(shut=[0, 1])
    photos = [flat.photo(*STANDS[index]) for index in (0, 1, 2, 6)]
    (loose,) = place(photos).loose
    assert list(loose.part.poses) == [3]
    assert loose.remedy == "open_door"
    chances = [suggestion.chance for suggestion in loose.suggestions]
    assert len(chances) >= 2
    assert chances == sorted(chances, reverse=True)
    assert sum(chances) < 1


def test_gardens_are_left_out_and_one_photo_is_a_home(make_flat, photos):
    garden = make_flat(seed=2).photo(1, 2, outdoors=0.9)
    placing = place([garden, photos[0]])
    assert (placing.outdoors, list(placing.storeys[0].poses)) == ((0,), [1])
    assert place([garden]) == Placing((), (), (0,))
    assert place([]) == Placing(())


def test_photos_with_no_keypoints_are_still_placed(photos):
    none = {name: getattr(photos[0], name)[:0] for name in ("rays", "descriptors", "kinds")}
    placing = place([replace(photo, **none) for photo in photos[3:5]])
    parts = [*placing.storeys, *(loose.part for loose in placing.loose)]
    assert sorted(index for part in parts for index in part.poses) == [0, 1]


def test_too_many_photos_are_refused_at_once(photos):
    with pytest.raises(SettingsError, match="501 photos"):
        place(photos[:1] * (MAX_PHOTOS + 1))
