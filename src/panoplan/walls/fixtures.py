"""Puts the fixtures that the network saw onto the floor. Those that are unsure are left out."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from panoplan.geometry.fixtures import FIXTURE_KINDS, Fixture, FixtureKind
from panoplan.geometry.frame import Array, column_longitudes, plan_longitude, plan_points
from panoplan.geometry.polygon import cast_rays, inward_normals
from panoplan.geometry.room import Room
from panoplan.walls.evidence import Evidence, FixtureEvidence

PATCH_CHANCE = 0.4
"""A patch that is this sure of a kind has a say in where the fixture stands."""


@dataclass(frozen=True)
class _Rules:
    """In metres, at the scale that the photo suggests."""

    widths: tuple[float, float]
    depths: tuple[float, float]
    sure: float
    """The least chance of the surest patches."""
    apart: float
    """Patches whose centres differ by less show one fixture."""


RULES: dict[FixtureKind, _Rules] = {
    "wc": _Rules((0.36, 0.44), (0.52, 0.75), 0.75, 0.6),
    "basin": _Rules((0.35, 1.8), (0.3, 0.6), 0.75, 0.7),
    "bath": _Rules((1.3, 1.9), (0.68, 0.95), 0.75, 1.1),
    "shower": _Rules((0.7, 1.8), (0.7, 1.2), 0.75, 1.0),
    "kitchen_units": _Rules((0.5, 8.0), (0.58, 1.1), 0.75, 0.6),
    "stairs": _Rules((0.7, 1.6), (1.0, 5.0), 0.75, 1.8),
}
FEWEST_PATCHES = 1.5
SUREST_PATCHES = 2
AGAINST_WALL = 0.5
"""A fixture whose back is this near a wall stands against it."""
REACH_ERROR = 0.2
"""Added to that for each metre from the camera, since far fixtures are judged too near."""
SHORTEST_ISLAND = 1.1
RUN_GAP = 0.9
"""The longest unseen stretch within one run of kitchen units."""
LEAST_INSIDE = 0.6
MOST_SHARED = 0.4


@dataclass(frozen=True, eq=False)
class _Votes:
    """What each patch that shows one kind says, in plan."""

    chances: Array
    points: Array
    centres: Array
    sizes: Array
    facings: Array
    """(N, 2) vectors, which are short where the patch is unsure."""

    @classmethod
    def of(cls, seen: FixtureEvidence, kind: FixtureKind, camera_height: float) -> "_Votes":
        chances = seen.kinds[1 + FIXTURE_KINDS.index(kind)]
        chosen = chances > PATCH_CHANCE
        longitudes = column_longitudes(chances.shape[1])[np.nonzero(chosen)[1]]
        ahead, right = plan_points(longitudes), plan_points(longitudes + np.pi / 2)
        log_reach, along, across, *log_sizes, forward, sideways = seen.boxes[:, chosen, None]
        points = ahead * np.exp(log_reach) * camera_height
        return cls(
            chances[chosen],
            points,
            points + (ahead * along + right * across) * camera_height,
            np.exp(np.hstack(log_sizes)) * camera_height,
            ahead * forward + right * sideways,
        )

    def among(self, chosen: Array) -> "_Votes":
        return _Votes(*(values[chosen] for values in vars(self).values()))

    def mean(self, values: Array) -> Array:
        return np.average(values, axis=0, weights=self.chances**2)

    @property
    def sureness(self) -> float:
        enough = self.chances.sum() >= FEWEST_PATCHES
        return float(np.sort(self.chances)[-SUREST_PATCHES:].mean()) * enough


def squared_facings(facings: Array, room: Room) -> Array:
    """The nearest directions to `facings` (..., 2) that are square to the room or to a wall."""
    long_walls = inward_normals(room.floor_polygon)[room.wall_lengths > 1]
    options = np.vstack([plan_points(room.direction + np.arange(4) * np.pi / 2), long_walls])
    return options[(facings @ options.T).argmax(axis=-1)]


def _groups(votes: _Votes, kind: FixtureKind, room: Room) -> list[_Votes]:
    """The patches of each separate fixture, densest first."""
    gaps = votes.centres[:, None] - votes.centres
    if kind == "kitchen_units":
        facings = squared_facings(votes.facings, room)
        in_line = np.abs((gaps * facings).sum(axis=-1)) < RULES[kind].apart
        together = in_line & (facings @ facings.T > 0.9)
    else:
        together = np.hypot(*gaps.T) < RULES[kind].apart
    groups, weights = [], votes.chances.copy()
    while weights.any():
        seed = (together @ weights * (weights > 0)).argmax()
        members = together[seed] & (weights > 0)
        if kind == "kitchen_units":
            members = _unbroken(votes.points @ (facings[seed, ::-1] * [1, -1]), members, seed)
        groups.append(votes.among(members))
        weights[members] = 0
    return groups


def _unbroken(along: Array, members: Array, seed: np.intp) -> Array:
    """The `members` that are joined to `seed` with no gap wider than `RUN_GAP`."""
    ordered = np.sort(along[members])
    stretches = np.searchsorted(ordered[1:][np.diff(ordered) > RUN_GAP], along, side="right")
    return members & (stretches == stretches[seed])


def _fixture(votes: _Votes, kind: FixtureKind, room: Room) -> Fixture:
    front = squared_facings(votes.mean(votes.facings), room)
    centre, (width, depth) = votes.mean(votes.centres), votes.mean(votes.sizes)
    if kind == "kitchen_units":
        # A patch can't judge a long run's middle, but the patches together show its ends.
        side = front[::-1] * [1, -1]
        first, last = np.sort(votes.points @ side)[[0, -1]]
        width = last - first + 0.2
        centre = centre + side * ((first + last) / 2 - centre @ side)
    width, depth = np.clip(width, *RULES[kind].widths), np.clip(depth, *RULES[kind].depths)
    x, y = centre.tolist()
    return Fixture(kind, (x, y), float(width), float(depth), float(plan_longitude(front)))


def _within_walls(fixture: Fixture, room: Room) -> Fixture | None:
    """Set against its wall, and kept between the others. None if it can't stand where it is."""
    inside = room.shape.buffer(-0.1, join_style="mitre")
    if inside.is_empty:
        return None
    way_in = shapely.shortest_line(inside, shapely.Point(fixture.centre))
    anchor = shapely.get_coordinates(way_in)[0]
    if np.hypot(*(anchor - fixture.centre)) > AGAINST_WALL:
        return None
    ways = fixture.facing + np.arange(4) * np.pi / 2
    front, right, back, left = cast_rays(room.floor_polygon - anchor, ways)[0]
    width, depth = min(fixture.width, left + right), min(fixture.depth, front + back)
    forward = sideways = 0.0
    if fixture.kind == "stairs":  # A flight runs along its wall.
        if min(left, right) - width / 2 < AGAINST_WALL:
            sideways = right if right < left else -left
    elif back - depth / 2 < AGAINST_WALL + REACH_ERROR * np.hypot(*anchor):
        forward = -back
    elif fixture.kind in ("wc", "basin") or width < SHORTEST_ISLAND:
        return None
    forward = np.clip(forward, depth / 2 - back, front - depth / 2)
    sideways = np.clip(sideways, width / 2 - left, right - width / 2)
    x, y = (anchor + plan_points(ways[:2], np.array([forward, sideways])).sum(axis=0)).tolist()
    return replace(fixture, centre=(x, y), width=float(width), depth=float(depth))


def with_fixtures(room: Room, evidence: Evidence) -> Room:
    """The room, in metres and in the evidence's frame, with the fixtures that are sure."""
    if evidence.fixtures is None:
        return room
    candidates = [
        (group.sureness * group.chances.sum(), fixture)
        for kind in FIXTURE_KINDS
        for group in _groups(_Votes.of(evidence.fixtures, kind, room.camera_height), kind, room)
        if group.sureness >= RULES[kind].sure
        and (fixture := _within_walls(_fixture(group, kind, room), room))
    ]
    kept, taken = [], shapely.Polygon()
    for _, fixture in sorted(candidates, key=lambda candidate: -candidate[0]):
        footprint = shapely.Polygon(fixture.corners)
        inside, shared = shapely.area(shapely.intersection(footprint, [room.shape, taken]))
        if inside >= LEAST_INSIDE * footprint.area and shared <= MOST_SHARED * footprint.area:
            kept.append(fixture)
            taken = taken.union(footprint)
    return replace(room, fixtures=tuple(kept))
