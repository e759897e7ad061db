"""Puts floors over each other by their stairs and their outlines."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import cv2
import numpy as np

from panoplan.geometry.frame import Array
from panoplan.joining.floors import Floor, Stack
from panoplan.joining.footprints import Footprint, kinship
from panoplan.joining.judging import SURE_STAIRS
from panoplan.joining.links import Links
from panoplan.joining.overlap import floor_levels
from panoplan.joining.pairs.offsets import Offsets
from panoplan.joining.pairs.search import QUARTERS
from panoplan.joining.signature import Signature
from panoplan.layout.layout import ROOM_TYPES

ONE_HOME, ONE_HOME_IF_LINKED = 1.02, 0.92
"""Kinship, and half the share of walls in line. One in 200 floors of other homes reaches it."""
LEAST_WALLS_SHARED = 0.3
_MOST_STACKS = 8
_LEAST_MIDDLE = 0.45
_MOST_LINKS, _FAIR_LINK, _LINK_SAY = 4, 0.4, 0.4
_FAINT_LINK, _WELL_UP = 0.05, 0.6
_USUAL_LEVELS = {"bedroom": 1.0, "bathroom": 0.5, "kitchen": -0.3, "utility": -1.0, "garage": -3.0}
_CELL, _BLUR = 0.08, 1.3
_LINKED_SLACK, _STAIRS_SLACK, _CAMERA_SLACK = 0.35, 0.9, 1.6
"""How far off a floor may be: after photos on the stairs, from the stairs seen on both floors,
and from only the photos that show them."""
_REACH = 40
"""Cells each way that are searched."""


@dataclass(frozen=True, eq=False)
class Alignment:
    """Of an upper floor, in a lower one's frame."""

    move: Offsets
    walls_shared: float
    """From 0 to 1."""


def _wall_picture(footprint: Footprint, move: Offsets, origin: complex, size: Array) -> Array:
    """The walls, in a channel for each way that they face."""
    picture = np.zeros((*size, len(QUARTERS)), np.float32)
    for index, photo in enumerate(footprint.photos):
        pose = move.then(footprint.poses[index])
        cells = (pose.carry(photo.wall_points) - origin) / _CELL
        rows, columns = np.rint([cells.real, cells.imag]).astype(int)
        sides = np.rint((np.angle(photo.normals) + pose.turn) / QUARTERS[1]).astype(int) % 4
        kept = (rows >= 0) & (rows < size[0]) & (columns >= 0) & (columns < size[1])
        picture[rows[kept], columns[kept], sides[kept]] = 1
    return cv2.GaussianBlur(picture, (0, 0), _BLUR).clip(max=0.25)


def _slide(lower: Footprint, upper: Footprint, guess: Offsets, slack: float) -> Alignment:
    """The shift near `guess` that puts most walls over walls."""
    origin = lower.box[0] - 0.5 * (1 + 1j)
    extent = (lower.box[1] - origin + 0.5 * (1 + 1j)) / _CELL
    size = np.array([extent.real, extent.imag], int)
    below = _wall_picture(lower, Offsets.unmoved(), origin, size)
    above = _wall_picture(upper, guess, origin - _REACH * _CELL * (1 + 1j), size + 2 * _REACH)
    shared = cv2.matchTemplate(above, below, cv2.TM_CCORR)
    shared = shared / (np.sqrt((above**2).sum() * (below**2).sum()) + 1e-6)
    steps = (_REACH - np.arange(2 * _REACH + 1)) * _CELL
    shifts = steps[:, None] + 1j * steps
    scores = shared * np.exp(-0.125 * (np.abs(shifts) / slack) ** 2)
    move = Offsets.level(guess.turn, guess.shift + shifts.flat[scores.argmax()])
    return Alignment(move, float(scores.max()))


def _staircase(footprint: Footprint) -> tuple[complex, float]:
    """Where the stairs are, and how well that is known."""
    chances = np.array([photo.stairs for photo in footprint.photos])
    showing = np.flatnonzero(chances >= min(SURE_STAIRS, chances.max()))
    seen = [footprint.poses[index].carry(footprint.photos[index].staircases) for index in showing]
    places, slack = np.concatenate(seen), _STAIRS_SLACK
    if not len(places):
        places, slack = footprint.poses.shift[showing], _CAMERA_SLACK
    return complex(np.median(places.real), np.median(places.imag)), slack


def align(lower: Footprint, upper: Footprint, links: Links) -> Alignment:
    """From `links` between the floors, seen along the stairs, or from the stairs alone."""
    foot, foot_slack = _staircase(lower)
    head, head_slack = _staircase(upper)
    guesses = Offsets.level(QUARTERS, foot - np.exp(1j * QUARTERS) * head)
    slack = max(foot_slack, head_slack)
    found = [_slide(lower, upper, guesses[quarter], slack) for quarter in range(len(QUARTERS))]
    for index in np.argsort(-links.chances, kind="stable")[:_MOST_LINKS]:
        link = links[index]
        below, above = _pose_of(lower.floor, link.first), _pose_of(upper.floor, link.second)
        move = below.then(link.offsets).then(above.inverse())
        seen = _slide(lower, upper, Offsets.level(move.turn, move.shift), _STAIRS_SLACK)
        say = 1 + _LINK_SAY * float(link.chances)
        found.append(Alignment(seen.move, seen.walls_shared * say))
    return max(found, key=lambda alignment: alignment.walls_shared)


