"""Where a loose part might fit beside a floor, by its doors and its outline.

Doors are tried against doors, and doubtful links as they are. A second judge then asks what a
person would: does it fill a gap, line up with the outside, and leave the windows free?
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.special import logit

from panoplan.geometry.frame import Array, wrap_angle
from panoplan.joining.footprints import CELL, Footprint, kinship
from panoplan.joining.links import LEAST_CHANCE, Links
from panoplan.joining.overlap import Outlines
from panoplan.joining.pairs.glimpses import NAMES as GLIMPSES
from panoplan.joining.pairs.glimpses import glimpse_features
from panoplan.joining.pairs.offsets import Offsets
from panoplan.joining.pairs.scoring import disagreement
from panoplan.joining.patches import COLUMNS, LATITUDES, unit
from panoplan.joining.signature import RAYS, Signature, ray_index
from panoplan.joining.verifier import as_records

WALL_THICKNESS = 0.09
_MOST_LINKS, _FAINT_LINK = 12, 0.1
_CLEAR_GLIMPSE = 5.0
_MOST_POINTS = 400
_MOST_OVERLAP = 0.35
"""For a fit that rests on doors alone."""
_WIDEST_MISMATCH = 0.7
_DOOR_ROWS = np.abs(LATITUDES + 0.15) < 0.4


@dataclass(frozen=True, eq=False)
class Fits:
    """Ways to move a loose floor into another's frame, each from a photo here to one there."""

    moves: Offsets
    fixed_photos: Array
    moved_photos: Array
    features: Array

    @property
    def linked(self) -> Array:
        """Whether the photos seem to see each other there, if doubtfully."""
        glimpsed = self.features["least_glimpse"] + self.features["most_glimpse"] > _CLEAR_GLIMPSE
        return glimpsed | (self.features["link"] > logit(_FAINT_LINK) - logit(LEAST_CHANCE))


@dataclass(frozen=True, eq=False)
class _Doors:
    photos: Array
    centres: Array
    spans: Array
    looks: Array

    @classmethod
    def of(cls, footprint: Footprint) -> "_Doors":
        found = footprint.free_doors
        ends = [footprint.poses[at].carry(footprint.photos[at].doors[door]) for at, door in found]
        start, end = np.reshape(ends, (-1, 2)).T
        looks = [_look(footprint.photos[at], door) for at, door in found]
        photos = footprint.members[[at for at, _ in found]]
        length = footprint.photos[0].patches.shape[-1]
        return cls(photos, (start + end) / 2, end - start, np.reshape(looks, (-1, length)))


