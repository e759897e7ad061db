from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from panoplan.errors import FitError
from panoplan.evaluation.metrics import iou_3d
from panoplan.geometry.room import Opening, Room
from panoplan.walls.cuboid import fit_cuboid
from panoplan.walls.evidence import Evidence, RowDistributions
from panoplan.walls.fitting import fit_walls
from panoplan.walls.openings import with_openings
from panoplan.walls.targets import room_evidence

PLANS = {
    "box": [(-2, 2), (3, 2), (3, -1.5), (-2, -1.5)],
    "corridor": [(-0.5, 6), (0.7, 6), (0.7, -3), (-0.5, -3)],
    "hidden corner": [(-1, 1.5), (1, 1.5), (1, 3), (4, 3), (4, -2), (-1, -2)],
    "cut corner": [(-2, 2), (1.2, 2), (3, 0.7), (3, -2), (-2, -2)],
    "trapezoid": [(-2, 2), (1.5, 2), (2.7, -2), (-2, -2)],
}
LATITUDES = np.radians(np.arange(0.35, 80, 0.7))


def distributions(latitudes, spread):
    chances = np.exp(-0.5 * ((LATITUDES[:, None] - latitudes) / spread) ** 2) + 1e-12
    return chances / chances.sum(axis=0)


@pytest.mark.parametrize("plan", PLANS)
@pytest.mark.parametrize("yaw", [0.0, 0.6, -2.5])
def test_a_room_is_recovered_from_its_own_evidence(plan, yaw):
    room = Room(PLANS[plan], 1.6, 2.7).turned(yaw)
    for truth in (room, room.mirrored()):
        fitted = fit_walls(room_evidence(truth, 288))
        assert iou_3d(truth, fitted) > 0.97
        assert sorted(w.square for w in fitted.walls) == sorted(w.square for w in truth.walls)


@pytest.mark.parametrize("fit", [fit_walls, fit_cuboid])
@pytest.mark.parametrize("yaw", [0.0, 0.6])
def test_a_floor_line_hidden_by_a_bed_defers_to_the_ceiling(fit, yaw):
    room = Room(PLANS["box"], 1.6, 2.7).turned(yaw)
    truth = room_evidence(room, 288)
    behind_bed = np.abs(truth.longitudes) < 0.6
    floor = truth.floor - np.where(behind_bed, np.radians(8), 0)
    spreads = np.radians(np.where(behind_bed, 7, 0.6))
    rows = RowDistributions(
        LATITUDES, distributions(truth.ceiling, np.radians(0.6)), distributions(-floor, spreads)
    )
    fitted = fit(Evidence(truth.ceiling, floor, rows=rows))
    assert len(fitted.walls) == 4
    assert iou_3d(room, fitted) > 0.96


def test_a_forced_box_follows_the_rows_and_leaves_out_a_nook():
    box = Room(PLANS["box"], 1.6, 2.7)
    nook = [(-2, 2), (0, 2), (0, 3.5), (1, 3.5), (1, 2), (3, 2), (3, -1.5), (-2, -1.5)]
    truth = room_evidence(Room(nook, 1.6, 2.7), 288)
    lines = (distributions(line, np.radians(0.6)) for line in (truth.ceiling, -truth.floor))
    rows = RowDistributions(LATITUDES, *lines)
    misleading = Evidence(truth.ceiling / 2, truth.floor, rows=rows, direction=0.0)
    assert iou_3d(box, fit_cuboid(misleading)) > 0.97


@given(
    st.integers(0, 2**32 - 1),
    st.sampled_from([8, 64, 240]),
    st.sampled_from([0.0, 0.02, 0.3, 3.0]),
    st.sampled_from([None, 0.0, np.nan, np.inf]),
)
def test_any_evidence_gives_a_room_round_the_camera_or_a_refusal(seed, columns, noise, poison):
    random = np.random.default_rng(seed)
    steps = random.normal(0, noise, (2, columns)) * (random.random((2, columns)) < 0.2)
    ceiling, floor = random.uniform(0.05, 1.4, (2, 1)) + steps.cumsum(axis=1)
    if poison is not None:
        floor[random.integers(columns)] = poison
    evidence = Evidence(ceiling, -floor, random.random(columns), random.normal(size=(columns, 2)))
    try:
        room = fit_walls(evidence)
    except FitError as error:
        assert error.code == "no_fit"
    else:
        assert room.contains_camera


def test_openings_land_on_their_walls_even_across_the_seam():
    openings = (
        Opening("door", 0, 0.5, 1.4, 0.0, 2.05),
        Opening("passage", 1, 1.0, 2.8, 0.0, 2.3),
        Opening("window", 2, 2.2, 3.8, 0.9, 2.1),
    )
    room = Room(PLANS["box"], 1.6, 2.7, openings)
    found = with_openings(replace(room, openings=()), room_evidence(room, 288)).openings
    assert [(each.kind, each.wall) for each in found] == [(e.kind, e.wall) for e in openings]
    for got, wanted in zip(found, openings, strict=True):
        lengths = [(each.start, each.end, each.bottom, each.top) for each in (got, wanted)]
        assert lengths[0] == pytest.approx(lengths[1], abs=0.05)
