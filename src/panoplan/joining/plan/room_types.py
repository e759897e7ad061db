"""A room's type, from all its photos and its size."""

from collections.abc import Sequence

import numpy as np

from panoplan.joining.plan.viewpoint import Viewpoint
from panoplan.layout.layout import ROOM_TYPES, RoomType

SURE = 0.35
_USUAL_AREAS: dict[RoomType, tuple[float, float]] = {
    "living": (9, 200),
    "dining": (6, 100),
    "kitchen": (3, 100),
    "bedroom": (5, 45),
    "bathroom": (0.7, 20),
    "closet": (0.3, 8),
    "utility": (1, 30),
    "office": (4, 60),
    "garage": (10, 200),
}
"""Square metres. A type is the less likely the further a room lies outside them."""


def room_type(area: float, views: Sequence[Viewpoint]) -> RoomType | None:
    """None when unsure. `views` are the photos that stand in the room."""
    votes = np.array([[view.types.get(kind, 0.0) for kind in ROOM_TYPES] for view in views])
    if not votes.any():
        return None
    chances = np.average(votes, axis=0, weights=[view.trust for view in views])
    lowest, highest = np.array([_USUAL_AREAS.get(kind, (area, area)) for kind in ROOM_TYPES]).T
    chances *= np.minimum(np.minimum(area / lowest, highest / area), 1) ** 3
    return ROOM_TYPES[int(chances.argmax())] if chances.max() > SURE * chances.sum() else None
