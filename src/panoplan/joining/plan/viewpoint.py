"""A placed photo, and how much its word counts at each spot of the plan."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from panoplan.editing.room_changes import with_floor_level
from panoplan.geometry.frame import Array, plan_longitude, turn_plan
from panoplan.geometry.polygon import cast_rays
from panoplan.geometry.room import Room
from panoplan.layout.layout import RoomType

NEAR = 2.2
"""Metres. A photo's word counts half at this distance, and falls with the square beyond it."""
_USUAL_CONFIDENCE = 0.85


def trust_in(confidence: float | None) -> float:
    """What an outline's word counts, where a usual one's counts 1."""
    return ((confidence or _USUAL_CONFIDENCE) / _USUAL_CONFIDENCE) ** 3 + 0.01


@dataclass(frozen=True, eq=False)
class Viewpoint:
    room: Room
    """The photo's own outline, turned to the storey's axes, with its camera still at the origin."""
    position: Array
    trust: float = 1.0
    types: Mapping[RoomType, float] = field(default_factory=dict)
    """The probability of each type of room."""

    @cached_property
    def placed(self) -> Room:
        return self.room.moved(self.position)

    def weight_at(self, points: Array) -> Array:
        distances = np.linalg.norm(points - self.position, axis=-1)
        return self.trust / (1 + (distances / NEAR) ** 2)

    def look_at(self, points: Array) -> tuple[Array, Array]:
        """Towards each point: how much further it is than the photo's own wall, and what is there.

        The first is in units of how far that wall may be off. The second is `wall` or an opening's
        kind.
        """
        room, offsets = self.room, points - self.position
        distances = np.maximum(np.hypot(*offsets.T), 1e-9)
        reach, walls = cast_rays(room.floor_polygon, plan_longitude(offsets))
        reach = np.where(walls >= 0, reach, 0)
        along = room.distance_along_wall(walls, offsets * (reach / distances)[:, None])
        kinds = np.full(len(points), "wall", dtype=object)
        for opening in room.openings:
            within = (walls == opening.wall) & (along > opening.start) & (along < opening.end)
            kinds[within] = opening.kind
        return (distances - reach) / (0.15 * reach + 0.3), kinds

    def turned(self, angle: float) -> "Viewpoint":
        """About the storey's origin."""
        return replace(self, room=self.room.turned(angle), position=turn_plan(self.position, angle))

    def resized(self, factor: float) -> "Viewpoint":
        """With its floor line read anew: all else goes `factor` times as far, the camera stays."""
        return replace(self, room=with_floor_level(self.room, factor))