def _look(photo: Signature, door: int) -> Array:
    """The mean patch of a door. A shut one looks much the same from both sides."""
    start, end = photo.doors[door]
    along = np.linspace(start, end, 5)[1:-1]
    patches = photo.patches[_DOOR_ROWS][:, ray_index(along) // (RAYS // COLUMNS)]
    return unit(patches.mean(axis=(0, 1)))


def find_fits(fixed: Footprint, moved: Footprint, links: Links) -> Fits:
    """`links` may hold any photos' links."""
    ours, theirs = _Doors.of(fixed), _Doors.of(moved)
    links, link_moves = _links_between(fixed, moved, links)
    here, there, door_moves = _door_to_door(ours, theirs)
    tried = slice(_MOST_LINKS)
    moves = Offsets.joined([link_moves[tried], door_moves])
    fixed_photos = np.append(links.first[tried], ours.photos[here])
    moved_photos = np.append(links.second[tried], theirs.photos[there])
    features = _outline_features(fixed, moved, moves) | _door_features(ours, theirs, moves)
    cameras = _poses_of(moved, links.second)
    origins = _poses_of(fixed, links.first).inverse()
    agree = disagreement(origins.then(moves[:, None].then(cameras)), links.offsets) < 1
    chances = (agree * links.chances).max(axis=1, initial=LEAST_CHANCE).clip(max=0.95)
    features["link"] = logit(chances) - logit(LEAST_CHANCE)
    features["alike"] = np.full(len(moves), 5 * kinship(fixed, moved))
    features["ceiling_step"] = np.full(len(moves), 10 * abs(np.log(fixed.ceiling / moved.ceiling)))
    kept = (features["overlap"] < _MOST_OVERLAP) | (chances > _FAINT_LINK)
    features["few_doors"] = np.full(len(moves), 3 / (1 + len(theirs.spans)))
    moves, fixed_photos, moved_photos = moves[kept], fixed_photos[kept], moved_photos[kept]
    features = {name: values[kept] for name, values in features.items()}
    features |= _view_features(fixed, moved, moves, fixed_photos, moved_photos)
    return Fits(moves, fixed_photos, moved_photos, as_records(features))


def _view_features(
    fixed: Footprint, moved: Footprint, moves: Offsets, fixed_photos: Array, moved_photos: Array
) -> dict[str, Array]:
    """What is glimpsed between these photos, or between the two best in sight of each other."""
    outlines = Outlines([*fixed.photos, *moved.photos])
    ours, theirs = np.indices((len(fixed.photos), len(moved.photos))).reshape(2, -1)
    origins = fixed.poses.inverse()[ours]
    given = _indices(fixed, fixed_photos) * len(moved.photos) + _indices(moved, moved_photos)
    found, in_sight = [], []
    for index, own in enumerate(given):
        offsets = origins.then(moves[index].then(moved.poses[theirs]))
        sights = outlines.in_sight(ours, theirs + len(fixed.photos), offsets)
        in_sight.append(sights.max())
        pairs = {own, sights.argmax()}
        glimpses = glimpse_features(
            (fixed.photos[ours[pair]], moved.photos[theirs[pair]], offsets[pair]) for pair in pairs
        )
        best = np.argmax(glimpses["least_glimpse"] + glimpses["most_glimpse"])
        found.append([values[best] for values in glimpses.values()])
    table = np.reshape(found, (-1, len(GLIMPSES)))
    return dict(zip(GLIMPSES, table.T, strict=True)) | {"in_sight": 3 * np.array(in_sight)}


def _indices(footprint: Footprint, photos: Array) -> Array:
    order = np.argsort(footprint.members)
    return order[np.searchsorted(footprint.members, photos, sorter=order)]


def _poses_of(footprint: Footprint, photos: Array) -> Offsets:
    return footprint.poses[_indices(footprint, photos)]


def _links_between(fixed: Footprint, moved: Footprint, links: Links) -> tuple[Links, Offsets]:
    """The likeliest first, and the move that each asks for."""
    links = links.towards(moved.members)
    between = np.isin(links.first, fixed.members) & np.isin(links.second, moved.members)
    links = links[between & ~links.climbing]
    links = links[np.argsort(-links.chances, kind="stable")]
    wanted = _poses_of(fixed, links.first).then(links.offsets)
    return links, wanted.then(_poses_of(moved, links.second).inverse())


def _door_to_door(ours: _Doors, theirs: _Doors) -> tuple[Array, Array, Offsets]:
    pairs = product(range(len(ours.spans)), range(len(theirs.spans)))
    here, there = np.array(list(pairs), int).reshape(-1, 2).T
    similar = np.abs(np.log(np.abs(ours.spans[here] / theirs.spans[there]))) < _WIDEST_MISMATCH
    here, there = here[similar], there[similar]
    turns = np.angle(-ours.spans[here] / theirs.spans[there])
    skews = wrap_angle(turns, np.pi / 2)
    turns -= np.where(np.abs(skews) < np.radians(10), skews, 0)
    behind = ours.centres[here] - WALL_THICKNESS * 1j * np.exp(1j * np.angle(ours.spans[here]))
    return here, there, Offsets.level(turns, behind - np.exp(1j * turns) * theirs.centres[there])


def _door_features(ours: _Doors, theirs: _Doors, moves: Offsets) -> dict[str, Array]:
    """Of the two doors that each move brings nearest together."""
    names = "door_met", "door_widths_match", "doors_alike"
    if not len(ours.spans) or not len(theirs.spans):
        return dict.fromkeys(names, np.zeros(len(moves)))
    turned = np.exp(1j * moves.turn)[:, None] * moves.scale[:, None] * theirs.spans
    ratios = (-ours.spans[:, None] / turned[:, None]).reshape(
        len(moves), ours.spans.size * theirs.spans.size
    )
    apart = np.abs(ours.centres[:, None] - moves[:, None, None].carry(theirs.centres))
    met = np.exp(-((apart.reshape(ratios.shape) / 0.35) ** 2)) * (np.abs(np.angle(ratios)) < 0.4)
    best = np.arange(len(moves)), met.argmax(axis=1)
    widths = np.exp(-np.abs(np.log(np.abs(ratios[best]))) / 0.2)
    alike = (ours.looks @ theirs.looks.T).ravel()[best[1]]
    return dict(zip(names, met[best] * [np.ones(len(moves)), widths, alike], strict=True))


def _thinned(points: Array) -> Array:
    return points[:: 1 + len(points) // _MOST_POINTS]


def _outline_features(fixed: Footprint, moved: Footprint, moves: Offsets) -> dict[str, Array]:
    moves = moves[:, None]
    floor = moves.carry(_thinned(moved.points(moved.covered)))
    edge = moves.carry(_thinned(moved.points((moved.gaps < 0) & (moved.gaps > -1.2 * CELL))))
    low, high = fixed.box
    beyond_box = np.max(
        [(low - edge).real, (low - edge).imag, (edge - high).real, (edge - high).imag], axis=0
    )

    def blocked(footprint: Footprint, daylight: Array) -> Array:
        return (footprint.at(footprint.gaps, daylight) < -0.1).sum(axis=1) / 5

    return {
        "overlap": (fixed.at(fixed.gaps, floor) < -0.12).mean(axis=1),
        "snug": np.exp(-(((fixed.at(fixed.gaps, edge) - WALL_THICKNESS) / 0.17) ** 2)).mean(axis=1),
        "in_hull": fixed.at(fixed.hull, floor).mean(axis=1),
        "beyond_box": beyond_box.max(axis=1).clip(min=0),
        "flush": np.exp(-((beyond_box / 0.17) ** 2)).mean(axis=1),
        "windows_blocked": blocked(fixed, moves.carry(_thinned(moved.daylight)))
        + blocked(moved, moves.inverse().carry(_thinned(fixed.daylight))),
    }
