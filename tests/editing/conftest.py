import pytest

from panoplan.geometry.room import Opening, Room
from panoplan.layout.home import Home, HomePhoto, HomeRoom, Placement, Storey
from panoplan.layout.layout import Scale

ESTIMATED = Scale("estimated", "pooled", (1.4, 1.6))


def box(number, name, left, bottom, right, top, *openings):
    """Its walls are W1 on the left, W2 at the top, W3 on the right and W4 at the bottom."""
    corners = [(left, bottom), (left, top), (right, top), (right, bottom)]
    return HomeRoom(Room(corners, 1.5, 2.6, openings), ESTIMATED, name=name, id=number)


def door(number, wall, start):
    return Opening("door", wall, start, start + 0.8, 0, 2.05, id=number)


@pytest.fixture(scope="session")
def flat() -> Home:
    """A hall with a kitchen and a bedroom on its right. The bath, which is loose, is on its left.

    Door 1 leads to the kitchen, 2 to the bedroom, and 3 to the bath, which has it as 5.
    """
    window = Opening("window", 2, 1, 2, 0.9, 2.1, id=4)
    rooms = (
        box(1, "Hall", 0, 0, 2, 7.12, door(1, 2, 5.32), door(2, 2, 1.32), door(3, 0, 1)),
        box(2, "Kitchen", 2.12, 0, 6.12, 3, door(1, 0, 1), window),
        box(3, "Bedroom", 2.12, 3.12, 6.12, 7.12, door(2, 0, 1.88)),
    )
    photos = (
        HomePhoto("hall", (1, 3), 30, 1.5, 1),
        HomePhoto("kitchen", (4, 1.5), 90, 1.5, 2),
        HomePhoto("sink", (5.5, 1), 0, 1.2, 2),
        HomePhoto("bedroom", (4, 5), 0, 1.5, 3),
    )
    loose = Storey(
        "Not joined 1",
        (box(4, "Bath", -1, -1, 1, 1, door(5, 1, 0.6)),),
        (HomePhoto("bath", (0, 0), 0, 1.5, 4),),
        placements=(Placement("bath", "bedroom", (-5.05, -3.55), 91, 0.4),),
        advice="Take a photo in its doorway.",
    )
    return Home((Storey("Floor 1", rooms, photos),), (loose,), (), 1.5, ESTIMATED)
