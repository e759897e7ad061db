"""The walls of a storey's rooms, for finding the one that lies at a place."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from panoplan.geometry.frame import Array
from panoplan.geometry.polygon import inward_normals
from panoplan.geometry.room import Room

_PARALLEL = np.cos(np.radians(20))
_BACK_TO_BACK = np.cos(np.radians(10))
_LEAST_SHARED = 0.2


@dataclass(frozen=True)
class Stretch:
    """A part of a room's wall."""

    room: int
    wall: int
    start: float
    end: float
    gap: float
    """How far the wall lies from what was looked for, into that thing's own room if positive."""

    @property
    def width(self) -> float:
        return self.end - self.start


class WallTable:
    def __init__(self, rooms: Sequence[Room]) -> None:
        self.rooms = rooms
        self._names = [
            (index, wall) for index, room in enumerate(rooms) for wall in range(len(room.wall_ids))
        ]
        self._starts = np.concatenate([room.floor_polygon for room in rooms])
        self._lengths = np.concatenate([room.wall_lengths for room in rooms])
        edges = np.concatenate([room.edges for room in rooms])
        self._alongs = edges / self._lengths[:, None]
        self._inwards = np.concatenate([inward_normals(room.floor_polygon) for room in rooms])

    def under(self, ends: Array, reach: float) -> Stretch | None:
        """The wall that runs the way of a segment (2, 2) and holds most of it, within `reach`."""
        width = np.linalg.norm(ends[1] - ends[0])
        offsets = ends[:, None] - self._starts
        start, end = (offsets * self._alongs).sum(axis=-1).clip(0, self._lengths)
        gaps = -(offsets.mean(axis=0) * self._inwards).sum(axis=-1)
        fits = (self._alongs @ (ends[1] - ends[0]) > _PARALLEL * width) & (np.abs(gaps) < reach)
        fits &= end - start > 0.5 * width
        if not fits.any():
            return None
        row = int(
            np.where(fits, (end - start) / width - np.abs(gaps) / reach / 2, -np.inf).argmax()
        )
        return Stretch(*self._names[row], float(start[row]), float(end[row]), float(gaps[row]))

    def behind(self, stretch: Stretch, reach: float) -> Stretch | None:
        """The other side of the same wall, in another room."""
        found = self.under(self.ends(stretch)[::-1], reach)
        return found if found and found.room != stretch.room and found.gap > -0.01 else None

    def ends(self, stretch: Stretch) -> Array:
        room = self.rooms[stretch.room]
        return np.array(
            [room.point_on_wall(stretch.wall, at) for at in (stretch.start, stretch.end)]
        )

    def across(self, room: int, wall: int, nearest: float, furthest: float) -> list[Stretch]:
        """Every stretch of other rooms' walls that lies back to back with a wall.

        Their gap is the wall's thickness, between `nearest` and `furthest`; it is negative where
        the rooms overlap.
        """
        own = self._names.index((room, wall))
        ends = self._starts[own] + np.outer([self._lengths[own], 0], self._alongs[own])
        offsets = ends[:, None] - self._starts
        start, end = (offsets * self._alongs).sum(axis=-1).clip(0, self._lengths)
        middles = self._starts + self._alongs * ((start + end) / 2)[:, None]
        gaps = (self._starts[own] - middles) @ self._inwards[own]
        fits = (self._alongs @ self._alongs[own] < -_BACK_TO_BACK) & (end - start > _LEAST_SHARED)
        return [
            Stretch(*self._names[row], float(start[row]), float(end[row]), float(gaps[row]))
            for row in np.flatnonzero(fits & (gaps > nearest) & (gaps < furthest))
            if self._names[row][0] != room
        ]
