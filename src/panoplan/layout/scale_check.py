"""Says when a measured height can't be squared with the doors and the ceiling in the photo."""

from dataclasses import replace

import numpy as np

from panoplan.errors import LayoutWarning
from panoplan.geometry.room import Opening
from panoplan.layout.layout import Layout
from panoplan.layout.room_types import is_room
from panoplan.layout.scale_estimate import estimate_camera_height

SCALE_DISAGREES = "scale_disagrees"

# In metres. Wide enough for a cottage's doors and a villa's, as a photo reads them.
BELIEVABLE_DOORS = (1.72, 2.75)
LOWEST_CEILING = 1.95
SAME_HEIGHT = 0.1
"""Within this share of the photo's own estimate, an odd door is the model's mistake."""
# As shares of a door's height, and of the room's.
GLASS_WALL_WIDTH, GLASS_WALL_TOP = 0.6, 0.88
_MEASURED = {"camera_height": "camera height", "room_height": "room height"}


def with_scale_checked(layout: Layout) -> Layout:
    """The layout, at the same scale, with or without the warning that its measurement deserves."""
    others = tuple(warning for warning in layout.warnings if warning.code != SCALE_DISAGREES)
    measured = _MEASURED.get(layout.scale.basis)
    if measured is None or not is_room(layout) or (oddity := _oddity(layout)) is None:
        return replace(layout, warnings=others)
    room = layout.room
    usual = room.at_camera_height(estimate_camera_height([room])[0])
    given, suggested = (getattr(each, layout.scale.basis) for each in (room, usual))
    if abs(given / suggested - 1) < SAME_HEIGHT:
        return replace(layout, warnings=others)
    message = (
        f"The {measured} of {given:.2f} m is kept, but it disagrees with the photo: it makes "
        f"{oddity}. The photo suggests about {suggested:.1f} m. Check the measurement."
    )
    return replace(layout, warnings=(*others, LayoutWarning(SCALE_DISAGREES, message)))


def _is_glass_wall(door: Opening, room_height: float) -> bool:
    """Wide and up to the ceiling, so it has no usual height."""
    return door.width > GLASS_WALL_WIDTH * door.top and door.top > GLASS_WALL_TOP * room_height


def _oddity(layout: Layout) -> str | None:
    doors = [opening for opening in layout.openings if opening.kind == "door"]
    tops = [door.top for door in doors if not _is_glass_wall(door, layout.room_height)]
    low, high = BELIEVABLE_DOORS
    # One ordinary door is enough: the others may be a garage's or a cupboard's.
    if tops and not any(low <= top <= high for top in tops):
        return f"the doors {np.median(tops):.1f} m high"
    if not tops and layout.room_height < LOWEST_CEILING:
        return f"the ceiling {layout.room_height:.1f} m high"
    return None
