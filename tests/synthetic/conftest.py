import numpy as np
import pytest

from panoplan.geometry.frame import (
    column_longitudes,
    distance_at,
    height_at,
    plan_points,
    row_latitudes,
)
from panoplan.geometry.polygon import cast_rays


def _compare_with_label(seen, room):
    """Given each pixel's distance in plan: how many lie beyond the room but in no opening, the
    share that lie on its surfaces, and how many lie beyond it."""
    longitudes, latitudes = column_longitudes(seen.shape[1]), row_latitudes(len(seen))[:, None]
    distance, wall = cast_rays(room.floor_polygon, longitudes)
    level = np.where(latitudes > 0, room.ceiling_z, -room.camera_height)
    labelled = np.minimum(distance, distance_at(latitudes, level))
    along = np.hypot(*(plan_points(longitudes, distance) - room.floor_polygon[wall]).T)
    height = height_at(latitudes, distance) + room.camera_height
    holes = np.zeros(seen.shape, bool)
    for each in room.openings:
        spanned = (wall == each.wall) & (along > each.start - 1e-3) & (along < each.end + 1e-3)
        holes |= spanned & (height > each.bottom - 1e-3) & (height < each.top + 1e-3)
    beyond = seen > labelled + 0.01
    return (beyond & ~holes).sum(), (abs(seen - labelled) < 1e-3).mean(), beyond.sum()


@pytest.fixture
def compare_with_label():
    return _compare_with_label
