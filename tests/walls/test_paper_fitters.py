"""Ricoh's post-processing, its two variants and the forced cuboid."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from scipy.ndimage import gaussian_filter1d

from panoplan.errors import FitError
from panoplan.evaluation.metrics import iou_3d
from panoplan.geometry.frame import plan_longitude, turn_plan, wrap_angle
from panoplan.geometry.polygon import as_clockwise, edge_vectors
from panoplan.geometry.room import Room
from panoplan.walls.adaptive import fit_adaptive, fit_manhattan, is_manhattan
from panoplan.walls.cuboid import fit_cuboid
from panoplan.walls.evidence import Evidence
from panoplan.walls.segments import corner_peaks, vote
from panoplan.walls.simplify import fit_polygon
from panoplan.walls.targets import room_evidence

BOX = Room([[-2, 3], [1.5, 3], [1.5, -1], [-2, -1]], 1.6, 2.9)
# The wall from (1, 1) to (1, 4) has its back to the camera.
HIDDEN = Room([[-2, 1], [1, 1], [1, 4], [4, 4], [4, -2], [-2, -2]], 1.6, 2.7)
CUT = Room([[-2, 3], [0.5, 3], [2.5, 1.5], [2.5, -2], [-2, -2]], 1.6, 3.1)
MISSING = [(), ("normal",), ("normal", "corner")]
FITTERS = [fit_adaptive, fit_manhattan, fit_polygon, fit_cuboid]


def seen(room, missing=(), columns=1024):
    return replace(room_evidence(room, columns), **dict.fromkeys(missing))


def skews(room):
    angles = plan_longitude(edge_vectors(room.floor_polygon)) - room.direction
    return np.degrees(np.abs(wrap_angle(angles, np.pi / 2)))


def assert_same(found, true, metres=0.02):
    gaps = np.linalg.norm(found.floor_polygon[:, None] - true.floor_polygon, axis=-1)
    assert len(found.floor_polygon) == len(true.floor_polygon)
    assert gaps.min(axis=0).max() < metres
    assert found.room_height == pytest.approx(true.room_height)


def test_the_papers_own_example_angles():
    assert all(is_manhattan(np.radians(each)) for each in (6, 0, 267, 273, 264, 181, 92))
    assert not any(is_manhattan(np.radians(each)) for each in (323, 216))


def test_the_vote_ignores_outliers_and_needs_a_quorum():
    assert vote(np.array([1.0, 1.03, 1.09, 2.0, 5.0])) == pytest.approx((1.04, 0.6))
    assert vote(np.array([1.0, 1.5, 2.0, 4.0, 5.0])) == (2.0, 0.0)


def test_peaks_wrap_and_are_thresholded():
    probability = np.zeros(1024)
    probability[[1020, 5, 300, 301, 315, 600]] = 0.9, 0.8, 0.5, 0.5, 0.6, 0.04
    assert corner_peaks(probability).tolist() == [1020, 315, 300]


@pytest.mark.parametrize("missing", MISSING)
@pytest.mark.parametrize("room", [BOX, HIDDEN, HIDDEN.mirrored(), CUT])
def test_adaptive_recovers_square_hidden_and_slanted_walls_at_any_yaw(room, missing):
    for yaw in (0.0, 0.5, 2.2):
        assert_same(fit_adaptive(seen(room.turned(yaw), missing)), room.turned(yaw), 0.05)


def random_square_room(rng):
    """A box, often long and thin, with up to three smaller ones added or cut out."""
    while True:
        low, high = np.exp(rng.uniform(np.log(0.4), np.log(9), (2, 2)))
        shape = shapely.box(*-low, *high)
        for _ in range(rng.integers(4)):
            centre, half = rng.uniform(-low, high), np.exp(rng.uniform(-1.9, 1.1, 2))
            part = shapely.box(*centre - half, *centre + half)
            shape = shape | part if rng.random() < 0.5 else shape - part
        is_simple = shape.geom_type == "Polygon" and not shape.interiors
        if is_simple and shape.contains(shapely.Point(0, 0).buffer(0.3)):
            corners = as_clockwise(shape.simplify(1e-9).exterior.coords[:-1])
            return Room(corners, 1.6, rng.uniform(2.2, 3.5)).turned(rng.uniform(-np.pi, np.pi))


@pytest.mark.parametrize("columns", [256, 1024])
def test_from_perfect_lines_alone_any_square_room_comes_out_square(rng, columns):
    for _ in range(150):
        room = random_square_room(rng)
        fitted = fit_adaptive(seen(room, ("normal", "corner"), columns))
        assert skews(fitted).max() < 0.1
        assert len(room.walls) > 4 or len(fitted.walls) == 4


def test_waves_and_rounded_corners_in_a_networks_line_are_no_walls():
    clean = seen(BOX, ("normal", "corner"), 288)
    waves = 1 + 0.02 * np.sin(9 * clean.longitudes)
    ceiling, floor = (
        gaussian_filter1d(line, 2, mode="wrap") * waves for line in (clean.ceiling, clean.floor)
    )
    fitted = fit_adaptive(Evidence(ceiling, floor))
    assert len(fitted.walls) == 4
    assert iou_3d(BOX, fitted) > 0.95


def test_the_far_end_of_a_corridor_is_no_slanted_wall():
    corridor = Room([(2.1, 0.8), (2.1, -0.7), (-8.6, -0.7), (-8.6, 0.8)], 1.6, 2.7)
    assert_same(fit_adaptive(seen(corridor, ("normal", "corner"), 256)), corridor)


@pytest.mark.parametrize("missing", MISSING)
def test_manhattan_recovers_hidden_corners_but_squares_a_slanted_wall(missing):
    assert_same(fit_manhattan(seen(HIDDEN, missing)), HIDDEN, 0.05)
    squared = fit_manhattan(seen(CUT, missing))
    assert skews(squared).max() < 1e-6
    assert 0.9 < iou_3d(CUT, squared) < 0.99


def test_polygon_keeps_a_slanted_wall_but_loses_what_is_hidden():
    assert_same(fit_polygon(seen(CUT)), CUT, 0.03)
    # The ray past (1, 1) hides the triangle (1, 1), (1, 4), (4, 4): 4.5 of 27 m².
    assert fit_polygon(seen(HIDDEN)).area == pytest.approx(22.5, abs=0.15)


@pytest.mark.parametrize(("degrees", "skew"), [(9, 0), (11, 11)])
def test_ten_degrees_decide_whether_a_wall_is_squared(degrees, skew):
    rise = 3.5 * np.tan(np.radians(degrees))
    room = Room([[-2, 3], [1.5, 3 + rise], [1.5, -1], [-2, -1]], 1.6, 2.9)
    assert skews(fit_adaptive(seen(room))).max() == pytest.approx(skew, abs=0.01)


def test_the_vanishing_direction_sets_the_axes():
    evidence = replace(seen(BOX), direction=np.radians(2))
    assert np.degrees(fit_adaptive(evidence).direction) == pytest.approx(2)


def test_normals_either_side_of_zero_average_to_zero():
    evidence = seen(BOX)
    wobble = np.where(
        np.arange(1024)[:, None] % 2, *(turn_plan(evidence.normal, a) for a in (0.3, -0.3))
    )
    assert_same(fit_adaptive(replace(evidence, normal=wobble, direction=0.0)), BOX)


@pytest.mark.parametrize("fit", [fit_adaptive, fit_manhattan, fit_cuboid])
def test_a_false_peak_adds_no_corner(fit):
    evidence = seen(BOX)
    evidence.corner[500] = 0.4
    assert_same(fit(evidence), BOX)


@pytest.mark.parametrize("missing", MISSING)
def test_the_cuboid_has_four_square_walls_whatever_the_room(missing):
    assert_same(fit_cuboid(seen(BOX.turned(1.0), missing, 256)), BOX.turned(1.0))
    for room in (HIDDEN, CUT):
        assert skews(fit_cuboid(seen(room, missing))) == pytest.approx([0] * 4, abs=1e-6)


def test_no_corners_is_a_refusal():
    with pytest.raises(FitError, match="too few corners"):
        fit_adaptive(replace(seen(BOX), corner=np.zeros(1024)))


@pytest.mark.parametrize("fit", FITTERS)
def test_noise_gives_a_room_round_the_camera_or_a_refusal(fit, rng):
    rooms = []
    for trial in range(30):
        lines = rng.uniform(0, 1.5, (2, 16)).repeat(4, axis=1) + rng.normal(0, 0.02, (2, 64))
        extras = (rng.random(64) ** 9, rng.normal(size=(64, 2)))[: trial % 3]
        try:
            rooms.append(fit(Evidence(lines[0], -lines[1], *extras)))
        except FitError:
            continue
    assert len(rooms) >= 15
    assert all(room.contains_camera for room in rooms)