def _pose_of(floor: Floor, photo: Array) -> Offsets:
    return floor.poses[int(np.flatnonzero(floor.members == photo)[0])]


def trued(photos: Sequence[Signature], stack: Stack) -> Stack:
    """Photos on the stairs place a floor roughly; its outer walls then settle it."""
    floors = list(stack.floors)
    for index in range(1, len(floors)):
        lower, upper = (Footprint(photos, floor) for floor in floors[index - 1 : index + 1])
        found = _slide(lower, upper, Offsets.unmoved(), _LINKED_SLACK)
        if found.walls_shared > LEAST_WALLS_SHARED:
            floors[index:] = [floor.moved(found.move) for floor in floors[index:]]
    return Stack(tuple(floors), stack.elevations)


def stack_up(photos: Sequence[Signature], stacks: list[Stack], links: Links) -> list[Stack]:
    """Join stacks that have stairs, look like one home and have their walls in line.

    The largest come first, in `stacks` and in the result.
    """
    while True:
        pairs = list(permutations(stacks[:_MOST_STACKS], 2))
        found = [_one_on_another(photos, lower, upper, links) for lower, upper in pairs]
        shares = [alignment.walls_shared if alignment else 0 for alignment in found]
        if not any(shares):
            return stacks
        best = int(np.argmax(shares))
        (lower, upper), alignment = pairs[best], found[best]
        assert alignment
        floors = *lower.floors, *(floor.moved(alignment.move) for floor in upper.floors)
        both = Stack(floors, (*lower.elevations, *[None] * len(upper.floors)))
        stacks = largest_first([both, *(stack for stack in stacks if stack not in (lower, upper))])


def largest_first(stacks: list[Stack]) -> list[Stack]:
    return sorted(stacks, key=lambda stack: (-len(stack.members), stack.members.min()))


def _one_on_another(
    photos: Sequence[Signature], lower: Stack, upper: Stack, links: Links
) -> Alignment | None:
    below, above = lower.floors[-1], upper.floors[0]
    if min(below.trusted.sum(), above.trusted.sum()) < 2:
        return None
    footprints = Footprint(photos, below), Footprint(photos, above)
    stairs = [max(photo.stairs for photo in footprint.photos) for footprint in footprints]
    links = links.towards(above.members)
    links = links[np.isin(links.first, below.members) & np.isin(links.second, above.members)]
    on_stairs = np.array([photo.stairs > SURE_STAIRS for photo in photos])
    # Photos well up the stairs from the top floor show that there is one more.
    climbs = [floor_levels(floor.poses)[floor.on_steps] for floor in (below, above)]
    leads_on = (climbs[0] > _WELL_UP).any() or (climbs[1] < -_WELL_UP).any()
    fair = links.chances > (_FAINT_LINK if leads_on else _FAIR_LINK)
    links = links[(on_stairs[links.first] | on_stairs[links.second]) & fair]
    is_seen = leads_on and len(links) > 0
    # From above, a flight is often no more than a banister, so a link may stand in for it.
    if stairs[0] < SURE_STAIRS or (stairs[1] < SURE_STAIRS and not len(links)):
        return None
    if not is_seen and _loftiness(footprints[0]) > _loftiness(footprints[1]):
        return None
    if not is_seen and _has_a_waist(photos, (*lower.floors, *upper.floors)):
        return None
    alignment = align(*footprints, links)
    likeness = kinship(*footprints) + alignment.walls_shared / 2
    is_one_home = likeness > (ONE_HOME_IF_LINKED if len(links) else ONE_HOME)
    return (
        alignment
        if is_one_home and (is_seen or alignment.walls_shared > LEAST_WALLS_SHARED)
        else None
    )


def _has_a_waist(photos: Sequence[Signature], floors: Sequence[Floor]) -> bool:
    """A small floor between two others is rather a piece of one: all its pieces show the stairs."""
    if len(floors) < 3:
        return False
    areas = [Footprint(photos, floor).covered.sum() for floor in floors]
    return bool(min(areas[1:-1]) < _LEAST_MIDDLE * max(areas))


def _loftiness(footprint: Footprint) -> float:
    """Bedrooms are upstairs from kitchens, and garages and utility rooms downstairs from them."""
    usual = np.array([_USUAL_LEVELS.get(kind, 0.0) for kind in ROOM_TYPES])
    seen = np.max([photo.types for photo in footprint.photos], axis=0)
    weighted = np.mean([photo.types for photo in footprint.photos], axis=0) + seen / 4
    stairs = max(photo.stairs for photo in footprint.photos)
    return float(weighted @ usual) - 0.1 * stairs
