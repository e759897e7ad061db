import numpy as np
import pytest

from panoplan.datasets.groups import groups_of
from panoplan.datasets.sample import Sample
from panoplan.geometry.room import Room
from panoplan.layout.layout import Layout
from tests.datasets import trees


def leaning(degrees):
    return [(-2, -2), (-2 + 4 * np.tan(np.radians(degrees)), 2), (2, 2), (2, -2)]


STEPS = [(-1, -1), (-1, 4), (1, 4), (1, 3), (2, 3), (2, 2), (3, 2), (3, 1), (4, 1), (4, -1)]


@pytest.mark.parametrize(
    ("polygon", "corners", "kind"),
    [
        (trees.BOX, "4", "cuboid"),
        (leaning(9.5), "4", "cuboid"),
        (leaning(10.5), "4", "non_manhattan"),
        ([*trees.BOX, (0, -2)], "5", "manhattan_g"),
        (trees.SLANTED, "5", "non_manhattan"),
        (trees.L_SHAPE, "6", "manhattan_l"),
        (STEPS, "10+", "manhattan_g"),
    ],
)
def test_ibarles_classes_hold_at_any_yaw(polygon, corners, kind):
    room = Room(np.array(polygon), 1.6, 2.8).turned(0.4)
    groups = groups_of(Sample("a", Layout(room, tags=("closet", "secondary"))))
    assert (groups["corners"], groups["room_type"], groups["pose"]) == (corners, kind, "secondary")
