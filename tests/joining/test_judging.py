from dataclasses import replace

import numpy as np
import pytest

from panoplan.joining.judging import judge_pair
from panoplan.joining.pairs.offsets import Offsets
from panoplan.joining.pairs.scoring import Pair, score_pair
from panoplan.joining.verifier import Judge, as_records, shipped_verifier

WALLS = {"least_wall_on_wall": np.array([0.5])}


def judge_climb(first, second, rise, odds, **changes):
    """A pose that thirty keypoints agree with, and that the network gives `odds`."""
    given = {
        "keypoints": 30,
        "keypoints_lead": 20,
        "keypoint_share": 0.6,
        "distance": 0.5,
    } | changes
    features = as_records({name: np.array([value]) for name, value in given.items()} | WALLS)
    offsets = Offsets.from_rows(np.array([[0, 0, 0.3, rise, 1]]))
    judge = Judge(np.array(["keypoints"]), np.zeros((1, 1)), np.zeros(1), np.ones(1), odds)
    poses, chances = judge_pair(first, second, Pair(offsets, features, np.empty((0, 2))), judge)
    return poses[0], chances[0]


@pytest.fixture(scope="module")
def photo(make_flat):
    return make_flat().photo(1, 2)


def test_keypoints_vouch_for_a_climb_on_the_stairs(photo):
    pose, chance = judge_climb(photo, replace(photo, stairs=0.9), 0.2, odds=-4)
    assert chance > 0.95
    assert pose.rise > 0.4
    assert pose.rise / abs(pose.shift) == pytest.approx(0.2 / 0.3)


def test_nobody_climbs_far_without_stairs(photo):
    assert judge_climb(photo, photo, -1.7, odds=4)[1] == 0


def test_a_nearer_ceiling_makes_a_climb_a_taller_tripod(make_flat, photo):
    pose, chance = judge_climb(photo, make_flat().photo(1, 2, height=1.2), 0.2, odds=4)
    assert (pose.scale, pose.step) == pytest.approx((1.2, 0))
    assert chance > 0.95


def test_rooms_that_agree_on_walls_but_few_keypoints_are_not_one(photo):
    assert judge_climb(photo, photo, 0, odds=2.5)[1] > 0.9
    assert judge_climb(photo, photo, 0, odds=2.5, keypoint_share=0.15)[1] < 0.5


def test_keypoints_vouch_for_a_photo_that_takes_the_floor_above_for_its_own(photo):
    features = {"keypoints": 50, "keypoints_lead": 40, "keypoint_share": 0.6, "distance": 0.5}
    records = as_records({name: np.array([value]) for name, value in features.items()} | WALLS)
    pair = Pair(Offsets.from_rows(np.array([[0, 0, 0.5, -0.5, 0.5]])), records, np.empty((0, 2)))
    judge = Judge(np.array(["keypoints"]), np.zeros((1, 1)), np.zeros(1), np.ones(1), -4)
    assert judge_pair(photo, replace(photo, stairs=0.9), pair, judge)[1] > 0.99
    assert judge_pair(photo, photo, pair, judge)[1] < 0.05


def test_a_patterned_wall_does_not_put_two_photos_on_one_spot(make_flat, photo):
    elsewhere = replace(photo, miniature=make_flat().photo(2.5, 3.5).miniature)
    pair, judge = score_pair(photo, elsewhere), shipped_verifier().pairs
    assert len(judge_pair(photo, photo, pair, judge)[1]) == 1
    assert len(judge_pair(photo, elsewhere, pair, judge)[1]) > 1


def test_a_flight_is_not_joined_to_its_twin_on_the_next_storey(photo):
    noise = np.random.default_rng(0).normal(0, 0.45 * photo.miniature.std(), photo.miniature.shape)
    twin = replace(photo, miniature=(photo.miniature + noise).clip(0, 255).astype(np.uint8))
    pair, judge = score_pair(photo, twin), shipped_verifier().pairs

    def chance(other, stairs):
        both = (replace(one, stairs=stairs) for one in (photo, other))
        return judge_pair(*both, pair, judge)[1].max()

    assert chance(twin, stairs=1.0) == 0
    assert min(chance(twin, stairs=0.0), chance(photo, stairs=1.0)) > 0.99
