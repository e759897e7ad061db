from dataclasses import replace

import numpy as np

from panoplan.inference.confidence import assess
from panoplan.panorama.view import view_latitudes
from panoplan.walls.evidence import FixtureEvidence, RowDistributions
from panoplan.walls.targets import room_evidence

LATITUDES = view_latitudes(176)[:88][::-1]


def seen(room, spread_degrees=0.4):
    truth = room_evidence(room, 96)
    lines = np.array([truth.ceiling, -truth.floor])[:, None]
    chances = np.exp(-0.5 * ((LATITUDES[:, None] - lines) / np.radians(spread_degrees)) ** 2)
    chances /= chances.sum(axis=1, keepdims=True)
    return replace(truth, rows=RowDistributions(LATITUDES, *chances))


def test_sharp_lines_on_the_walls_are_clear_and_blurred_ones_are_not(l_room):
    assert assess(l_room, seen(l_room))[1] > 0.95
    room, confidence, (warning,) = assess(l_room, seen(l_room, spread_degrees=8))
    assert confidence < 0.7
    assert warning.code == "low_confidence"
    assert room.doubtful_walls


def test_only_fixtures_that_may_be_wall_lower_the_confidence(l_room):
    def with_fixture(chance):
        kinds = np.zeros((7, 10, 1))
        kinds[0] = 1
        kinds[0, -1], kinds[5, -1] = 1 - chance, chance
        return assess(l_room, replace(seen(l_room), fixtures=FixtureEvidence(kinds, kinds)))[1]

    assert with_fixture(0.5) + 0.05 < with_fixture(0) == with_fixture(1)
