import numpy as np
import shapely

from panoplan.joining.plan.tidying import tidy_rooms


def test_a_room_that_a_neck_ties_to_another_is_not_lost():
    dumbbell = shapely.union_all(
        [shapely.box(0, 0, 4, 4), shapely.box(4, 1, 6, 1.2), shapely.box(6, 0, 9, 3)]
    )
    both = tidy_rooms([dumbbell], np.array([[2, 2], [7, 1]]))
    assert [round(room.area) for room in both] == [16, 9]
    (seen,) = tidy_rooms([dumbbell], np.array([[2, 2]]))
    assert round(seen.area) == 16
