from dataclasses import replace

import pytest

from panoplan.geometry.room import Room
from panoplan.layout.clarity import describe_confidence, unclear_walls
from panoplan.layout.layout import Layout, Scale

BOX = Room([(-2, 2), (3, 2), (3, -1), (-2, -1)], 1.5, 2.6, wall_ids=(1, 7, 3, 4))


def doubting(*walls):
    return replace(BOX, doubtful_walls=frozenset(walls))


@pytest.mark.parametrize(
    ("confidence", "walls", "level"),
    [
        (0.9, (), "clear"),
        (0.9, (0,), "mostly clear"),
        (0.8, (), "mostly clear"),
        (0.6, (), "unclear"),
    ],
)
def test_confidence_is_a_word(confidence, walls, level):
    assert describe_confidence(Layout(doubting(*walls), confidence=confidence)).level == level


def test_a_corrected_room_has_no_confidence_to_word():
    assert describe_confidence(Layout(BOX)) is None


def test_doubtful_walls_are_named_by_id_length_and_place():
    layout = Layout(doubting(1, 0), Scale("measured", "camera_height"), confidence=0.6)
    assert describe_confidence(layout).advice == (
        "Check wall 1 (5.00 m, in the middle of the photo) "
        "and wall 7 (3.00 m, on the right of the photo)."
    )


def test_the_warning_says_which_walls():
    assert unclear_walls(doubting(1)).startswith("Wall 7 is unclear")
    assert unclear_walls(doubting(0, 2, 3)).startswith("Walls 1, 3 and 4 are unclear")
    assert unclear_walls(doubting()).startswith("All the walls")
