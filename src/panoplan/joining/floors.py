"""Parts an adjusted group into its floors, and says how high each camera stood above its own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from panoplan.geometry.frame import Array
from panoplan.joining.judging import STEP
from panoplan.joining.pairs.offsets import Offsets
from panoplan.joining.signature import Signature

LEAST_STOREY, LEAST_CROWDED_STOREY = 0.85, 0.55
"""Floors this many room heights apart belong to different storeys."""
_LEVEL_SLACK = 0.06
_CROWD = 1.5
_TRUSTED = 0.75
_SAME_SPOT = 0.12


@dataclass(frozen=True, eq=False)
class Floor:
    """Photos on and about one floor, which is at height 0."""

    members: Array
    poses: Offsets
    on_steps: Array

    @property
    def trusted(self) -> Array:
        """Which photos' layouts show this floor."""
        return ~self.on_steps | self.on_steps.all()

    def moved(self, move: Offsets) -> "Floor":
        return replace(self, poses=move.then(self.poses))

    def with_(self, other: "Floor") -> "Floor":
        return Floor(
            np.append(self.members, other.members),
            Offsets.joined([self.poses, other.poses]),
            np.append(self.on_steps, other.on_steps),
        )


@dataclass(frozen=True, eq=False)
class Stack:
    """Floors in one frame, lowest first."""

    floors: tuple[Floor, ...]
    elevations: tuple[float | None, ...]

    @property
    def members(self) -> Array:
        return np.concatenate([floor.members for floor in self.floors])

    def replaced(self, old: Floor, new: Floor) -> "Stack":
        return replace(self, floors=tuple(new if floor is old else floor for floor in self.floors))


def _commonest(values: Array, weights: Array) -> float:
    near = np.exp(-0.5 * ((values[:, None] - values) / _LEVEL_SLACK) ** 2) * weights
    best = near[near.sum(axis=1).argmax()]
    return float(best @ values / best.sum())


def split_floors(
    photos: Sequence[Signature], members: Array, poses: Offsets, height_votes: Array
) -> Stack:
    """`height_votes` (members, `HEIGHTS`) is what each photo's points say of its height."""
    trust = np.array([photos[index].confidence for index in members]) + 0.01
    room_heights = poses.scale * [1 + photos[index].ceiling for index in members]
    levels, rest = [], np.ones(len(members), bool)
    lowest = poses.rise - poses.scale
    company = (np.abs(lowest[:, None] - lowest) < _LEVEL_SLACK) @ trust
    # The stairs' height is measured only roughly, but many photos on one level make a floor.
    gaps = np.where(company > _CROWD, LEAST_CROWDED_STOREY, LEAST_STOREY) * np.median(room_heights)
    while rest.any():
        levels.append(_commonest(lowest[rest], trust[rest]))
        rest &= np.abs(lowest - levels[-1]) > gaps
    levels.sort()
    nearest = np.abs(lowest[:, None] - levels).argmin(axis=1)
    floors = []
    for index, level in enumerate(levels):
        own = nearest == index
        rises = poses.rise[own] - level
        heights = _camera_heights(rises, poses.scale[own], height_votes[own])
        off_level = rises - heights
        company = (np.abs(off_level[:, None] - off_level) < _LEVEL_SLACK).sum(axis=1)
        on_steps = (np.abs(off_level) > STEP) & (company < 3) & (trust[own] < _TRUSTED)
        floors.append(Floor(members[own], replace(poses[own], rise=rises, scale=heights), on_steps))
    return Stack(tuple(floors), tuple(level - levels[0] for level in levels))


HEIGHTS = np.geomspace(0.2, 5, 161)


def _camera_heights(rises: Array, linked: Array, votes: Array) -> Array:
    """A camera above or below the rest has another tripod's height, or another floor."""

    def support(heights: Array) -> Array:
        seen = [np.interp(height, HEIGHTS, own) for height, own in zip(heights, votes, strict=True)]
        return seen - 4 * np.abs(np.log(heights / linked))

    on_main_floor = rises.clip(HEIGHTS[0], HEIGHTS[-1])
    heights = np.where(support(on_main_floor) >= support(np.ones(len(rises))), on_main_floor, 1)
    return np.where(np.abs(rises - 1) < _LEVEL_SLACK / 2, 1, heights)


def repeats(photos: Sequence[Signature], floor: Floor) -> dict[int, int]:
    """For each photo from the same spot as a surer one, that one."""
    travel, found = floor.poses.travel, {}
    kept: list[int] = []
    for index in np.argsort(
        [-photos[member].confidence for member in floor.members], kind="stable"
    ):
        near = [
            other for other in kept if np.linalg.norm(travel[index] - travel[other]) < _SAME_SPOT
        ]
        if near:
            found[int(floor.members[index])] = int(floor.members[near[0]])
        else:
            kept.append(index)
    return found
