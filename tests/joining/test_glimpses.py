import numpy as np
import pytest

from panoplan.joining.pairs.glimpses import glimpse_features
from panoplan.joining.pairs.offsets import Offsets

HALL, ROOM = (2.5, 0.5), (2.3, 2.6)
TRUE = Offsets.level(np.array(0.0), np.array(complex(ROOM[1] - HALL[1], ROOM[0] - HALL[0])))


def evidence(first, second, pose=TRUE):
    features = glimpse_features([(first, second, pose)])
    return features["least_glimpse"][0] + features["most_glimpse"][0]


def test_an_open_door_shows_the_room_behind_it_and_no_other(make_flat):
    hall = make_flat().photo(*HALL)
    own, other = (evidence(hall, make_flat(seed).photo(*ROOM)) for seed in (0, 1))
    assert own > 10
    assert other < own / 4


def test_a_shut_door_shows_nothing_of_it(make_flat):
    flat = make_flat(shut=[0])
    assert evidence(flat.photo(*HALL), flat.photo(*ROOM)) < 4


def test_it_is_the_same_whichever_photo_comes_first(make_flat):
    hall, room = make_flat().photo(*HALL), make_flat().photo(*ROOM)
    assert evidence(room, hall, TRUE.inverse()) == pytest.approx(evidence(hall, room), rel=1e-3)
