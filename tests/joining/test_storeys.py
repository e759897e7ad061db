import numpy as np
import pytest

from panoplan.joining.floors import HEIGHTS, Floor, Stack, split_floors
from panoplan.joining.links import Links
from panoplan.joining.pairs.offsets import Offsets
from panoplan.joining.stacking import stack_up, trued
from panoplan.layout.layout import ROOM_TYPES

STANDS = np.array([(2.5, 0.5), (5.1, 0.4), (2.0, 2.3), (5.5, 2.4), (3.7, 2.2)])
BEDROOM = np.array([kind == "bedroom" for kind in ROOM_TYPES], float)
NO_LINKS = Links.joined([])


def level_poses(rises):
    rows = [
        (0, x, y, rise, 1)
        for (x, y), rise in zip(np.resize(STANDS, (len(rises), 2)), rises, strict=True)
    ]
    return Offsets.from_rows(np.array(rows, float))


def storey(flat, first, **stairs):
    """A floor's photos, with stairs in sight from the first, and the floor as a stack."""
    photos = [
        flat.photo(*stand, **stairs if index == 0 else {}) for index, stand in enumerate(STANDS)
    ]
    floor = Floor(
        first + np.arange(len(photos)), level_poses([1] * len(photos)), np.zeros(len(photos), bool)
    )
    return photos, Stack((floor,), (0.0,))


def test_a_group_is_parted_at_its_stairs(make_flat):
    rises = [1, 1, 1, 1, 1.6, 2.3, 2.9, 2.9, 2.9]
    confidences = [0.8] * 4 + [0.4] * 2 + [0.8] * 3
    photos = [make_flat().photo(1, 2, confidence=value) for value in confidences]
    votes = np.zeros((len(rises), len(HEIGHTS)))
    stack = split_floors(photos, np.arange(len(rises)), level_poses(rises), votes)
    assert [floor.members.tolist() for floor in stack.floors] == [[0, 1, 2, 3, 4], [5, 6, 7, 8]]
    assert [floor.members[floor.on_steps].tolist() for floor in stack.floors] == [[4], [5]]
    assert stack.elevations == pytest.approx((0, 1.9), abs=0.01)


def test_stairs_and_walls_stack_two_floors(make_flat):
    above, upper = storey(make_flat(), 0, stairs=0.9, types=BEDROOM)
    below, lower = storey(make_flat(), 5, stairs=0.9)
    astray = upper.floors[0].moved(Offsets.level(np.array(np.pi / 2), np.array(3 - 2j)))
    (stack,) = stack_up(above + below, [Stack((astray,), (0.0,)), lower], NO_LINKS)
    assert [floor.members[0] for floor in stack.floors] == [5, 0]
    assert np.abs(stack.floors[1].poses.shift - stack.floors[0].poses.shift).max() < 0.1


@pytest.mark.parametrize(("seed", "stairs"), [(0, {}), (1, {"stairs": 0.9})])
def test_no_storey_without_stairs_that_meet_in_one_home(make_flat, seed, stairs):
    below, lower = storey(make_flat(), 0, stairs=0.9)
    above, upper = storey(make_flat(seed), 5, **stairs)
    assert len(stack_up(below + above, [lower, upper], NO_LINKS)) == 2


def test_outer_walls_settle_a_roughly_placed_storey(make_flat):
    photos, lower = storey(make_flat(), 0)
    rough = lower.floors[0].moved(Offsets.level(np.array(0.0), np.array(0.3 - 0.25j)))
    stack = trued(photos, Stack((lower.floors[0], rough), (0.0, 1.9)))
    assert np.abs(stack.floors[1].poses.shift - stack.floors[0].poses.shift).max() < 0.08


def test_a_piece_of_a_floor_is_no_storey_between_two_others(make_flat):
    flat = make_flat()
    below, lower = storey(flat, 0, stairs=0.9)
    above, upper = storey(flat, 5, stairs=0.9, types=BEDROOM)
    hall = [flat.photo(*stand, stairs=0.9) for stand in STANDS[:2]]
    piece = Floor(np.array([10, 11]), level_poses([1, 1]), np.zeros(2, bool))
    stacked = Stack((lower.floors[0], piece), (0.0, None))
    assert len(stack_up(below + above + hall, [stacked, upper], NO_LINKS)) == 2
