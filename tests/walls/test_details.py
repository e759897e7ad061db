"""A perfect network's leaves and fixtures come back as those of the room."""

from dataclasses import replace

import numpy as np
import pytest
import shapely

from panoplan.geometry.fixtures import Fixture
from panoplan.geometry.room import Leaf, Opening, Room
from panoplan.inference.network import merge_passes
from panoplan.training.shipped.detail_objective import fixture_targets, leaf_targets
from panoplan.walls.evidence import FixtureEvidence, LeafEvidence
from panoplan.walls.fixtures import with_fixtures
from panoplan.walls.openings import with_openings
from panoplan.walls.targets import room_evidence

COLUMNS = 288
BARE = Room([(-1.5, 1.6), (2, 1.6), (2, -1.2), (-1.5, -1.2)], 1.5, 2.5)
BATHROOM = (
    Fixture("bath", (-1.12, 0.7), 1.7, 0.75, np.pi / 2),
    Fixture("wc", (0.3, 1.26), 0.4, 0.68, np.pi),
    Fixture("basin", (1.77, -0.4), 0.6, 0.45, -np.pi / 2),
    Fixture("shower", (1.55, 1.15), 0.9, 0.9, np.pi),
)
KITCHEN = (
    Fixture("kitchen_units", (0.25, 1.3), 3.5, 0.6, np.pi),
    Fixture("kitchen_units", (1.7, 0.0), 2.0, 0.6, -np.pi / 2),
)


def outputs_for(room, tags=()):
    kinds, boxes = fixture_targets(room, 22, 48)
    leaves, swings, hinge = leaf_targets(room, tags, COLUMNS).clip(0)
    return {
        "fixture_kinds": np.eye(7)[:, kinds],
        "fixture_boxes": boxes.transpose(2, 0, 1),
        "leaf_kinds": np.eye(4)[:, leaves],
        "swings": np.eye(3)[:, swings],
        "hinge": hinge,
    }


def evidence_for(room, tags=(), sureness=1.0):
    """Through both passes, so that a wrong mirroring would cancel the answer."""
    second = room.mirrored().turned(np.pi)
    seen = merge_passes(outputs_for(room, tags), outputs_for(second, tags))
    return replace(
        room_evidence(room, COLUMNS),
        fixtures=FixtureEvidence(seen["fixture_kinds"] * sureness, seen["fixture_boxes"]),
        leaves=LeafEvidence(seen["leaf_kinds"], seen["swings"], seen["hinge"]),
    )


@pytest.mark.parametrize("fixtures", [BATHROOM, KITCHEN])
@pytest.mark.parametrize("turn", [0.0, 2.0])
def test_fixtures_stand_where_they_were_seen(fixtures, turn):
    truth = replace(BARE, fixtures=fixtures).turned(turn)
    found = with_fixtures(BARE.turned(turn), evidence_for(truth)).fixtures
    assert len(found) == len(fixtures)
    for true in truth.fixtures:
        match = min(found, key=lambda other: np.hypot(*np.subtract(other.centre, true.centre)))
        shapes = [shapely.Polygon(fixture.corners) for fixture in (true, match)]
        assert match.kind == true.kind
        assert np.cos(match.facing - true.facing) > 0.99
        assert shapely.intersection(*shapes).area / shapely.union(*shapes).area > 0.75


def test_unsure_fixtures_and_those_beyond_the_walls_are_left_out():
    truth = replace(BARE, fixtures=BATHROOM)
    assert with_fixtures(BARE, evidence_for(truth, sureness=0.5)).fixtures == ()
    closet = replace(BARE, floor_polygon=BARE.floor_polygon * 0.15)
    assert with_fixtures(closet, evidence_for(truth)).fixtures == ()


@pytest.mark.parametrize(
    "leaf",
    [
        Leaf("single", "start", "in"),
        Leaf("single", "end", "out"),
        Leaf("double", None, "in"),
        Leaf("sliding"),
        None,
    ],
)
def test_a_swing_is_read_only_from_an_open_leaf(leaf):
    truth = replace(BARE, openings=(Opening("door", 1, 0.5, 1.4, 0, 2.04, leaf),))
    (opened,) = with_openings(BARE, evidence_for(truth, ("open_door_1",))).openings
    (shut,) = with_openings(BARE, evidence_for(truth)).openings
    assert opened.leaf == leaf
    assert shut.leaf == (leaf and Leaf(leaf.kind))


@pytest.mark.parametrize(("width", "top"), [(0.35, 2.04), (0.8, 0.9)])
def test_no_door_is_too_small_to_walk_through(width, top):
    truth = replace(BARE, openings=(Opening("door", 1, 0.5, 0.5 + width, 0, top),))
    assert with_openings(BARE, evidence_for(truth)).openings == ()
