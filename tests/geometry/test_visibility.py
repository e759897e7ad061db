import numpy as np
import pytest
import shapely

from panoplan.geometry.frame import column_longitudes, plan_points
from panoplan.geometry.polygon import cast_rays, clockwise_area
from panoplan.geometry.visibility import nearest_walls, visible_polygon

NOOK = np.array([(-1, -1), (-1, 4), (4, 4), (4, 2), (1, 2), (1, -1)], float)


def test_a_corner_cuts_off_the_floor_behind_it():
    expected = [(-1, -1), (-1, 4), (2, 4), (1, 2), (1, -1)]
    assert visible_polygon(NOOK) == pytest.approx(np.array(expected), abs=1e-4)


def test_a_visible_outline_is_its_own_visible_part():
    outline = np.array([(-1, -1), (-1, 4), (2, 4), (1, 2), (1, -1)], float)
    assert visible_polygon(outline) == pytest.approx(outline, abs=1e-4)


def test_the_visible_area_is_that_of_a_fan_of_rays(rng):
    longitudes = column_longitudes(4096)
    for _ in range(20):
        lows, highs = -rng.integers(-3, 6, (4, 2)), rng.integers(1, 6, (4, 2))
        boxes = shapely.box(*(lows - 0.5).T, *(lows + highs).T)
        parts = shapely.get_parts(shapely.union_all([shapely.box(-1, -1, 1, 1), *boxes]))
        room = next(part for part in parts if shapely.contains_xy(part, 0, 0))
        polygon = np.array(shapely.geometry.polygon.orient(room, -1).exterior.coords[:-1])
        fan = (cast_rays(polygon, longitudes)[0] ** 2).mean() * np.pi
        assert clockwise_area(visible_polygon(polygon)) == pytest.approx(fan, rel=5e-3)


def test_the_shortcut_for_outlines_agrees_with_casting_rays(rng):
    outline = plan_points(np.roll(column_longitudes(100), 17), rng.uniform(1, 5, 100))
    longitudes = rng.uniform(-np.pi, np.pi, 300)
    found, expected = nearest_walls(outline, longitudes), cast_rays(outline, longitudes)
    assert found[0] == pytest.approx(expected[0])
    assert (found[1] == expected[1]).all()
